package sandbox

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja"
)

func (s *scope) installConsole() {
	console := s.vm.NewObject()
	method := func(act func(goja.FunctionCall), names ...string) {
		for _, name := range names {
			s.check(console.Set(name, func(call goja.FunctionCall) goja.Value {
				if s.cell.written <= maxOutput {
					act(call)
				}
				return goja.Undefined()
			}))
		}
	}
	method(func(call goja.FunctionCall) { s.print(s.format(call.Arguments)) },
		"log", "info", "debug", "warn", "error", "trace", "group", "groupCollapsed")
	method(func(call goja.FunctionCall) { s.print(s.show(call.Argument(0))) }, "dir", "table")
	method(func(goja.FunctionCall) {}, "groupEnd", "clear")
	method(func(call goja.FunctionCall) {
		if !call.Argument(0).ToBoolean() {
			s.print(strings.TrimSuffix("Assertion failed: "+s.format(call.Arguments[min(1, len(call.Arguments)):]), ": "))
		}
	}, "assert")

	counts, started := map[string]int{}, map[string]time.Time{}
	method(func(call goja.FunctionCall) {
		counts[label(call)]++
		s.print(fmt.Sprintf("%s: %d", label(call), counts[label(call)]))
	}, "count")
	method(func(call goja.FunctionCall) { delete(counts, label(call)) }, "countReset")
	method(func(call goja.FunctionCall) { started[label(call)] = time.Now() }, "time")
	method(func(call goja.FunctionCall) {
		if since, ok := started[label(call)]; ok {
			s.print(fmt.Sprintf("%s: %.3f ms", label(call), time.Since(since).Seconds()*1000))
		}
	}, "timeLog", "timeEnd")
	s.define("console", console)
}

func label(call goja.FunctionCall) string {
	if goja.IsUndefined(call.Argument(0)) {
		return "default"
	}
	return call.Argument(0).String()
}

var directivePattern = regexp.MustCompile(`%[sdifoOjc%]`)

// format joins the arguments of console.log, filling in %s and its like.
func (s *scope) format(arguments []goja.Value) string {
	var parts []string
	if len(arguments) > 1 && goja.IsString(arguments[0]) {
		template := arguments[0].String()
		arguments = arguments[1:]
		parts = append(parts, directivePattern.ReplaceAllStringFunc(template, func(directive string) string {
			if directive == "%%" {
				return "%"
			}
			if len(arguments) == 0 {
				return directive
			}
			value := arguments[0]
			arguments = arguments[1:]
			switch {
			case directive == "%c":
				return ""
			case goja.IsBigInt(value):
			case directive == "%i":
				value = s.vm.ToValue(math.Trunc(value.ToFloat()))
			case directive == "%d" || directive == "%f":
				value = value.ToNumber()
			}
			return s.show(value)
		}))
	}
	for _, value := range arguments {
		parts = append(parts, s.show(value))
	}
	return strings.Join(parts, " ")
}
