package sql

import (
	"fmt"
	"regexp"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// kind is what an expression yields, as far as that is known before it runs.
type kind int

const (
	unknown kind = iota
	null
	boolean
	integer
	decimal
	mixed  // numbers, and some text
	digits // a number as text, such as strftime('%m', day)
	textual
	clock
	date
	timestamp
	duration // in days: a difference of times, or an interval
)

var kinds = map[shape.Type]kind{
	shape.Text: textual, shape.Integer: integer, shape.Number: decimal, shape.Boolean: boolean,
	shape.Date: date, shape.DateTime: timestamp, shape.Mixed: mixed,
}

func (k kind) isWhole() bool  { return k == boolean || k == integer }
func (k kind) isNumber() bool { return k.isWhole() || k == decimal }
func (k kind) isTime() bool   { return k == date || k == timestamp }

// field is what is known of a column or an expression.
type field struct {
	name    string
	kind    kind
	origin  *origin
	ordinal bool // it numbers something, as a month or a rank does
	total   bool // it is a sum or a count
}

// value is a translated expression.
type value struct {
	field
	sql      string
	written  string // as the statement has it, for messages
	literal  *expr
	constant bool // it is a literal or is made of literals alone
}

func typed(k kind, format string, args ...any) value {
	return value{field: field{kind: k}, sql: fmt.Sprintf(format, args...)}
}

// String lets a value stand in a format for its SQL.
func (v value) String() string { return v.sql }

// with keeps what is known of v for other SQL.
func (v value) with(format string, args ...any) value {
	v.sql, v.literal = fmt.Sprintf(format, args...), nil
	return v
}

func (v value) isString() bool { return v.literal != nil && v.literal.Op == opString }

var collateWord = regexp.MustCompile(`(?i)\bcollate\b`)

// hasCollation reports whether the statement itself says how v sorts.
func (v value) hasCollation() bool { return collateWord.MatchString(v.written) }

// either describes a value that may be a or b, as in a CASE or a UNION.
func either(a, b field) field {
	if a.kind > b.kind {
		a, b = b, a
	}
	switch {
	case a.kind == null:
		return b
	case a.kind == unknown:
		return field{}
	case a.kind == b.kind, a.kind.isNumber() && b.kind <= mixed, a.kind.isTime() && b.kind.isTime():
		b.ordinal, b.total = a.ordinal && b.ordinal, a.total || b.total
		if b.origin == nil {
			b.origin = a.origin
		}
		return b
	case a.kind <= mixed && b.kind <= textual:
		return field{kind: mixed, origin: b.origin}
	case a.kind == textual && a.origin == nil && (b.kind.isTime() || b.kind == clock): // coalesce(paid, 'open')
		return field{kind: b.kind}
	}
	return field{}
}

func eitherOf(values []value) field {
	result := field{kind: null}
	for _, v := range values {
		result = either(result, v.field)
	}
	return result
}

// use is what the surrounding expression tells about the one within.
type use struct {
	fraction bool   // it is rounded or averaged, so a division keeps its fraction
	whole    bool   // only a whole number will do
	factor   string // it is multiplied by this
	plusOne  bool   // 1 is added to it
	probe    bool   // it is only tested for NULL
	duration bool   // it may be a duration
}
