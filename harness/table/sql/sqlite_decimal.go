package sql

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// addDecimals adds arithmetic and rounding that treat a float as the decimal number that it stands for.
func addDecimals(db *sqlite3.Conn) error {
	return errors.Join(
		db.CreateWindowFunction("sum", 1, pure, func() sqlite3.AggregateFunction { return new(sum) }),
		db.CreateWindowFunction("total", 1, pure, func() sqlite3.AggregateFunction { return new(total) }),
		db.CreateWindowFunction("avg", 1, pure, func() sqlite3.AggregateFunction { return new(average) }),
		db.CreateFunction("decimal_add", 2, pure, operation('+').call),
		db.CreateFunction("decimal_subtract", 2, pure, operation('-').call),
		db.CreateFunction("decimal_multiply", 2, pure, operation('*').call),
		db.CreateFunction("decimal_divide", 2, pure, operation('/').call),
		db.CreateFunction("decimal_remainder", 2, pure, operation('%').call),
		db.CreateFunction("decimal_whole", 1, pure, decimalWhole),
		db.CreateFunction("round", 1, pure, toPlaces(true)),
		db.CreateFunction("round", 2, pure, toPlaces(true)),
		db.CreateFunction("trunc", 2, pure, toPlaces(false)),
	)
}

// operation is the symbol of one of the operators of arithmetic.
type operation byte

func (o operation) call(ctx sqlite3.Context, args ...sqlite3.Value) {
	first, second := args[0].Type(), args[1].Type()
	if first == sqlite3.NULL || second == sqlite3.NULL || (o == '/' || o == '%') && args[1].Float() == 0 {
		return
	}
	result := o.onFloats(args[0].Float(), args[1].Float())
	if first == sqlite3.INTEGER && second == sqlite3.INTEGER && math.Abs(result) < 9.2e18 {
		if whole, ok := o.onIntegers(args[0].Int64(), args[1].Int64()); ok {
			ctx.ResultInt64(whole)
			return
		}
	}
	ctx.ResultFloat(result)
}

func (o operation) onIntegers(a, b int64) (int64, bool) {
	switch o {
	case '+':
		return a + b, true
	case '-':
		return a - b, true
	case '*':
		return a * b, true
	case '%':
		return a % b, true
	}
	return a / b, a%b == 0
}

func (o operation) onFloats(a, b float64) float64 {
	switch o {
	case '+':
		return snap(a+b, math.Abs(a)+math.Abs(b))
	case '-':
		return snap(a-b, math.Abs(a)+math.Abs(b))
	case '*':
		return snap(a*b, 2*math.Abs(a*b))
	case '%':
		times := math.Trunc(operation('/').onFloats(a, b))
		return operation('-').onFloats(a, operation('*').onFloats(times, b))
	}
	return snap(a/b, 2*math.Abs(a/b))
}

// snap returns the decimal of 15 digits that x would be but for the rounding errors of numbers as large as size, or else x.
func snap(x, size float64) float64 {
	if size < 1e-8 || size >= 1e15 || math.IsNaN(size) {
		return x
	}
	scale := math.Pow10(14 - int(math.Floor(math.Log10(size))))
	if near := math.Round(x*scale) / scale; math.Abs(near-x) <= size*0x1p-52 {
		return near + 0
	}
	return x
}

func decimalWhole(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Type() == sqlite3.FLOAT {
		ctx.ResultFloat(atPlaces(args[0].Float(), 0, true))
	} else {
		ctx.ResultValue(args[0])
	}
}

func toPlaces(nearest bool) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, args ...sqlite3.Value) {
		places := int64(0)
		if len(args) == 2 {
			places = args[1].Int64()
		}
		if args[0].Type() != sqlite3.NULL && args[len(args)-1].Type() != sqlite3.NULL {
			ctx.ResultFloat(atPlaces(args[0].Float(), int(max(-400, min(places, 400))), nearest))
		}
	}
}

// atPlaces rounds the decimal digits of x, half away from zero, or cuts them off.
func atPlaces(x float64, places int, nearest bool) float64 {
	if math.IsInf(x, 0) {
		return x
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(snap(x, 2*math.Abs(x))), 'e', -1, 64), "e")
	digits := strings.Replace(mantissa, ".", "", 1)
	power, _ := strconv.Atoi(exponent)
	keep := power + 1 + places
	if keep >= len(digits) {
		return x
	} else if keep < 0 {
		return 0
	}
	kept, _ := strconv.ParseInt("0"+digits[:keep], 10, 64)
	if nearest && digits[keep] >= '5' {
		kept++
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatInt(kept, 10)+"e"+strconv.Itoa(-places), 64)
	return math.Copysign(rounded, x) + 0
}

func round(x float64, format byte, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
	return x
}

// withoutNoise rounds a computed number to 15 digits, or sooner where a difference has left 0.10000000000002274.
func withoutNoise(x float64) float64 {
	if math.Abs(x) >= 1e15 {
		return x
	}
	written := strconv.FormatFloat(math.Abs(x), 'f', -1, 64)
	if significant := strings.TrimLeft(written, "0."); len(significant) > 15 {
		from := max(strings.IndexByte(written, '.')+1, len(written)-len(significant))
		for _, run := range []string{"00000000", "99999999"} {
			if at := strings.Index(written[from:], run); at >= 0 {
				return round(x, 'f', from+at-strings.IndexByte(written, '.'))
			}
		}
	}
	return round(x, 'e', 14)
}
