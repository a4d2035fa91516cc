package viewer

import (
	"context"
	"sort"
	"strconv"
	"strings"

	"github.com/a-h/templ"
)

// line is the one that the query asks for, such as a search's hit, or 0.
func (v *view) line() int {
	n, _ := strconv.Atoi(v.query.Get(byLine))
	return n
}

// atLine shows the text with that line marked, beginning with the part that has it.
func (v *view) atLine(ctx context.Context) (templ.Component, error) {
	if !v.query.Has(byPart) {
		parts := min(int(3*textOf(v.file, v.reading).Size/partSize)+1, maxPart) // decoding can make three bytes of one
		v.query.Set(byPart, strconv.Itoa(1+sort.Search(parts, func(i int) bool {
			s, err := v.stretch(ctx, i+1)
			return err != nil || !s.more || s.line+strings.Count(s.text, "\n") > v.line()
		})))
	}
	s, err := v.stretch(ctx, v.part())
	lines, at := strings.SplitAfter(s.text, "\n"), v.line()-s.line
	if at < 0 || at >= len(lines) {
		return v.paged(s, "excerpt", v.marked(ctx, s.text, s.line)), err
	}
	before, after := strings.Join(lines[:at], ""), strings.Join(lines[at+1:], "")
	return v.paged(s, "excerpt", v.highlighted(ctx, before, lines[at], after, v.line())), err
}
