package feed

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/web/i18n"
)

// maxDeeds keeps a tally to about a line.
const maxDeeds = 6

// A deed words any number of a tool's calls.
type deed struct {
	name string
	// count words so many objects, each counted once. Without it the calls are counted, and name is the words.
	count func(objects int) string
}

func repeated(words string) deed { return deed{name: words} }

// Tally says what many calls did, such as "Read 12 files and searched twice". The zero value is empty.
type Tally struct {
	deeds []deed // in the order of their first call
	calls map[string]int
	seen  map[sighting]bool
}

type sighting struct{ deed, object string }

// Add counts a call that succeeded.
func (t *Tally) Add(s Summary) {
	if t.calls == nil {
		t.calls, t.seen = map[string]int{}, map[sighting]bool{}
	}
	if s.deed.count != nil {
		if t.seen[sighting{s.deed.name, s.Object}] {
			return
		}
		t.seen[sighting{s.deed.name, s.Object}] = true
	}
	t.calls[s.deed.name]++
	if t.calls[s.deed.name] == 1 {
		t.deeds = append(t.deeds, s.deed)
	}
}

// Words is the tally as a line, or "" if it is empty.
func (t *Tally) Words(ctx context.Context) string {
	var phrases []string
	for _, d := range t.deeds {
		phrases = append(phrases, d.words(ctx, t.calls[d.name]))
	}
	if len(phrases) == 0 {
		return ""
	}
	if len(phrases) > maxDeeds {
		phrases = append(phrases[:maxDeeds-1], i18n.T(ctx, "more"))
	}
	last := len(phrases) - 1
	line := phrases[last]
	if last > 0 {
		line = i18n.T(ctx, "%s and %s", strings.Join(phrases[:last], ", "), line)
	}
	first, size := utf8.DecodeRuneInString(line)
	return string(unicode.ToUpper(first)) + line[size:]
}

func (d deed) words(ctx context.Context, n int) string {
	switch {
	case d.count != nil:
		return d.count(n)
	case n == 1:
		return d.name
	case n == 2:
		return i18n.T(ctx, "%s twice", d.name)
	}
	return i18n.T(ctx, "%s %d times", d.name, n)
}
