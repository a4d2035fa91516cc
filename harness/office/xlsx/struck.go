package xlsx

import (
	"regexp"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/office"
)

// Strike says how much of a cell is struck out.
type Strike uint8

// The strikes of a Value.
const (
	Whole  Strike = iota + 1 // its text has no mark; Shown adds it
	InPart                   // its text has the marks
)

// strikeOut gives a value the strike of its runs, or else of its cell's font.
func strikeOut(v Value, runs []run, byFont bool) Value {
	if len(runs) == 0 {
		if byFont {
			v.Struck = Whole
		}
		return v
	}
	isStruck := func(r run) bool { return r.struck || byFont && !r.ownFont }
	var marked strings.Builder
	anyLive, anyStruck := false, false
	start, struck := 0, byFont
	endPart := func(end int) {
		part := v.Text[start:end]
		hasWords := strings.TrimSpace(part) != ""
		anyLive, anyStruck = anyLive || hasWords && !struck, anyStruck || hasWords && struck
		if struck {
			part = office.StruckOut(part)
		}
		marked.WriteString(part)
		start, struck = end, !struck
	}
	for _, r := range runs {
		if isStruck(r) != struck {
			endPart(r.start)
		}
	}
	endPart(len(v.Text))
	if anyStruck && anyLive {
		v.Text, v.Struck = marked.String(), InPart
	} else if anyStruck {
		v.Struck = Whole
	}
	return v
}

var struckPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[struck out: ((?:\\.|\[[^\[\]]*\]|[^\]])*)\]`)
})

// Parts splits a value into what stands and what is struck out, as in a price that was corrected. Either may be empty.
func (v Value) Parts() (live, struck Value) {
	switch v.Struck {
	case Whole:
		v.Struck = 0
		return Value{}, v
	case InPart:
		var parts []string
		for _, match := range struckPart().FindAllStringSubmatch(v.Text, -1) {
			parts = append(parts, match[1])
		}
		return Value{Text: strings.TrimSpace(struckPart().ReplaceAllString(v.Text, ""))}, Value{Text: strings.Join(parts, "; ")}
	}
	return v, Value{}
}
