package docx

import (
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// maxAnchor is how many bytes of the commented text a comment repeats.
const maxAnchor = 200

type comments struct {
	part    *office.Part
	root    *office.Node
	unread  map[string]*office.Node
	states  map[string]*office.Node // by the id of a comment's last paragraph
	anchors map[string]*strings.Builder
}

func readComments(main *office.Part) *comments {
	c := &comments{part: main.Related("comments"), anchors: map[string]*strings.Builder{}}
	c.root = c.part.Read()
	c.unread = c.root.Index("w:comment", "id")
	c.states = main.Related("commentsExtended").Read().Index("x:commentEx", "paraId")
	return c
}

func (s *story) openAnchor(id string) {
	s.anchors[id] = &strings.Builder{}
	s.comments.anchors[id] = s.anchors[id]
}

// anchor adds text to the comments whose range it lies in.
func (s *story) anchor(text string) {
	for id, anchor := range s.anchors {
		if room := maxAnchor - anchor.Len(); len(text) > room {
			anchor.WriteString(strings.ToValidUTF8(text[:room], "") + "…")
			delete(s.anchors, id)
		} else {
			anchor.WriteString(text)
		}
	}
}

// comment gives a comment the first time that it is asked for.
func (d *document) comment(id string) []office.Block {
	c := d.comments
	n := c.unread[id]
	if n == nil {
		return nil
	}
	delete(c.unread, id)
	var state *office.Node
	for p := range n.All("w:p") {
		state = c.states[p.Attr("paraId")]
	}
	head := by("Comment", n)
	if state.Attr("paraIdParent") != "" {
		head = by("Reply", n)
	}
	if office.True(state.Attr("done")) {
		head += " (resolved)"
	}
	if anchor := c.anchors[id]; anchor != nil && strings.TrimSpace(anchor.String()) != "" {
		head += ` on "` + office.OneLine(anchor.String()) + `"`
	}
	// A comment may refer to another, and that to a third. Those are left for looseComments.
	unread := c.unread
	c.unread = nil
	defer func() { c.unread = unread }()
	return []office.Block{{Text: office.Mark(head, office.Flatten(d.story(c.part).blocks(n))), Item: true}}
}

// looseComments are those that nothing in the text refers to.
func (d *document) looseComments() []office.Block {
	var blocks []office.Block
	for n := range d.comments.root.All("w:comment") {
		blocks = append(blocks, d.comment(n.Attr("id"))...)
	}
	return blocks
}
