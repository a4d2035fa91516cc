package cite

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
)

// source is a text in which quotations are looked up.
type source struct {
	file     event.File
	blocks   iter.Seq2[[]byte, error]
	sections []event.Section
}

func (s source) isPaged() bool { return len(s.sections) > 0 && s.sections[0].Page() > 0 }

type line struct {
	text   []byte // with its line break
	offset int64
	number int
	marker bool // it opens a section
}

// eachLine goes on while visit returns true.
func (s source) eachLine(visit func(line) bool) error {
	var l line
	sections := s.sections
	for block, err := range s.blocks {
		if err != nil {
			return err
		}
		for len(block) > 0 {
			l = line{text: firstLine(block), offset: l.offset + int64(len(l.text)), number: l.number + 1}
			if len(sections) > 0 && sections[0].Line == l.number {
				l.marker, sections = true, sections[1:]
			}
			if !visit(l) {
				return nil
			}
			block = block[len(l.text):]
		}
	}
	return nil
}

func firstLine(block []byte) []byte {
	end := bytes.IndexAny(block, "\r\n")
	switch {
	case end < 0:
		return block
	case bytes.HasPrefix(block[end:], []byte("\r\n")):
		return block[:end+2]
	}
	return block[:end+1]
}

// span is where a quotation stands in a text.
type span struct {
	start, end     int64
	line, lastLine int
	role           role // the gravest of its words'
	doubtful       bool // a mark of doubt is on one of them, or among them
}

// quotation is one that is being looked up.
type quotation struct {
	spellings []*plain
	prefers   preference
	best      *span
	starts    map[int64]bool // of its places, up to event.MaxPlaces
}

// newQuotation takes the words without the bullet and the closing mark that they may have been given.
// Their first letter may be in either case, which changes when it starts a sentence.
func newQuotation(words string, prefers preference) *quotation {
	if bare := strings.TrimLeft(words, "-–•"); strings.HasPrefix(bare, " ") || strings.IndexFunc(bare, unicode.IsLetter) == 0 {
		words = strings.TrimSpace(bare)
	}
	words = strings.TrimRight(words, ".,;")
	q := &quotation{prefers: prefers, starts: map[int64]bool{}}
	if !strings.ContainsFunc(words, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return q
	}
	first, size := utf8.DecodeRuneInString(words)
	for _, letter := range slices.Compact([]rune{unicode.ToLower(first), first, unicode.ToUpper(first)}) {
		if spelling := reduce(string(letter) + words[size:]); len(spelling.bytes) > 0 {
			q.spellings = append(q.spellings, spelling)
		}
	}
	return q
}

func (q *quotation) stands() bool { return q.best != nil && q.best.role < hidden }

// offer takes a place. One where the words stand displaces all where they are removed.
func (q *quotation) offer(at span) {
	switch stands := at.role < hidden; {
	case stands && !q.stands():
		q.best = nil
		clear(q.starts)
	case !stands && q.stands():
		return
	}
	if len(q.starts) < event.MaxPlaces {
		q.starts[at.start] = true
	}
	if q.best == nil || q.prefers.compare(at, *q.best) < 0 {
		q.best = &at
	}
}

const (
	window = 32 << 10
	// countedBytes is how far a text is read only to count the places of words that have been found.
	countedBytes = 16 << 20
)

// locate looks quotations up in the text as it stands, and those that are not found there in its other views.
func (s source) locate(quotations []*quotation) error {
	delimiter, err := s.delimiter()
	if err != nil {
		return err
	}
	running, err := s.runningLines()
	if err != nil {
		return err
	}
	layouts := []view{{delimiter: delimiter}}
	if len(running) > 0 {
		layouts = append(layouts, view{running: running})
	}
	for _, changes := range []changes{accepted, rejected, asMarked} {
		sawChange := false
		for _, v := range layouts {
			v.changes, v.paged = changes, s.isPaged()
			if sawChange, err = s.search(v, quotations); err != nil {
				return err
			}
		}
		quotations = slices.DeleteFunc(slices.Clone(quotations), func(q *quotation) bool { return q.best != nil })
		if !sawChange || len(quotations) == 0 {
			break
		}
	}
	if delimiter != 0 && len(quotations) > 0 {
		_, err = s.search(view{delimiter: delimiter, cells: true}, quotations)
	}
	return err
}

// search reads the text once, and reports whether it has tracked changes.
func (s source) search(v view, quotations []*quotation) (sawChange bool, err error) {
	r := &searcher{plain: plain{view: v}, quotations: quotations}
	for _, q := range quotations {
		for _, spelling := range q.spellings {
			r.longest = max(r.longest, len(spelling.bytes))
		}
	}
	between := false // two sections' words
	err = s.eachLine(func(l line) bool {
		switch {
		case l.marker: // a sentence may run across it, and so may a word or a figure
			r.gap, between = min(r.gap, wrapped), true
		case v.running[l.number]:
		case between && len(bytes.TrimSpace(l.text)) == 0:
		default:
			between = false
			r.take(l)
		}
		settled := func(q *quotation) bool { return q.stands() && l.number > q.prefers.lastLine() }
		return l.offset < countedBytes || slices.ContainsFunc(quotations, func(q *quotation) bool { return !settled(q) })
	})
	r.match(0)
	return r.brackets.sawChange, err
}

// searcher holds a window of a text.
type searcher struct {
	plain
	quotations []*quotation
	longest    int
	skip       int // bytes at the start that were kept only as the margin of what follows
}

func (r *searcher) take(l line) {
	for text, offset := l.text, l.offset; len(text) > 0; {
		n := min(len(text), window)
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n++
		}
		r.add(text[:n], offset, l.number)
		text, offset = text[n:], offset+int64(n)
		if len(r.bytes) > window+r.longest {
			r.match(margin)
			r.keep(r.longest + 2*margin)
			r.skip = margin
		}
	}
}

// match offers the places that end at least reserve bytes before the end of what has been read.
func (r *searcher) match(reserve int) {
	for _, q := range r.quotations {
		for _, spelling := range q.spellings {
			for from := r.skip; ; from++ {
				i := bytes.Index(r.bytes[from:len(r.bytes)-reserve], spelling.bytes)
				if i < 0 {
					break
				}
				from += i
				r.consider(q, from, spelling)
			}
		}
	}
}

func (r *searcher) consider(q *quotation, i int, spelling *plain) {
	places := r.places[i : i+len(spelling.bytes)]
	first, last := places[0], places[len(places)-1]
	at := span{start: first.start, end: last.end, line: first.line, lastLine: last.line}
	if len(q.starts) == event.MaxPlaces && q.stands() && q.prefers.compare(at, *q.best) >= 0 {
		return
	}
	for j, place := range places {
		at.role = max(at.role, place.role)
		at.doubtful = at.doubtful || place.doubtful || j > 0 && place.afterBlot
	}
	if first.role == echo && last.role == echo || !r.holds(i, spelling) {
		return
	}
	if r.changes != accepted && at.role < hidden {
		return // it leaves out an insertion, or cuts a word or a figure that a change has made longer
	}
	q.offer(at)
}
