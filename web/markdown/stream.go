package markdown

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/cite"
)

const (
	// maxOpen bounds the source that is rendered again with every piece. A longer block is settled in parts.
	maxOpen = 6000
	// bite is how much of a large piece is taken at a time, so that the parts stay near that size.
	bite = 1000
)

// Stream renders a text that arrives in pieces, in time linear in its length.
type Stream struct {
	ctx     context.Context // for the language
	fileURL FileURL
	source  strings.Builder
	open    []byte // the source after the blocks that later text cannot change
	marks   int    // in those blocks
	resumes resumption
	rough   bool // a part was cut where Markdown cannot take up again
}

// Update is a change to what is shown. Both parts take the place of the previous Open.
type Update struct {
	Settled string // HTML that stays as it is
	Open    string // HTML that follows it
}

// NewStream starts an empty text.
func NewStream(ctx context.Context, fileURL FileURL) *Stream {
	return &Stream{ctx: ctx, fileURL: fileURL}
}

// Append takes the next piece. Each of the updates is small.
func (s *Stream) Append(piece string) []Update {
	return s.take(piece, false)
}

// Finish takes the whole text. If what has settled does not stand in it, as when a link's definition
// comes apart from its use, it returns false, and the text has to be rendered anew.
func (s *Stream) Finish(whole string) (updates []Update, continues bool) {
	rest, continues := strings.CutPrefix(whole, s.source.String())
	if !continues || definition.MatchString(whole) {
		return nil, false
	}
	updates = s.take(rest, true)
	return updates, !s.rough && s.marks+len(cite.Find(string(s.open))) == len(cite.Find(whole))
}

// Marks returns the HTML of a whole text's citations, each to replace the element whose data-mark is its index.
func Marks(ctx context.Context, source string, checked ...Checked) (markup []string) {
	for _, m := range findMarks(source, 0, checked) {
		markup = append(markup, m.html(ctx))
	}
	return markup
}

var (
	definition = regexp.MustCompile(`(?m)^[ >]*\[[^\]\n]+\]:`)
	// markStart is what may turn out to be a citation.
	markStart = regexp.MustCompile(`\[\d{0,4}(\](\((c|ci|cit|cite)?)?)?$`)
)

func (s *Stream) take(piece string, last bool) (updates []Update) {
	s.source.WriteString(piece)
	for piece != "" {
		n := min(len(piece), bite)
		s.open, piece = append(s.open, piece[:n]...), piece[n:]
		if end := settledEnd(s.open); end > 0 {
			updates = append(updates, s.settle(end, resumption{}))
		}
		if len(s.open) > maxOpen {
			if end, next, exact := cut(s.open[:shownEnd(string(s.open))]); end > 0 {
				s.rough = s.rough || !exact
				updates = append(updates, s.settle(end, next))
			}
		}
	}
	if len(updates) == 0 {
		updates = []Update{{}}
	}
	open := string(s.open)
	if !last {
		open = open[:shownEnd(open)]
	}
	updates[len(updates)-1].Open, _ = s.render(open)
	return updates
}

func (s *Stream) settle(end int, next resumption) Update {
	markup, marks := s.render(string(s.open[:end]))
	s.open, s.resumes = append([]byte(next.lead), s.open[end:]...), next
	s.marks += marks
	return Update{Settled: markup}
}

func (s *Stream) render(source string) (markup string, marks int) {
	found := findMarks(source, s.marks, nil)
	markup = render(s.ctx, source, s.fileURL, found)
	if tagEnd := strings.IndexByte(markup, '>'); s.resumes.joins && tagEnd > 0 {
		markup = markup[:tagEnd] + " data-joins" + markup[tagEnd:]
	}
	return markup, len(found)
}

// shownEnd leaves out a citation that is half written, which would flash up as its source, and half a character.
func shownEnd(source string) int {
	if links := cite.Find(source); len(links) > 0 {
		last := links[len(links)-1]
		if source[last.End-1] != ')' && !strings.Contains(source[last.Start:], "\n") && len(source)-last.Start < maxOpen {
			return last.Start
		}
	}
	near := max(0, len(source)-len("[1234](cite"))
	if at := markStart.FindStringIndex(source[near:]); at != nil {
		return near + at[0]
	}
	for back := 1; back < utf8.UTFMax && back <= len(source); back++ {
		if start := len(source) - back; utf8.RuneStart(source[start]) && !utf8.FullRuneInString(source[start:]) {
			return start
		}
	}
	return len(source)
}

// settledEnd is where the last top-level block that follows a blank line begins, or 0.
// Only whole lines count: after a list, "2" is a paragraph until it turns into "2. ".
func settledEnd(source []byte) int {
	lines := wholeLines(source)
	for block := parse(lines).LastChild(); block != nil && block.PreviousSibling() != nil; block = block.PreviousSibling() {
		if block.Pos() <= 0 || block.Pos() > len(lines) {
			continue
		}
		start := lineStart(lines, block.Pos())
		if start == 0 {
			break
		}
		if before := lines[lineStart(lines, start-1):start]; len(bytes.Trim(before, " \t\r\n")) == 0 {
			return start
		}
	}
	return 0
}

func wholeLines(source []byte) []byte {
	end := lineStart(source, len(source))
	return source[:end:end]
}

func lineStart(source []byte, at int) int {
	return bytes.LastIndexByte(source[:at], '\n') + 1
}
