package docx

import (
	"cmp"
	"strconv"

	"github.com/werkbank/werkbank/harness/office"
)

// notes are a document's footnotes or its endnotes.
type notes struct {
	part           *office.Part
	byID           map[string]*office.Node
	marks          map[string]string // of the notes that have been referred to
	prefix, format string
	next           int
}

// dueNote has been referred to, and is written after the paragraph or table that did so.
type dueNote struct {
	mark string
	part *office.Part
	body *office.Node
	look look
}

func readNotes(main *office.Part, kind string) *notes {
	n := &notes{part: main.Related(kind + "s"), marks: map[string]string{}}
	if n.part == nil {
		return n
	}
	n.byID = n.part.Read().Index("w:"+kind, "id")
	settings := main.Related("settings").Shared().Child("w:" + kind + "Pr")
	n.format, n.next = settings.Val("w:numFmt"), office.Int(settings.Val("w:numStart"), 1)
	if kind == "endnote" {
		n.prefix, n.format = "end-", cmp.Or(n.format, "lowerRoman")
	}
	return n
}

// refer gives the mark of a note. Word numbers notes by their order in the text, not by their ids.
func (d *document) refer(n *notes, reference *office.Node, k look) string {
	id := reference.Attr("id")
	if n.marks[id] != "" {
		return n.marks[id]
	}
	if n.byID[id] == nil {
		return office.Mark("Note, missing from the file", "")
	}
	label := "note-" + strconv.Itoa(len(n.marks)+1)
	if !office.True(reference.Attr("customMarkFollows")) {
		label = office.Number(n.next, n.format)
		n.next++
	}
	n.marks[id] = office.Mark("^"+n.prefix+label, "")
	d.due = append(d.due, dueNote{n.marks[id], n.part, n.byID[id], k.ofNote()})
	return n.marks[id]
}

// ofNote is the look that a note takes from its mark: it is gone with it, though its own words may not say so.
func (k look) ofNote() look {
	switch {
	case k.removed:
		return look{change: k.change, removed: true}
	case k.hidden:
		return look{change: "hidden", removed: true}
	}
	return look{}
}

func (d *document) dueNotes() []office.Block {
	var blocks []office.Block
	for len(d.due) > 0 {
		note := d.due[0]
		d.due = d.due[1:]
		s := d.story(note.part)
		s.look = note.look
		blocks = append(blocks, office.Block{Text: note.mark + ": " + office.Flatten(s.blocks(note.body))})
	}
	return blocks
}
