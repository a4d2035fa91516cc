package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// scannedPage is what came of recognising a page. A reading's derived Words are these as JSON, one to a line.
type scannedPage struct {
	Page      int      `json:"page"`
	Languages []string `json:"languages,omitempty"`
	// Words, joined, are the page's text. Without any, the page counts as unread.
	Words     []placedWord `json:"words,omitempty"`
	Illegible bool         `json:"illegible,omitempty"` // it has words, but too many are doubtful
	Failure   string       `json:"failure,omitempty"`
}

type placedWord struct {
	Text string `json:"t"` // with the white space before it, and with its marks
	Box  Box    `json:"b"`
}

// Box is the left, top, right and bottom of a part of a page's Picture, in ten-thousandths of its width and height.
type Box = pdf.Place

const boxUnits = pdf.Units

func (p scannedPage) text() string {
	var text strings.Builder
	for _, word := range p.Words {
		text.WriteString(word.Text)
	}
	return text.String()
}

func (p scannedPage) triedIn(languages []string) bool {
	isNew := func(language string) bool { return !slices.Contains(p.Languages, language) }
	return p.Page > 0 && p.Failure == "" && !slices.ContainsFunc(languages, isNew)
}

const (
	noWords           = "a picture in which no text was recognised."
	recognitionFailed = "not read, since text recognition failed."
)

// hasFailedPages reports whether another try may read more of a scan.
func hasFailedPages(reading *event.FileRead) bool {
	return slices.ContainsFunc(reading.Notes, func(note string) bool { return strings.Contains(note, recognitionFailed) })
}

func (p scannedPage) whyUnread() string {
	switch {
	case p.Page == 0:
		return "a scan or a picture, whose words are not in this text."
	case p.Failure != "":
		return recognitionFailed + " " + p.Failure
	case p.Illegible:
		return "not read, since too few words could be recognised with confidence."
	}
	return noWords
}

// scannedPages are by their numbers.
type scannedPages map[int]scannedPage

// add lets a page replace an earlier outcome, but never loses words for none.
func (s scannedPages) add(pages ...scannedPage) {
	for _, page := range pages {
		if len(page.Words) > 0 || len(s[page.Page].Words) == 0 {
			s[page.Page] = page
		}
	}
}

func (s scannedPages) sorted() []scannedPage {
	return slices.SortedFunc(maps.Values(s), func(a, b scannedPage) int { return cmp.Compare(a.Page, b.Page) })
}

func isWords(kind, _ string) bool { return strings.HasPrefix(kind, event.Words) }

// nextWordsPart is the kind under which a step's pages are kept while others are pending. Later parts sort later.
func nextWordsPart(reading *event.FileRead) string {
	return fmt.Sprintf("%s %03d", event.Words, len(reading.Derived))
}

// stageWords stores pages under a kind. The whole takes the place of the parts.
func stageWords(files workspace.Workspace, reading *event.FileRead, kind string, pages []scannedPage) (err error) {
	var lines bytes.Buffer
	for _, page := range pages {
		if err := json.NewEncoder(&lines).Encode(page); err != nil {
			return err
		}
	}
	derived := map[string]string{}
	maps.Copy(derived, reading.Derived)
	if kind == event.Words {
		maps.DeleteFunc(derived, isWords)
	}
	reading.Derived = derived
	derived[kind], _, err = files.Stage(reading.Path, &lines)
	return err
}

// readWords gives all pages that a reading, which may be nil, has stored. What an archive has put there may be anything.
func readWords(files workspace.Workspace, reading *event.FileRead) (scannedPages, error) {
	known := scannedPages{}
	if reading == nil {
		return known, nil
	}
	for _, kind := range slices.Sorted(maps.Keys(reading.Derived)) {
		if !isWords(kind, "") {
			continue
		}
		content, err := files.Open(reading.Derived[kind])
		if err != nil {
			return nil, err
		}
		lines, err := io.ReadAll(content)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(lines) {
			var page scannedPage
			if json.Unmarshal(line, &page) == nil {
				known.add(page)
			}
		}
	}
	return known, nil
}
