package cite

import (
	"context"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Paged is the text of a reading, for those who lead citations back to their pages.
type Paged struct {
	Text    string
	Reading *event.FileRead

	files   workspace.Workspace
	source  source
	starts  []int // of the lines
	running map[int]bool
}

// ReadPaged reads a document's text whole.
func ReadPaged(ctx context.Context, w workspace.Workspace, reading *event.FileRead) (p *Paged, err error) {
	file := event.File{Path: reading.Path, Size: reading.Size, Hash: reading.Text}
	p = &Paged{Reading: reading, files: w, starts: []int{0}}
	p.source = source{file: file, blocks: workspace.TextBlocks(ctx, w, file), sections: reading.AllSections()}
	if p.Text, err = workspace.ReadText(ctx, w, file); err != nil {
		return nil, err
	}
	for line := range strings.Lines(p.Text) {
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line))
	}
	p.running, err = p.source.runningLines()
	return p, err
}

// Part is what a section has of a quotation.
type Part struct {
	event.Section
	Start, End int      // of the section's text, without its marker
	Spans      [][2]int // of the quoted bytes, one for each line, counted in the whole text
}

// Parts gives the words that a citation was found as, without the headers and footers that it has passed over.
// It gives nothing if the citation is of an earlier text, and its place in this one is not certain.
func (p *Paged) Parts(ctx context.Context, c event.Citation) (parts []Part, err error) {
	start, end, err := p.bounds(ctx, c)
	if err != nil || start < 0 || start >= end || end > len(p.Text) {
		return nil, err
	}
	with, without := p.parts(start, end, nil), p.parts(start, end, p.running)
	if 2*weight(c.Quote) > p.weigh(with)+p.weigh(without) {
		return with, nil // it quotes them
	}
	return without, nil
}

func (p *Paged) parts(start, end int, skipped map[int]bool) (parts []Part) {
	sections := p.Reading.Sections
	lineStart := func(line int) int { return p.starts[min(max(line, 1), len(p.starts))-1] }
	for i, section := range sections {
		next := len(p.starts)
		if i+1 < len(sections) {
			next = min(next, sections[i+1].Line)
		}
		part := Part{Section: section, Start: lineStart(section.Line + 1), End: lineStart(next)}
		for line := min(max(section.Line, 0), next) + 1; line < next && part.Start < end && part.End > start; line++ {
			from, to := max(lineStart(line), start), min(lineStart(line+1), end)
			inner := from > start && to < end
			if from < to && strings.TrimSpace(p.Text[from:to]) != "" && (!inner || !skipped[line]) {
				part.Spans = append(part.Spans, [2]int{from, to})
			}
		}
		if len(part.Spans) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

func (p *Paged) weigh(parts []Part) (total int) {
	for _, part := range parts {
		for _, span := range part.Spans {
			total += weight(p.Text[span[0]:span[1]])
		}
	}
	return total
}

// weight counts letters and digits.
func weight(text string) (n int) {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// bounds follows a passage of an earlier text into this one: by all that precedes it on its page, or else if it stands only once.
func (p *Paged) bounds(ctx context.Context, c event.Citation) (start, end int, err error) {
	if c.Passage == nil {
		return 0, 0, nil
	}
	if c.Passage.Text == p.Reading.Text {
		return int(c.Passage.Start), int(c.Passage.End), nil
	}
	earlier, err := Around(ctx, p.files, *c.Passage)
	if err != nil {
		return 0, 0, err
	}
	if marker := strings.LastIndex(earlier.Before, "--- "+c.Section+" ---\n"); marker >= 0 {
		if lead := earlier.Before[marker:]; strings.Count(p.Text, lead+earlier.Passage) == 1 {
			start = strings.Index(p.Text, lead+earlier.Passage) + len(lead)
			return start, start + len(earlier.Passage), nil
		}
	}
	q, again := newQuotation(c.Quote, preference{}), event.Citation{}
	if err := p.source.locate([]*quotation{q}); err != nil || q.best == nil {
		return 0, 0, err
	}
	if q.record(&again, p.source.file, p.Reading); again.Places > 1 || again.Page != c.Page || again.Removed != c.Removed {
		return 0, 0, nil
	}
	return int(again.Passage.Start), int(again.Passage.End), nil
}
