// Package pptx reads the text of a PowerPoint presentation: a section for each slide, with its shapes in
// reading order, its notes and its comments.
package pptx

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

type presentation struct {
	out     office.Printer
	authors map[string]string
	shown   map[string]bool // the texts of layouts that have been written
}

// Extract writes the text of a .pptx file.
func Extract(r io.ReaderAt, size int64, w *markup.Writer) error {
	main, err := office.OpenForText(r, size, w, office.Format{Name: "PowerPoint presentation", Program: "PowerPoint", Extension: ".pptx"})
	if err != nil {
		return err
	}
	root := main.Read()
	if root == nil || root.Name != "p:presentation" {
		return main.Damaged("it holds no presentation")
	}
	p := &presentation{out: office.Printer{Writer: w}, authors: map[string]string{}, shown: map[string]bool{}}
	for _, kind := range []string{"commentAuthors", "authors"} {
		for author := range main.Related(kind).Read().All("") {
			p.authors[author.Attr("id")] = author.Attr("name")
		}
	}
	sections := map[string]string{} // by the id of their first slide
	for section := range root.Find("x:sectionLst").All("x:section") {
		sections[section.Find("x:sldId").Attr("id")] = section.Attr("name")
	}
	slides := slices.Collect(root.Child("p:sldIdLst").All("p:sldId"))
	var pictures []string
	for i, entry := range slides {
		w.Progress(fmt.Sprintf("Slide %d of %d", i+1, len(slides)))
		w.Section("slide " + strconv.Itoa(i+1))
		if name := sections[entry.Attr("id")]; name != "" {
			p.out.Print(office.Block{Text: office.Mark("Section", name)})
		}
		if s := p.slide(main.ByID(entry.Attr("r:id")).Part); s == nil {
			p.out.Print(office.Block{Text: office.Mark("This slide is damaged and was not read", "")})
			main.Note("Some slides are damaged, and are marked so in the text. " +
				"If PowerPoint shows them, save the file again and upload that.")
		} else if s.pictures && !s.words {
			pictures = append(pictures, strconv.Itoa(i+1))
		}
		if err := main.Err(); err != nil {
			return err
		}
	}
	if len(pictures) > 0 {
		w.Note("These slides hold pictures and no text: " + strings.Join(pictures, ", ") +
			". To have the pictures read, save the presentation as a PDF and upload that.")
	}
	return main.Err()
}

// slide writes one slide. It returns nil if the slide cannot be read.
func (p *presentation) slide(part *office.Part) *slide {
	root := part.Read()
	if root == nil {
		return nil
	}
	layout := part.Related("slideLayout")
	master := layout.Related("slideMaster")
	s := &slide{part: part, layout: layout.Shared(), master: master.Shared()}
	if off(root.Attr("show")) {
		p.out.Print(office.Block{Text: office.Mark("Hidden slide", "")})
	}
	p.out.Print(s.group(root.Child("p:cSld", "p:spTree"))...)
	s.pictures = s.pictures || root.Child("p:cSld", "p:bg").Find("a:blip") != nil
	if !off(root.Attr("showMasterSp")) {
		p.backdrop(s.layout)
		if !off(s.layout.Attr("showMasterSp")) {
			p.backdrop(s.master)
		}
	}
	p.notes(part.Related("notesSlide"))
	for comment := range part.Related("comments").Read().All("") {
		p.comment("Comment", comment)
	}
	return s
}

func off(value string) bool { return value != "" && !office.True(value) }

// backdrop writes the fixed text of a layout or master, such as "Confidential", on the first slide to show it.
func (p *presentation) backdrop(template *office.Node) {
	for shape := range template.Child("p:cSld", "p:spTree").All("p:sp") {
		if placeholder(shape) != nil || shape.Find("a:fld") != nil && shape.Find("a:r") == nil {
			continue
		}
		if text := office.Text(shape.Child("p:txBody")); text != "" && !p.shown[text] {
			p.shown[text] = true
			p.out.Print(office.Block{Text: office.Mark("From the layout", text)})
		}
	}
}

func (p *presentation) notes(part *office.Part) {
	tree := part.Read().Child("p:cSld", "p:spTree")
	if tree == nil {
		return
	}
	tree.Children = slices.DeleteFunc(tree.Children, func(shape *office.Node) bool {
		return slices.Contains([]string{"sldImg", "hdr", "ftr", "dt"}, placeholder(shape).Attr("type"))
	})
	if blocks := (&slide{part: part}).group(tree); len(blocks) > 0 {
		p.out.Print(office.Block{Text: office.Mark("Speaker notes", "")})
		p.out.Print(blocks...)
	}
}

// comment writes a comment in the older form or in the newer, which has replies.
func (p *presentation) comment(kind string, n *office.Node) {
	if text := cmp.Or(n.Child("p:text").Content(), office.Text(n.Child("x:txBody"))); text != "" {
		if author := p.authors[n.Attr("authorId")]; author != "" {
			kind += " by " + author
		}
		if n.Attr("status") == "resolved" {
			kind += " (resolved)"
		}
		p.out.Print(office.Block{Text: office.Mark(kind, text)})
	}
	for reply := range n.Child("x:replyLst").All("x:reply") {
		p.comment("Reply", reply)
	}
}
