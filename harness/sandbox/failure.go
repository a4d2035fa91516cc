package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/werkbank/werkbank/harness/text"
)

const useTools = "There are no modules, network, files or processes here: " +
	"use the functions in `tools`, such as `await tools.read_file({file_path})`. `Object.keys(tools)` lists them."

var (
	framePattern  = regexp.MustCompile(`(?m)^\tat .*\bcell-(\d+):(\d+):\d+`)
	absentPattern = regexp.MustCompile(`^ReferenceError: (fetch|require|process|XMLHttpRequest|WebSocket|fs|Deno|Bun|` +
		`module|exports|__dirname|window|document) is not defined`)
	unawaitedPattern = regexp.MustCompile(`^TypeError: (Object has no member|.* is not iterable)`)
	modulesPattern   = regexp.MustCompile(`\b(import|export)\b`)
)

func cellName(number int) string { return "cell-" + strconv.Itoa(number) }

// describe words a thrown value, with its place in the code.
func (s *scope) describe(thrown goja.Value) string {
	object, ok := thrown.(*goja.Object)
	if !ok || !s.vm.InstanceOf(object, s.builtin["Error"]) {
		message := "Uncaught " + text.Clip(s.show(thrown), 16<<10)
		if last := s.cell.thrown; last.value != nil && last.value.SameAs(thrown) {
			message += s.locate(property(last.place, "stack"))
		}
		return message
	}
	// Whoever shows the outcome already calls it an error.
	message := strings.TrimPrefix(text.Clip(s.show(object), 16<<10), "Error: ")
	if unawaitedPattern.MatchString(message) {
		message += ". If the value comes from a tool or an async function, is an `await` missing?"
	}
	return message + s.locate(property(object, "stack"))
}

// throwHook is the global that noteThrow is called by. No cell can spell it.
const throwHook = "throw hook"

// throw is the latest value thrown, and an Error made at the same place.
type throw struct {
	value goja.Value
	place *goja.Object
}

func (s *scope) noteThrow(call goja.FunctionCall) goja.Value {
	s.cell.thrown = throw{call.Argument(0), s.newError("Error", "")}
	return call.Argument(0)
}

func (s *scope) describeSyntax(err *syntaxError) string {
	text := "SyntaxError: " + err.message
	if err.line == 0 {
		return text
	}
	// An error on the wrapper's last line is about something left open.
	code := s.sources[len(s.sources)-1]
	if err.line > strings.Count(code, "\n")+1 {
		text = "SyntaxError: Unexpected end of input: brackets or quotes are not balanced"
	}
	number, line := lineOf(code, err.line)
	if strings.Contains(err.message, "reserved word") && modulesPattern.MatchString(line) {
		text = "SyntaxError: import and export are not available. " + useTools
	}
	switch {
	case strings.Contains(err.message, "Invalid flags"):
		text += ". The flags d and v are missing: use m.index for a match's place, and the flag u"
	case strings.Contains(err.message, "Async generators"):
		text += ". Let an async function return an array"
	}
	return fmt.Sprintf("%s\n  at line %d: %s", text, number, line)
}

// locate quotes the innermost lines of a stack trace that lie in cells.
func (s *scope) locate(stack string) string {
	var places []string
	for _, frame := range framePattern.FindAllStringSubmatch(stack, 100) {
		cell, _ := strconv.Atoi(frame[1])
		number, _ := strconv.Atoi(frame[2])
		if cell < 1 || cell > len(s.sources) || number > strings.Count(s.sources[cell-1], "\n")+1 {
			continue // the wrapper's own frame
		}
		number, line := lineOf(s.sources[cell-1], number)
		where := ""
		if cell != len(s.sources) {
			where = " of an earlier cell"
		}
		if place := fmt.Sprintf("\n  at line %d%s: %s", number, where, line); len(places) < 4 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, "")
}

// lineOf gives the line of that number, or the last if there are fewer.
func lineOf(code string, wanted int) (number int, line string) {
	for line = range strings.Lines(code) {
		number++
		if number == wanted {
			break
		}
	}
	return number, text.Clip(strings.TrimSpace(line), 300)
}

// rejections are the rejected promises that nothing handles yet, in order.
type rejections struct {
	order map[*goja.Promise]int
	count int
}

func (r *rejections) track(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionHandle {
		delete(r.order, promise)
		return
	}
	if r.order == nil {
		r.order = map[*goja.Promise]int{}
	}
	r.count++
	r.order[promise] = r.count
}

// withUnhandled joins the failures and the first few unhandled rejections.
func (s *scope) withUnhandled(failures []string) string {
	const shown = 3
	order := s.cell.rejected.order
	delete(order, s.cell.promise)
	promises := slices.SortedFunc(maps.Keys(order), func(a, b *goja.Promise) int { return cmp.Compare(order[a], order[b]) })
	for _, promise := range promises[:min(shown, len(promises))] {
		failures = append(failures, "Unhandled rejection: "+s.describe(promise.Result()))
	}
	if len(promises) > shown {
		failures = append(failures, fmt.Sprintf("… and %d more unhandled rejections", len(promises)-shown))
	}
	return strings.Join(failures, "\n")
}
