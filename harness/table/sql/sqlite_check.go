package sql

import (
	"errors"
	"fmt"
	"math"

	"github.com/ncruces/go-sqlite3"

	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
)

// addChecks adds the functions with which a translated statement refuses what only the values show to be wrong.
func addChecks(db *sqlite3.Conn) error {
	return errors.Join(
		db.CreateFunction("as_number", 3, pure, asNumber),
		db.CreateFunction("try_number", 1, pure, tryNumber),
		db.CreateFunction("as_clock", 2, pure, asClock),
		db.CreateFunction("try_clock", 1, pure, tryClock),
		db.CreateFunction("as_moment", 3, pure, asMoment),
		db.CreateFunction("as_modifier", 2, pure, asModifier),
		db.CreateFunction("divide_evenly", 3, pure, divideEvenly),
		db.CreateFunction("refuse_if", 2, pure, refuseIf),
		db.CreateWindowFunction("varies", 1, pure, func() sqlite3.AggregateFunction { return new(varies) }),
	)
}

// isBlank covers what replace or substr leave of a value that had no figure.
func isBlank(v sqlite3.Value) bool {
	return v.Type() == sqlite3.NULL || v.Type() == sqlite3.TEXT && len(v.RawText()) == 0
}

// asNumber takes a value, what to call it, and advice.
func asNumber(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].NumericType() == sqlite3.TEXT && !isBlank(args[0]) {
		ctx.ResultError(fmt.Errorf("%s holds %q, which is no number.%s", args[1].Text(), text.Head(args[0].Text(), 80), args[2].Text()))
		return
	}
	tryNumber(ctx, args...)
}

func tryNumber(ctx sqlite3.Context, args ...sqlite3.Value) {
	switch args[0].NumericType() {
	case sqlite3.INTEGER:
		ctx.ResultInt64(args[0].Int64())
	case sqlite3.FLOAT:
		ctx.ResultFloat(args[0].Float())
	}
}

// asClock takes a time of day and what to call it, and gives the seconds since midnight.
func asClock(ctx sqlite3.Context, args ...sqlite3.Value) {
	if _, ok := shape.ParseClock(args[0].Text()); !ok && !isBlank(args[0]) {
		ctx.ResultError(fmt.Errorf("%s holds %q, which is no time of day such as '09:30'. "+
			"Skip such rows with WHERE time(%[1]s) IS NOT NULL", args[1].Text(), text.Head(args[0].Text(), 80)))
		return
	}
	tryClock(ctx, args...)
}

func tryClock(ctx sqlite3.Context, args ...sqlite3.Value) {
	if c, ok := shape.ParseClock(args[0].Text()); ok {
		ctx.ResultFloat(math.Round(c.Value*3600*1000) / 1000)
	}
}

// asMoment takes a value, its Julian day, and what to call it. SQLite reads any number as a Julian day, so 2025 is in 4708 BC.
func asMoment(ctx sqlite3.Context, args ...sqlite3.Value) {
	const yearOne = 1721425
	switch {
	case isBlank(args[0]):
	case args[1].Float() < yearOne:
		ctx.ResultError(fmt.Errorf("%s holds %q, which is no date such as '2025-03-14'. Skip such rows with WHERE date(x) IS NOT NULL; "+
			"write date(x || '-01') for a month, or date(x, 'unixepoch') for seconds", args[2].Text(), text.Head(args[0].Text(), 80)))
	default:
		ctx.ResultValue(args[0])
	}
}

// asModifier takes a computed modifier of a date, and what it made of some date.
func asModifier(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Type() != sqlite3.NULL && args[1].Type() == sqlite3.NULL {
		ctx.ResultError(fmt.Errorf("%q is no modifier of a date; write day + n * interval '1 day'", text.Head(args[0].Text(), 80)))
		return
	}
	ctx.ResultValue(args[0])
}

// divideEvenly takes two numbers, and the error for integers that leave a remainder.
func divideEvenly(ctx sqlite3.Context, args ...sqlite3.Value) {
	areWhole := args[0].Type() == sqlite3.INTEGER && args[1].Type() == sqlite3.INTEGER
	if areWhole && args[1].Int64() != 0 && args[0].Int64()%args[1].Int64() != 0 {
		ctx.ResultError(errors.New(args[2].Text()))
		return
	}
	operation('/').call(ctx, args...)
}

func refuseIf(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Bool() {
		ctx.ResultError(errors.New(args[1].Text()))
		return
	}
	ctx.ResultBool(true)
}

// varies tells whether a group has more than one value.
type varies struct {
	first         any
	seen, differs bool
}

func (v *varies) Step(_ sqlite3.Context, args ...sqlite3.Value) {
	var current any
	switch args[0].Type() {
	case sqlite3.NULL:
	case sqlite3.INTEGER, sqlite3.FLOAT:
		current = [2]any{args[0].Int64(), args[0].Float()}
	default:
		current = args[0].Text()
	}
	if !v.seen {
		v.first, v.seen = current, true
	}
	v.differs = v.differs || current != v.first
}

func (v *varies) Value(ctx sqlite3.Context) { ctx.ResultBool(v.differs) }
