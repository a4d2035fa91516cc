package sandbox

import (
	"math"

	"github.com/dop251/goja"
)

// Go's Pow and Log10 miss the last digits, so that 8 ** (1/3) is below 2 and Math.log10(1e15) below 15.
// Here they are worked out with twice the precision, and rounded once.

// powerHook is the global that a cell's ** calls. No cell can spell it.
const powerHook = "power hook"

func (s *scope) installPowers() {
	operator, _ := goja.AssertFunction(s.must(s.vm.RunString("(x, y) => x ** y")))
	s.define(powerHook, s.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		x, y := call.Argument(0), call.Argument(1)
		if goja.IsBigInt(x) || goja.IsBigInt(y) {
			return s.must(operator(goja.Undefined(), x, y))
		}
		return s.vm.ToValue(power(x.ToFloat(), y.ToFloat()))
	}))
	builtin := s.vm.Get("Math").ToObject(s.vm)
	s.check(builtin.Set("pow", func(call goja.FunctionCall) goja.Value {
		return s.vm.ToValue(power(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
	}))
	for name, factor := range map[string]wide{"log10": log10OfE, "log2": log2OfE} {
		s.check(builtin.Set(name, func(call goja.FunctionCall) goja.Value {
			x := call.Argument(0).ToFloat()
			if !isOrdinary(x) || x < 0 {
				return s.vm.ToValue(math.Log2(x))
			}
			return s.vm.ToValue(wideLog(x).times(factor).high)
		}))
	}
}

func power(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch {
	case math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0): // Go gives 1 for some of these
		return math.NaN()
	case y == 2 || y == 0.5 || !isOrdinary(x) || !isOrdinary(y) || !isOrdinary(rough):
		return rough
	}
	return math.Copysign(wideExp(wideLog(math.Abs(x)).times(wide{high: y})).high, rough)
}

func isOrdinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }

// wide is the number high + low, where low is what rounding it to high leaves over.
type wide struct{ high, low float64 }

var (
	ln2      = wide{math.Ln2, 2.3190468138462996e-17}
	log2OfE  = wide{math.Log2E, 2.0355273740931033e-17}
	log10OfE = wide{math.Log10E, 1.098319650216765e-17}
)

func exactSum(a, b float64) wide {
	sum := a + b
	ofB := sum - a
	return wide{sum, (a - (sum - ofB)) + (b - ofB)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high) // the conversion keeps the compiler from fusing it with a sum
	return exactSum(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func (a wide) over(b float64) wide {
	quotient := a.high / b
	return exactSum(quotient, (math.FMA(-quotient, b, a.high)+a.low)/b)
}

// wideExp takes out the powers of two, and sums the series for what is left.
func wideExp(x wide) wide {
	const terms = 18
	twos := math.Round(x.high / math.Ln2)
	rest := x.plus(ln2.times(wide{high: -twos}))
	sum := wide{high: 1}
	for n := float64(terms); n > 0; n-- {
		sum = sum.times(rest).over(n).plus(wide{high: 1})
	}
	return wide{math.Ldexp(sum.high, int(twos)), math.Ldexp(sum.low, int(twos))}
}

// wideLog improves Go's logarithm by one step of Newton's method.
func wideLog(x float64) wide {
	if x == 1 {
		return wide{}
	}
	fraction, twos := math.Frexp(x)
	guess := math.Log(fraction)
	miss := wideExp(wide{high: -guess}).times(wide{high: fraction}).plus(wide{high: -1})
	return miss.plus(wide{high: guess}).plus(ln2.times(wide{high: float64(twos)}))
}
