package document

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Highlight is where a quotation's words stand on one page's Picture.
type Highlight = pdf.Highlight

// Highlights gives, for each citation of a PDF or an image, the places of the very words that it was found as, page by page.
// A citation gets none unless all of it can be placed: words of a model's transcript or of a comment have no place.
func Highlights(ctx context.Context, pool *child.Pool, files workspace.Workspace, reading *event.FileRead,
	citations ...event.Citation) ([][]Highlight, error) {
	text, err := cite.ReadPaged(ctx, files, reading)
	if err != nil {
		return nil, err
	}
	scans, err := readWords(files, reading)
	if err != nil {
		return nil, err
	}
	found := make([][]Highlight, len(citations))
	var stretches []pdf.Stretch
	var awaiting []*Highlight // each stretch's
	for i, citation := range citations {
		parts, err := text.Parts(ctx, citation)
		if err != nil {
			return nil, err
		}
		found[i] = make([]Highlight, len(parts))
		for n, part := range parts {
			found[i][n].Page = part.Page()
			if s := stretchOf(text.Text, part, citation); part.Recognised {
				found[i][n].Places = scans[s.Page].places(s)
			} else if !part.Transcribed && s.Page > 0 {
				stretches, awaiting = append(stretches, s), append(awaiting, &found[i][n])
			}
		}
	}
	places, err := locate(ctx, pool, files, reading, stretches)
	if err != nil {
		return nil, err
	}
	for n := range min(len(places), len(awaiting)) {
		awaiting[n].Places = places[n]
	}
	for i := range found {
		if slices.ContainsFunc(found[i], func(h Highlight) bool { return len(h.Places) == 0 }) {
			found[i] = nil
		}
	}
	return found, nil
}

func stretchOf(text string, part cite.Part, citation event.Citation) pdf.Stretch {
	s := pdf.Stretch{Page: part.Page(), Text: text[part.Start:part.End], Struck: citation.Removed != ""}
	for _, span := range part.Spans {
		s.Spans = append(s.Spans, [2]int{span[0] - part.Start, span[1] - part.Start})
	}
	return s
}

func locate(ctx context.Context, pool *child.Pool, files workspace.Workspace, reading *event.FileRead,
	stretches []pdf.Stretch) ([][]Box, error) {
	if len(stretches) == 0 {
		return nil, nil
	}
	source, err := storedSource(files, reading)
	if err != nil {
		return nil, err
	}
	request := source.request(Options{})
	request.Locate = stretches
	found, err := parser.Call(ctx, pool, request, source.call(nil))
	return found.Places, err
}

// Annotate writes a copy of a PDF that has some Highlights as annotations, each with its Note. After an error, out may hold a part.
func Annotate(ctx context.Context, pool *child.Pool, files workspace.Workspace, reading *event.FileRead,
	highlights []Highlight, out io.Writer) error {
	source, err := storedSource(files, reading)
	if err != nil {
		return err
	}
	request := source.request(Options{})
	request.Annotate = slices.SortedStableFunc(slices.Values(highlights), func(a, b Highlight) int { return a.Page - b.Page })
	_, err = parser.Call(ctx, pool, request, source.call(out))
	return err
}

func storedSource(files workspace.Workspace, reading *event.FileRead) (Source, error) {
	content, err := files.Open(reading.Hash)
	if err != nil {
		return Source{}, err
	}
	size, err := content.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = content.Seek(0, io.SeekStart)
	}
	return Source{Path: reading.Path, Size: size, Content: content}, err
}

// places is pdf.Locate for a recognised page. Words that follow each other on a line get one box.
func (p scannedPage) places(s pdf.Stretch) (boxes []Box) {
	if !strings.HasPrefix(s.Text, p.text()) {
		return nil
	}
	end, follows := 0, false
	for _, word := range p.Words {
		bare := strings.TrimLeftFunc(word.Text, unicode.IsSpace)
		end += len(word.Text)
		struck := strings.HasPrefix(bare, "["+event.StruckOut+": ")
		quoted := slices.ContainsFunc(s.Spans, func(span [2]int) bool { return end-len(bare) < span[1] && end > span[0] })
		last, b := len(boxes)-1, word.Box
		switch quoted = quoted && (s.Struck || !struck) && b[0] < b[2] && b[1] < b[3]; {
		case quoted && follows && word.Text == " "+bare && isInLine(boxes[last], b):
			l := boxes[last]
			boxes[last] = Box{min(l[0], b[0]), min(l[1], b[1]), max(l[2], b[2]), max(l[3], b[3])}
		case quoted:
			boxes = append(boxes, b)
		}
		follows = quoted
	}
	return boxes
}

// isInLine reports whether one box around both would be little thicker than either, which it is not on a page that lies askew.
func isInLine(a, b Box) bool {
	along := func(from, to int) bool {
		return 4*(max(a[to], b[to])-min(a[from], b[from])) <= 5*max(a[to]-a[from], b[to]-b[from])
	}
	return along(1, 3) || along(0, 2)
}
