package sandbox

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/dop251/goja"
)

// A JavaScript number rounds an integer from 2^53 on, and a rounded id names another record.
// So such an integer travels between tools and code as a BigInt.

const firstUnsafe = 1 << 53

// decodeNumber reads a JSON number. Unless exact is set, digits that are merely a large float's stay a number.
func (s *scope) decodeNumber(text string, exact bool) goja.Value {
	number, _ := strconv.ParseFloat(text, 64) // too large is Infinity
	if math.Abs(number) < firstUnsafe || math.IsInf(number, 0) || !exact && strconv.FormatFloat(number, 'f', -1, 64) == text {
		return s.vm.ToValue(number)
	}
	if whole, ok := new(big.Int).SetString(text, 10); ok {
		return s.vm.ToValue(whole)
	}
	return s.vm.ToValue(number)
}

// refuseRounded throws if the arguments hold a number that would be sent as digits which it does not have.
func (s *scope) refuseRounded(arguments goja.Value) {
	const firstWithExponent = 1e21
	inspect := func(call goja.FunctionCall) goja.Value {
		value := call.Argument(1)
		if !goja.IsNumber(value) {
			return value
		}
		if size := math.Abs(value.ToFloat()); size >= firstUnsafe && size < firstWithExponent {
			panic(s.newError("RangeError", fmt.Sprintf("%s is too long for a number, and may have been rounded to %s. Nothing was sent. "+
				"Pass it as it came from the tool, without Number(), or write it with an n, as in 1234567890123456789n",
				strconv.Quote(call.Argument(0).String()), value)))
		}
		return value
	}
	s.must(s.stringify(goja.Undefined(), arguments, s.vm.ToValue(inspect)))
}
