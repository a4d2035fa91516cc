package cite

import (
	"cmp"
	"math"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
)

// Shown is some lines of a file that a model has seen.
type Shown struct {
	Path        string // as the call named it
	First, Last int
	Hit         bool // a search found the line, which says less than that it was read
}

// distance is how many lines lie between the lines and a place.
func (s Shown) distance(at span) int { return max(s.First-at.lastLine, at.line-s.Last, 0) }

// shownOf keeps what was shown of one file, with the most telling first.
func shownOf(file string, all []Shown) []Shown {
	var read, hits []Shown
	for _, s := range slices.Backward(all) {
		switch {
		case norm.NFC.String(path.Join("/", s.Path)) != norm.NFC.String(file):
		case s.Hit:
			hits = append(hits, s)
		default:
			read = append(read, s)
		}
	}
	return append(read, hits...)
}

// namedLines are those of the line or the page that a link names, or nil.
func namedLines(link Link, reading *event.FileRead) *Shown {
	if link.Line > 0 {
		return &Shown{First: link.Line, Last: link.Line}
	}
	sections := reading.AllSections()
	i := slices.IndexFunc(sections, func(s event.Section) bool { return link.Page > 0 && s.Page() == link.Page })
	if i < 0 {
		return nil
	}
	for _, next := range sections[i:] { // what was read from a page's picture has a section of its own
		if next.Page() != link.Page {
			return &Shown{First: sections[i].Line, Last: next.Line}
		}
	}
	return &Shown{First: sections[i].Line, Last: math.MaxInt}
}

// preference chooses among the places of words that stand several times.
type preference struct {
	named *Shown
	shown []Shown
}

// compare is negative if a is the better place.
func (p preference) compare(a, b span) int {
	nearer := 0
	if p.named != nil {
		nearer = cmp.Compare(p.named.distance(a), p.named.distance(b))
	}
	return cmp.Or(nearer, cmp.Compare(p.rank(a), p.rank(b)), cmp.Compare(a.start, b.start))
}

func (p preference) rank(at span) int {
	if i := slices.IndexFunc(p.shown, func(s Shown) bool { return s.distance(at) == 0 }); i >= 0 {
		return i
	}
	return len(p.shown)
}

// lastLine is the last that a preferred place may begin on.
func (p preference) lastLine() (last int) {
	if p.named != nil {
		last = p.named.Last
	}
	for _, s := range p.shown {
		last = max(last, s.Last)
	}
	return last
}
