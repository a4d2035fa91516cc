package docx

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// font is the formatting that changes what a run says.
type font struct {
	face                   string
	hidden, struck, raised bool
}

func (f font) with(properties *office.Node) font {
	var single, double *office.Node
	for n := range properties.All("") {
		switch n.Name {
		case "w:vanish":
			f.hidden = n.On()
		case "w:strike":
			single = n
		case "w:dstrike":
			double = n
		case "w:vertAlign":
			f.raised = n.Attr("val") == "superscript"
		case "w:rFonts":
			if face := n.Attr("ascii"); face != "" || n.Attr("asciiTheme") != "" {
				f.face = face
			}
		}
	}
	if single != nil || double != nil {
		f.struck = single.On() || double.On()
	}
	return f
}

// style is a paragraph's settings, with those that it inherits.
type style struct {
	font    font
	heading int
	list    string // the numId
	level   int
	// listedBy is the paragraph's styles, nearest last, unless it names its level itself. A list's levels
	// name their styles, and that wins over the level in the style.
	listedBy []string
}

func (s style) with(properties *office.Node) style {
	if level := office.Int(properties.Val("w:outlineLvl"), -1); level >= 0 {
		s.heading = (min(level, 9) + 1) % 10 // 9 is body text
	}
	if list := properties.Val("w:numPr", "w:numId"); list != "" {
		s.list = list
	}
	if level := office.Int(properties.Val("w:numPr", "w:ilvl"), -1); level >= 0 {
		s.level, s.listedBy = min(level, levels-1), nil
	}
	return s
}

type styles struct {
	byID     map[string]*office.Node
	resolved map[string]style
	normal   string
}

func readStyles(root *office.Node) *styles {
	s := &styles{byID: map[string]*office.Node{}, resolved: map[string]style{}}
	for n := range root.All("w:style") {
		s.byID[n.Attr("styleId")] = n
		if n.Attr("type") == "paragraph" && office.True(n.Attr("default")) {
			s.normal = n.Attr("styleId")
		}
	}
	return s
}

// chain is a style and those that it is based on, nearest first. Its length is limited, for the sake of cycles.
func (s *styles) chain(id string) []*office.Node {
	var chain []*office.Node
	for n := s.byID[id]; id != "" && n != nil && len(chain) < 32; n = s.byID[id] {
		chain, id = append(chain, n), n.Val("w:basedOn")
	}
	return chain
}

// builtInHeading goes by a style's stored name, which is English in every language of Word.
func builtInHeading(name string) int {
	name = strings.ToLower(name)
	if name == "title" {
		return 1
	}
	if number, ok := strings.CutPrefix(name, "heading"); ok {
		if level := office.Int(strings.TrimSpace(number), 0); level >= 1 && level <= 9 {
			return level
		}
	}
	return 0
}

func (s *styles) paragraph(properties *office.Node) style {
	id := properties.Val("w:pStyle")
	if id == "" {
		id = s.normal
	}
	resolved, ok := s.resolved[id]
	if !ok {
		chain := s.chain(id)
		if len(chain) == 0 {
			resolved.heading = builtInHeading(id)
		}
		var ids []string
		for _, n := range slices.Backward(chain) {
			if level := builtInHeading(n.Val("w:name")); level > 0 {
				resolved.heading = level
			}
			resolved = resolved.with(n.Child("w:pPr"))
			resolved.font = resolved.font.with(n.Child("w:rPr"))
			if n.Child("w:pPr", "w:numPr", "w:ilvl") != nil {
				ids = nil // it does not take its base's level
			}
			ids = append(ids, n.Attr("styleId"))
		}
		resolved.listedBy = ids
		s.resolved[id] = resolved
	}
	return resolved.with(properties)
}

func (s *styles) run(f font, properties *office.Node) font {
	for _, n := range slices.Backward(s.chain(properties.Val("w:rStyle"))) {
		f = f.with(n.Child("w:rPr"))
	}
	return f.with(properties)
}
