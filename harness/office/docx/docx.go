// Package docx reads the text of a Word document, and makes one from Markdown. A paragraph's words stay unbroken when
// read, so that they can be found and quoted: its links, comments, text boxes and footnotes follow it.
package docx

import (
	"io"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

// document is what the body shares with the notes, comments, headers and footers.
type document struct {
	main                *office.Part
	styles              *styles
	numbering           *numbering
	footnotes, endnotes *notes
	comments            *comments
	due                 []dueNote
	margins             []margin
	words, pictures     bool
}

// Extract writes the text of a .docx file.
func Extract(r io.ReaderAt, size int64, w *markup.Writer) error {
	main, err := office.OpenForText(r, size, w, office.Format{Name: "Word document", Program: "Word", Extension: ".docx"})
	if err != nil {
		return err
	}
	d := &document{main: main, styles: readStyles(main.Related("styles").Read())}
	d.numbering = readNumbering(main.Related("numbering").Read(), d.styles)
	d.footnotes, d.endnotes = readNotes(main, "footnote"), readNotes(main, "endnote")
	d.comments = readComments(main)

	out, body, found := office.Printer{Writer: w}, d.story(main), false
	var current table
	// Tables are streamed too: one table can be the whole of a long document.
	err = main.Stream([]string{"w:document", "w:body", "w:tbl"}, func(n *office.Node) {
		switch {
		case n.Name == "w:tbl" || n.Name == "w:document":
			out.Print(body.endRunIn()...)
			out.Print(current.blocks()...)
			current, found = table{}, n.Name == "w:document"
		case n.Name == "w:tblPr" || n.Name == "w:tblGrid" || n.Name == "w:tr" || current.open:
			out.Print(body.endRunIn()...)
			current.add(body, n)
			return
		default:
			out.Print(body.block(n)...)
		}
		if body.runIn == nil {
			out.Print(d.dueNotes()...)
		}
	})
	if err != nil {
		return err
	}
	if !found {
		return main.Damaged("it holds no document")
	}
	if d.pictures && !d.words {
		w.Note("This document holds pictures and no text. To have the pictures read, save it as a PDF and upload that.")
	}
	out.Print(d.headersAndFooters()...)
	out.Print(d.looseComments()...)
	out.Print(d.dueNotes()...)
	return main.Err()
}

// margin is a header or a footer.
type margin struct {
	kind string
	part *office.Part
}

func (d *document) section(properties *office.Node) {
	for n := range properties.All("") {
		switch n.Name {
		case "w:headerReference":
			d.margins = append(d.margins, margin{"Header", d.main.ByID(n.Attr("r:id")).Part})
		case "w:footerReference":
			d.margins = append(d.margins, margin{"Footer", d.main.ByID(n.Attr("r:id")).Part})
		}
	}
}

// headersAndFooters gives each distinct text once.
func (d *document) headersAndFooters() []office.Block {
	var blocks []office.Block
	read, written := map[*office.Part]bool{}, map[string]bool{}
	for _, m := range d.margins {
		if m.part == nil || read[m.part] {
			continue
		}
		read[m.part] = true
		if text := office.Flatten(d.story(m.part).blocks(m.part.Read())); text != "" && !written[text] {
			written[text] = true
			blocks = append(blocks, office.Block{Text: office.Mark(m.kind, text)})
		}
	}
	return blocks
}
