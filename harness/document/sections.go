package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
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

// AddTranscript puts a transcript after the rest of its page, and reports whether it has: the first one stays.
func (s *Sections) AddTranscript(page int, transcript string) bool {
	if transcript == "" || s.Transcript(page) != "" {
		return false
	}
	section := event.Section{Label: fmt.Sprintf("page %d, transcribed", page), Transcribed: true}
	return s.insert(sectionText{section, strings.Trim(transcript, "\n")})
}

// insert keeps a page's sections in the order: own text, recognised, transcribed. It reports whether there is such a page.
func (s *Sections) insert(added sectionText) bool {
	for i, t := range slices.Backward(s.all) {
		if t.Page() == added.Page() && !t.Transcribed {
			s.all = slices.Insert(s.all, i+1, added)
			return true
		}
	}
	return false
}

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
	reading.Text, reading.Size, err = files.Stage(reading.Path, strings.NewReader(whole))
	return err
}

// carryTranscripts puts a model's transcripts from an earlier reading into a new one, whose text must be readable from files.
func carryTranscripts(ctx context.Context, files workspace.Workspace, earlier, reading *event.FileRead) error {
	if !slices.ContainsFunc(earlier.AllSections(), func(s event.Section) bool { return s.Transcribed }) {
		return nil
	}
	before, err := ReadSections(ctx, files, earlier)
	if err != nil {
		return err
	}
	now, err := ReadSections(ctx, files, reading)
	if err != nil {
		return err
	}
	for _, t := range before.all {
		if t.Transcribed {
			now.AddTranscript(t.Page(), t.text)
		}
	}
	return now.Stage(files, reading)
}
