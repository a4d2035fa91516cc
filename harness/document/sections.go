package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Sections is a document's text, taken apart so that what was read from a page's picture can be put in.
// That gets a section of its own, so that a quotation from it is known not to rest on the file's own text.
type Sections struct {
	lead string // what comes before any marker
	all  []sectionText
}

type sectionText struct {
	event.Section
	text string // without the marker, and without empty lines at either end
}

// ReadSections reads the text of a reading.
func ReadSections(ctx context.Context, files workspace.Workspace, reading *event.FileRead) (*Sections, error) {
	whole, err := workspace.ReadText(ctx, files, event.File{Path: reading.Path, Hash: reading.Text, Size: reading.Size})
	if err != nil {
		return nil, err
	}
	return SplitSections(whole, reading.Sections), nil
}

// SplitSections takes a text apart at its markers. Their lines may be wrong, since a reading can come from an archive.
func SplitSections(whole string, sections []event.Section) *Sections {
	lines := strings.Split(whole, "\n")
	s := &Sections{all: make([]sectionText, len(sections))}
	for i, section := range slices.Backward(sections) {
		below := min(max(section.Line, 0), len(lines))
		s.all[i] = sectionText{section, strings.Trim(strings.Join(lines[below:], "\n"), "\n")}
		lines = lines[:max(below-1, 0)]
	}
	s.lead = strings.Trim(strings.Join(lines, "\n"), "\n")
	return s
}

// Transcript returns a model's transcript of a page, or "".
func (s *Sections) Transcript(page int) string {
	at := slices.IndexFunc(s.all, func(t sectionText) bool { return t.Transcribed && t.Page() == page })
	if at < 0 {
		return ""
	}
	return s.all[at].text
}

// AddTranscript puts a transcript after its page's own text, in the place of any that was recognised.
// It reports whether it has: the first transcript stays.
func (s *Sections) AddTranscript(page int, transcript string) bool {
	section := event.Section{Label: fmt.Sprintf("page %d, transcribed", page), Transcribed: true}
	return s.put(sectionText{section, strings.Trim(transcript, "\n")})
}

func recognisedLabel(page int) string { return fmt.Sprintf("page %d, recognised", page) }

// addRecognised is AddTranscript for tesseract's text. The page's own section goes if it says only that it has none.
func (s *Sections) addRecognised(page int, text string) {
	if !s.put(sectionText{event.Section{Label: recognisedLabel(page), Recognised: true}, text}) {
		return
	}
	if own := s.first(page); !s.all[own].Recognised {
		if s.all[own].text = pdf.WithoutScanLine(s.all[own].text); s.all[own].text == "" {
			s.all = slices.Delete(s.all, own, own+1)
		}
	}
}

// first is the index of a page's first section, or -1.
func (s *Sections) first(page int) int {
	label := fmt.Sprint("page ", page)
	return slices.IndexFunc(s.all, func(t sectionText) bool { return t.Label == label || strings.HasPrefix(t.Label, label+",") })
}

// put gives a page its one section that was read from its picture, unless it has a transcript, or there is no such page.
func (s *Sections) put(added sectionText) bool {
	at := s.first(added.Page())
	if at < 0 || added.text == "" {
		return false
	}
	if at+1 < len(s.all) && s.all[at+1].Page() == added.Page() {
		at++
	}
	switch {
	case s.all[at].Transcribed:
		return false
	case s.all[at].Recognised:
		s.all[at] = added
	default:
		s.all = slices.Insert(s.all, at+1, added)
	}
	return true
}

// pages are those that have such a section.
func (s *Sections) pages(such func(event.Section) bool) (pages []int) {
	for _, t := range s.all {
		if such(t.Section) {
			pages = append(pages, t.Page())
		}
	}
	return pages
}

func isTranscript(s event.Section) bool { return s.Transcribed }

func isRecognised(s event.Section) bool { return s.Recognised }

// Join returns the whole text, and where its sections now begin.
func (s *Sections) Join() (string, []event.Section) {
	var whole strings.Builder
	w := markup.NewWriter(&whole)
	if s.lead != "" {
		w.Line(s.lead)
	}
	for _, t := range s.all {
		w.Section(t.Label)
		if t.text != "" {
			w.Line(t.text)
		}
	}
	result, _ := w.Close() // a Builder takes everything
	for i, t := range s.all {
		t.Line = result.Sections[i].Line
		result.Sections[i] = t.Section
	}
	return whole.String(), result.Sections
}

// Stage makes this the text of a reading, which is then ready to be committed.
func (s *Sections) Stage(files workspace.Workspace, reading *event.FileRead) (err error) {
	whole, sections := s.Join()
	reading.Sections = sections
	reading.Scans = without(reading.Scans, slices.Concat(s.pages(isTranscript), s.pages(isRecognised)))
	reading.Text, reading.Size, err = files.Stage(reading.Path, strings.NewReader(whole))
	return err
}

func without(pages, others []int) []int {
	return slices.DeleteFunc(slices.Clone(pages), func(page int) bool { return slices.Contains(others, page) })
}
