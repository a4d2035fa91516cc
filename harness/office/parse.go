package office

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

// maxDepth bounds the recursion of everything that walks a tree.
const maxDepth = 400

// nameOf gives an element's name with its prefix. Each is held in memory once.
func (p *Package) nameOf(name xml.Name) string {
	s, ok := p.names[name]
	if !ok {
		s = prefix(name.Space) + ":" + name.Local
		p.names[name] = s
	}
	return s
}

func prefix(space string) string {
	hosts := [...]string{"http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/", "http://schemas.microsoft.com/office/"}
	for _, start := range hosts {
		space = strings.TrimPrefix(space, start)
	}
	switch strings.Replace(space, "/2006", "", 1) {
	case "wordprocessingml/main":
		return "w"
	case "presentationml/main":
		return "p"
	case "drawingml/main":
		return "a"
	case "drawingml/chart":
		return "c"
	case "drawing/2014/chartex":
		return "cx"
	case "drawingml/diagram":
		return "dgm"
	case "drawingml/picture":
		return "pic"
	case "drawingml/wordprocessingDrawing":
		return "wp"
	case "officeDocument/math":
		return "m"
	case "officeDocument/relationships":
		return "r"
	case "markup-compatibility":
		return "mc"
	case "urn:schemas-microsoft-com:vml":
		return "v"
	}
	return "x" // the many extensions, whose own names tell them apart
}

// Stream parses the part without holding all of it. The root and the elements below it that are named in
// containers are not collected: visit gets each of their children whole, and then the container, empty.
func (p *Part) Stream(containers []string, visit func(*Node)) error {
	err := p.withDecoder(func(in *xml.Decoder) error { return p.parse(in, containers, visit) })
	switch {
	case p.Err() != nil:
		return p.Err()
	case err == nil || fault.Is(err, fault.TooLarge):
		return err
	}
	return p.Damaged(fmt.Sprintf("its part %q cannot be read (%.200v)", p.Name, err))
}

func (p *Part) parse(decoder *xml.Decoder, containers []string, visit func(*Node)) error {
	var (
		stack    []*Node
		streamed int // how many at the bottom of the stack are containers
		text     []byte
	)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(stack) == maxDepth {
				return fault.New(fault.TooLarge, "This %s nests its content deeper than the limit of %d levels. "+
					"Save it as a PDF and upload that.", p.pkg.extraction.Name, maxDepth)
			}
			n := p.pkg.node(t)
			if streamed == len(stack) && slices.Contains(containers, n.Name) {
				streamed++
			}
			stack, text = append(stack, n), text[:0]
		case xml.CharData:
			text = append(text, t...)
		case xml.EndElement:
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			streamed = min(streamed, len(stack))
			if len(n.Children) == 0 {
				n.Text = string(text)
			}
			done := []*Node{n}
			if n.Name == "mc:AlternateContent" {
				done = choose(n)
			}
			if len(stack) > streamed {
				parent := stack[len(stack)-1]
				parent.Children = append(parent.Children, done...)
				continue
			}
			for _, n := range done {
				visit(n)
			}
		}
	}
}

func (p *Package) node(start xml.StartElement) *Node {
	n := &Node{Name: p.nameOf(start.Name)}
	for _, a := range start.Attr {
		name := a.Name.Local
		if a.Name.Space == "xmlns" || strings.HasPrefix(name, "rsid") {
			continue
		}
		if strings.HasSuffix(a.Name.Space, "/relationships") {
			name = "r:" + name
		}
		n.attrs = append(n.attrs, attribute{name, a.Value})
	}
	return n
}

// choose takes one of the forms in which the same content is offered. The newer form is better where it is
// one that the readers know (shapes, equations, charts); otherwise the fallback is plain text or a picture.
func choose(alternatives *Node) []*Node {
	for choice := range alternatives.All("mc:Choice") {
		for _, known := range [...]string{"w:txbxContent", "m:oMath", "cx:chart", "c:chart", "w:t", "a:t"} {
			if choice.Find(known) != nil {
				return choice.Children
			}
		}
	}
	for _, name := range [...]string{"mc:Fallback", "mc:Choice"} {
		if form := alternatives.Child(name); form != nil && len(form.Children) > 0 {
			return form.Children
		}
	}
	return nil
}
