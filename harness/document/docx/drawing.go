package docx

import (
	"cmp"
	"strings"

	"github.com/werkbank/werkbank/harness/document/ooxml"
)

// drawing reads a picture, shape or object. Only a picture that stands in the line is written there.
func (l *line) drawing(n *ooxml.Node, k look) {
	alt := cmp.Or(ooxml.AltText(n.Find("wp:docPr")), ooxml.OneLine(n.Child("v:shape").Attr("alt")))
	if object := cmp.Or(n.Child("x:OLEObject"), n.Child("w:objectEmbed"), n.Child("w:control")); object != nil {
		l.write(l.part.Object(cmp.Or(object.Attr("ProgID"), object.Attr("progId"), object.Attr("name"))), k)
		return
	}
	var found drawn
	l.shapes(n, &found)
	if found.picture || alt != "" {
		l.pictures = l.pictures || found.picture
		mark := ooxml.Mark("Image", cmp.Or(alt, strings.Join(found.alts, "; ")))
		if !found.picture {
			mark = ooxml.Mark("Alt text", alt)
		}
		if len(found.blocks) == 0 && n.Child("wp:anchor") == nil {
			l.write(mark, k)
		} else {
			found.blocks = append(found.blocks, ooxml.Block{Text: mark})
		}
	}
	if label := k.label(); label != "" && len(found.blocks) > 0 {
		found.blocks = []ooxml.Block{{Text: ooxml.Mark(label, ooxml.Flatten(found.blocks))}}
	}
	l.after = append(l.after, found.blocks...)
}

// drawn is what a drawing holds.
type drawn struct {
	blocks  []ooxml.Block
	picture bool
	alts    []string
}

func (l *line) shapes(parent *ooxml.Node, found *drawn) {
	for n := range parent.All("") {
		switch n.Name {
		case "w:txbxContent", "x:txbxContent":
			if blocks := l.document.story(l.part).blocks(n); len(blocks) > 0 {
				found.blocks = append(append(found.blocks, ooxml.Block{Text: ooxml.Mark("Text box", "")}), blocks...)
			}
		case "v:textpath", "a:txBody": // WordArt, watermarks, and shapes pasted from slides
			if text := cmp.Or(n.Attr("string"), ooxml.Text(n)); text != "" {
				l.words = true
				found.blocks = append(found.blocks, ooxml.Block{Text: text})
			}
		case "a:blip", "v:imagedata":
			found.picture = found.picture || n.Name == "a:blip" || n.Attr("r:id") != "" || n.Attr("src") != ""
		case "pic:cNvPr":
			if alt := ooxml.AltText(n); alt != "" {
				found.alts = append(found.alts, alt)
			}
		case "x:contentPart":
			found.blocks = append(found.blocks, ooxml.Block{Text: ooxml.Mark("Handwriting, not read", "")})
		default:
			blocks := l.part.Graphic(n)
			l.words = l.words || blocks != nil
			found.blocks = append(found.blocks, blocks...)
			l.shapes(n, found)
		}
	}
}
