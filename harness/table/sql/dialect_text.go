package sql

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
)

var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// number is v where a number is needed. SQLite would count text as 0, and a date as its year.
func number(v value) value {
	switch {
	case v.kind.isNumber(), v.kind == null, v.kind == duration:
		return v
	case v.kind.isTime():
		return refuse("%s is a date, not a number; write year(%[1]s), a - b for days, or a date as '2025-03-14'", v.written)
	case v.kind == clock:
		return refuse("%s is a time of day, not a number; write hour(%[1]s), %[1]s + interval '30 minutes', "+
			"or extract(epoch FROM b - a) / 3600 for the hours between two.%s", v.written, strings.TrimSuffix(reason(v), "."))
	case strings.Contains(reason(v), "types={"): // that argument reads what try_cast would turn into NULL
		return refuse("%s, so it cannot be computed with or compared with a number.%s", describeText(v), strings.TrimSuffix(reason(v), "."))
	case v.kind == textual && v.origin != nil:
		return refuse("%s, so it cannot be computed with or compared with a number.%s Write try_cast(%s AS real), "+
			"which is NULL for all but plain numbers, after replace() for what should count", describeText(v), reason(v), v.written)
	case v.kind == digits:
		v.kind = integer
		return v.with("CAST(%s AS INTEGER)", v)
	}
	checked := checkedNumber(v)
	checked.kind = unknown
	if v.kind == mixed {
		checked.kind = decimal
	}
	return checked
}

// checkedNumber fails at the first value that is no number, so that a query which leaves those out runs.
func checkedNumber(v value) value {
	subject := v.written
	if v.origin != nil {
		subject = fmt.Sprintf("column %q", v.origin.Name)
	}
	advice := fmt.Sprintf("%s Write try_cast(%s AS real), which is NULL for all but plain numbers, after replace() for what should count",
		reason(v), v.written)
	checked := v.with("as_number(%s, %s, %s)", v, quote(subject), quote(advice))
	checked.origin = nil
	return checked
}

// reason repeats what was noted when the column was typed.
func reason(v value) string {
	if v.origin == nil || v.kind != textual && v.kind != clock || len(v.origin.Notes) == 0 {
		return ""
	}
	return " " + strings.Join(v.origin.Notes, " ")
}

// describeText names a column of text and its first value that is no number.
func describeText(v value) string {
	if v.origin == nil {
		return v.written + " is text"
	}
	odd := ""
	for s := range v.origin.texts() {
		if !plainNumber.MatchString(s) {
			odd = s
			break
		}
		if odd == "" {
			odd = s
		}
	}
	return fmt.Sprintf("column %q is text (it holds %q)", v.origin.Name, text.Head(odd, 80))
}

// sample is enough of a column's values to tell what sort of text it holds.
func (o *origin) sample() (texts []string) {
	for s := range o.texts() {
		texts = append(texts, s)
		if len(texts) == 200 {
			break
		}
	}
	return texts
}

// refuseTextFigures refuses to rank a column of figures that had to stay text, in which 9 is more than 10.
// Codes of one length, such as 007 and 012, sort rightly.
func refuseTextFigures(v value) {
	if v.kind != textual || v.origin == nil || v.hasCollation() || v.isOutline() {
		return
	}
	sample := v.origin.sample()
	figures, forms := 0, map[string]bool{}
	for _, s := range sample {
		if n, ok := shape.ParseNumber(s); ok {
			figures++
			forms[fmt.Sprint(len(s), n.Unit)] = true
		}
	}
	if 2*figures > len(sample) && len(forms) > 1 {
		refuse("%s, in which 9 is more than 10.%s Write try_cast(%s AS real) to rank numbers, or cast(%[3]s AS text) to rank text",
			describeText(v), reason(v), v.written)
	}
}

func (o *origin) holds(match func(string) bool) bool {
	if o == nil {
		return false
	}
	for s := range o.texts() {
		if match(s) {
			return true
		}
	}
	return false
}

var (
	outlineNumber = regexp.MustCompile(`^\d{1,3}(\.[1-9]?\d)*\.?( ?\(?[a-z]+\)?)*$`)
	thirdLevel    = regexp.MustCompile(`\.\d+\.\d`)
)

// isOutline reports whether v is a column that numbers clauses or versions, in which 1.10 follows 1.9.
// A value such as 1.2.3 proves that. Otherwise the column's type has to, since 1.10 may be an amount.
func (v value) isOutline() bool {
	if v.kind != textual || v.origin == nil {
		return false
	}
	if v.origin.IsOutline() {
		return true
	}
	sample := v.origin.sample()
	numbered, deep := 0, false
	for _, s := range sample {
		if outlineNumber.MatchString(s) {
			numbered++
			deep = deep || thirdLevel.MatchString(s)
		}
	}
	return deep && 2*numbered > len(sample)
}
