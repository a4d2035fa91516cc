package sandbox

import (
	"errors"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/dop251/goja"
)

type timer struct {
	id        int64
	at        time.Time
	every     time.Duration // zero if it fires once
	callback  goja.Callable
	arguments []goja.Value
}

// timers belong to a cell and end with it.
type timers struct {
	queue            []*timer // soonest first
	awaited, dangled time.Duration
}

// timerLimit bounds the time that a cell waits for timers alone: a minute by
// default, and five seconds once its own promise has settled.
func timerLimit(settled bool, cpu time.Duration) time.Duration {
	if settled {
		return (cpu / 6).Round(time.Millisecond)
	}
	return 2 * cpu
}

func (t *timers) mayWait(wait time.Duration, settled bool, cpu time.Duration) bool {
	total := &t.awaited
	if settled {
		total = &t.dangled
	}
	*total += wait
	return *total <= timerLimit(settled, cpu)
}

func (t *timers) add(next *timer) {
	t.queue = slices.Insert(t.queue, sort.Search(len(t.queue), func(i int) bool { return t.queue[i].at.After(next.at) }), next)
}

func (t *timers) due(now time.Time) bool { return len(t.queue) > 0 && !t.queue[0].at.After(now) }

// next is the time until the first timer, or zero if there is none.
func (t *timers) next() time.Duration {
	if len(t.queue) == 0 {
		return 0
	}
	return max(1, time.Until(t.queue[0].at))
}

func (s *scope) installTimers() {
	for name, function := range map[string]func(goja.FunctionCall) goja.Value{
		"setTimeout":   func(call goja.FunctionCall) goja.Value { return s.setTimer(call, call.Argument(1).ToFloat(), 2, false) },
		"setInterval":  func(call goja.FunctionCall) goja.Value { return s.setTimer(call, call.Argument(1).ToFloat(), 2, true) },
		"setImmediate": func(call goja.FunctionCall) goja.Value { return s.setTimer(call, 0, 1, false) },
		"clearTimeout": s.clearTimer, "clearInterval": s.clearTimer, "clearImmediate": s.clearTimer,
	} {
		s.define(name, s.vm.ToValue(function))
	}
}

func (s *scope) setTimer(call goja.FunctionCall, milliseconds float64, firstArgument int, repeats bool) goja.Value {
	callback, ok := goja.AssertFunction(call.Argument(0))
	if !ok {
		panic(s.vm.NewTypeError("A timer's first argument must be a function"))
	}
	if math.IsNaN(milliseconds) {
		milliseconds = 0
	}
	delay := time.Duration(min(max(milliseconds, 1), math.MaxInt32) * float64(time.Millisecond))
	s.timerID++
	arguments := slices.Clone(call.Arguments[min(firstArgument, len(call.Arguments)):])
	next := &timer{id: s.timerID, at: time.Now().Add(delay), callback: callback, arguments: arguments}
	if repeats {
		next.every = delay
	}
	s.cell.timers.add(next)
	return s.vm.ToValue(next.id)
}

func (s *scope) clearTimer(call goja.FunctionCall) goja.Value {
	id := call.Argument(0).ToInteger()
	s.cell.timers.queue = slices.DeleteFunc(s.cell.timers.queue, func(t *timer) bool { return t.id == id })
	return goja.Undefined()
}

// fireTimer runs the first timer. What it throws is reported like an unhandled
// rejection, so that outstanding calls still finish.
func (s *scope) fireTimer() {
	t := &s.cell.timers
	first := t.queue[0]
	t.queue = t.queue[1:]
	if first.every > 0 {
		first.at = time.Now().Add(first.every)
		t.add(first)
	}
	_, err := first.callback(goja.Undefined(), first.arguments...)
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		_, _, reject := s.vm.NewPromise()
		err = reject(thrown.Value())
	}
	s.check(err)
}
