package sql

import "regexp"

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
	seen, numbered, deep := 0, 0, false
	for s := range v.origin.texts() {
		if outlineNumber.MatchString(s) {
			numbered++
			deep = deep || thirdLevel.MatchString(s)
		}
		seen++
		if seen == sampleSize {
			break
		}
	}
	return deep && 2*numbered > seen
}
