package sql

import (
	"errors"
	"math"

	"github.com/ncruces/go-sqlite3"
)

// sum drops the digits that its terms cannot vouch for, so that a ledger which balances adds up to 0, also in HAVING.
type sum struct {
	terms, floats     int
	whole             int64
	overflow          bool
	total, lost, size float64 // lost is what rounding took from total; size adds up the terms without their signs
}

func (s *sum) Step(_ sqlite3.Context, args ...sqlite3.Value)    { s.add(args[0], 1) }
func (s *sum) Inverse(_ sqlite3.Context, args ...sqlite3.Value) { s.add(args[0], -1) }

func (s *sum) add(term sqlite3.Value, sign int) {
	switch term.NumericType() {
	case sqlite3.NULL:
		return
	case sqlite3.INTEGER:
		n := term.Int64() * int64(sign)
		s.overflow = s.overflow || (s.whole+n > s.whole) != (n > 0)
		s.whole += n
	default:
		s.floats += sign
	}
	x := term.Float() * float64(sign)
	next := s.total + x
	if math.Abs(s.total) >= math.Abs(x) {
		s.lost += s.total - next + x
	} else {
		s.lost += x - next + s.total
	}
	s.terms, s.total, s.size = s.terms+sign, next, s.size+math.Abs(x)*float64(sign)
}

func (s *sum) Value(ctx sqlite3.Context) {
	switch {
	case s.terms == 0:
	case s.floats == 0 && s.overflow:
		ctx.ResultError(errors.New("integer overflow in sum(); total() adds approximately"))
	case s.floats == 0:
		ctx.ResultInt64(s.whole)
	default:
		ctx.ResultFloat(s.float())
	}
}

func (s *sum) float() float64 {
	if s.size > 0 && s.size < 1e15 {
		return round(s.total+s.lost, 'f', 14-int(math.Floor(math.Log10(s.size)))) + 0 // -0 + 0 is 0
	}
	return s.total
}

type total struct{ sum }

func (t *total) Value(ctx sqlite3.Context) { ctx.ResultFloat(t.float()) }

// average is equal to its terms where they are all the same, so that none of them is above it.
type average struct{ sum }

func (a *average) Value(ctx sqlite3.Context) {
	if a.terms > 0 {
		mean := snap(a.total+a.lost, a.size) / float64(a.terms)
		ctx.ResultFloat(snap(mean, 2*math.Abs(mean)))
	}
}
