package docx

import (
	"cmp"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// drawing reads a picture, shape or object. Only a picture that stands in the line is written there.
func (l *line) drawing(n *office.Node, k look) {
	alt := cmp.Or(office.AltText(n.Find("wp:docPr")), office.OneLine(n.Child("v:shape").Attr("alt")))
	if object := cmp.Or(n.Child("x:OLEObject"), n.Child("w:objectEmbed"), n.Child("w:control")); object != nil {
		l.write(l.part.Object(cmp.Or(object.Attr("ProgID"), object.Attr("progId"), object.Attr("name"))), k)
		return
	}
	var found drawn
	l.shapes(n, &found)
	if found.picture || alt != "" {
		l.pictures = l.pictures || found.picture
		mark := office.Mark("Image", cmp.Or(alt, strings.Join(found.alts, "; ")))
		if !found.picture {
			mark = office.Mark("Alt text", alt)
		}
		if len(found.blocks) == 0 && n.Child("wp:anchor") == nil {
			l.write(mark, k)
		} else {
			found.blocks = append(found.blocks, office.Block{Text: mark})
		}
	}
	if label := k.label(); label != "" && len(found.blocks) > 0 {
		found.blocks = []office.Block{{Text: office.Mark(label, office.Flatten(found.blocks))}}
	}
	l.after = append(l.after, found.blocks...)
}

// drawn is what a drawing holds.
type drawn struct {
	blocks  []office.Block
	picture bool
	alts    []string
}

func (l *line) shapes(parent *office.Node, found *drawn) {
	for n := range parent.All("") {
		switch n.Name {
		case "w:txbxContent", "x:txbxContent":
			if blocks := l.document.story(l.part).blocks(n); len(blocks) > 0 {
				found.blocks = append(append(found.blocks, office.Block{Text: office.Mark("Text box", "")}), blocks...)
			}
		case "v:textpath", "a:txBody": // WordArt, watermarks, and shapes pasted from slides
			if text := cmp.Or(n.Attr("string"), office.Text(n)); text != "" {
				l.words = true
				found.blocks = append(found.blocks, office.Block{Text: text})
			}
		case "a:blip", "v:imagedata":
			found.picture = found.picture || n.Name == "a:blip" || n.Attr("r:id") != "" || n.Attr("src") != ""
		case "pic:cNvPr":
			if alt := office.AltText(n); alt != "" {
				found.alts = append(found.alts, alt)
			}
		case "x:contentPart":
			found.blocks = append(found.blocks, office.Block{Text: office.Mark("Handwriting, not read", "")})
		default:
			blocks := l.part.Graphic(n)
			l.words = l.words || blocks != nil
			found.blocks = append(found.blocks, blocks...)
			l.shapes(n, found)
		}
	}
}
