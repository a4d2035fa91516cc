package sandbox

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/werkbank/werkbank/harness/child"
)

const maxCallDepth = 10_000

// scope is the one JavaScript runtime of a child.
type scope struct {
	parent  *child.Parent
	vm      *goja.Runtime
	tools   *goja.Object
	sources []string // of every cell, because an error may arise in an earlier one
	cell    *cell
	timerID int64
	host    *goja.Object
	loaded  map[string]*goja.Object

	// Kept from the start, because a cell may declare the same names.
	builtin   map[string]*goja.Object
	stringify goja.Callable
}

// cell is the state of the cell that is running.
type cell struct {
	beginMessage
	meter    *meter
	promise  *goja.Promise
	made     int
	pending  map[int]pendingCall
	held     int64 // bytes of the pending calls' arguments
	timers   timers
	rejected rejections
	written  int
	stopped  error
	thrown   throw
}

// limitError ends a cell in a way that its code cannot catch.
type limitError string

func (e limitError) Error() string { return string(e) }

func serve(parent *child.Parent) error {
	time.Local = time.UTC
	s, err := newScope(parent)
	for err == nil {
		var tag byte
		var body []byte
		if tag, body, err = parent.Receive(); err == nil {
			err = s.answer(tag, body)
		}
	}
	return err
}

func newScope(parent *child.Parent) (*scope, error) {
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(maxCallDepth)
	s := &scope{parent: parent, vm: vm, tools: vm.NewObject(), builtin: map[string]*goja.Object{}, loaded: map[string]*goja.Object{}}
	for _, name := range []string{"Error", "RangeError", "SyntaxError"} {
		s.builtin[name] = vm.Get(name).ToObject(vm)
	}
	vm.SetPromiseRejectionTracker(func(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
		s.cell.rejected.track(promise, operation)
	})
	return s, s.enter(s.installGlobals)
}

// answer takes one turn.
func (s *scope) answer(tag byte, body []byte) error {
	var act func()
	switch tag {
	case tagBegin:
		header, code, _ := bytes.Cut(body, []byte{'\n'})
		if err := s.begin(header); err != nil {
			return err
		}
		act = func() { s.start(string(code)) }
	case tagValue, tagFailure:
		act = func() { s.deliver(int(binary.BigEndian.Uint32(body)), body[4:], tag == tagFailure) }
	case tagTimer:
		act = func() {}
	default:
		return fmt.Errorf("unexpected message %q", tag)
	}
	s.cell.meter.Start()
	pause, err := s.turn(act)
	s.cell.meter.Stop()
	if err != nil {
		s.vm.ClearInterrupt()
		pause = pauseMessage{Over: true, Error: s.explain(err)}
	}
	if pause.Over {
		s.cell = &cell{} // lets go of its value and its callbacks
	}
	message, err := json.Marshal(pause)
	if err != nil {
		return err
	}
	return s.parent.Send(tagPause, message)
}

func (s *scope) begin(header []byte) error {
	c := &cell{pending: map[int]pendingCall{}}
	if err := json.Unmarshal(header, &c.beginMessage); err != nil {
		return err
	}
	c.meter = newMeter(c.CPU, s.parent.CPUTime, func() { s.vm.Interrupt(limitError(cpuLimit(c.CPU))) })
	// goja takes a timeout for "no match", which would be a wrong answer. So it
	// lies far past the point where the parent kills this process.
	regexp2.DefaultMatchTimeout = 100 * (c.CPU + time.Second)
	s.vm.ClearInterrupt()
	s.cell = c
	return nil
}

func (s *scope) start(code string) {
	s.offerTools()
	s.sources = append(s.sources, code)
	program, err := compile(cellName(len(s.sources)), code)
	if err != nil {
		s.stop(err)
		return
	}
	s.cell.promise = s.must(s.vm.RunProgram(program)).Export().(*goja.Promise)
}

// turn acts on the parent's message, runs the timers that are due, and decides
// whether the cell is over.
func (s *scope) turn(act func()) (pause pauseMessage, err error) {
	c := s.cell
	if err := s.enter(act); err != nil {
		return pause, err
	}
	for now := time.Now(); c.timers.due(now); {
		if err := s.enter(s.fireTimer); err != nil {
			return pause, err
		}
	}
	pause.Timer = c.timers.next()
	if len(c.pending) > 0 {
		return pause, nil
	}
	settled := c.promise.State() != goja.PromiseStatePending
	if pause.Timer > 0 && c.timers.mayWait(pause.Timer, settled, c.CPU) {
		return pause, nil
	}
	var failure string
	err = s.enter(func() { failure = s.conclude() })
	return pauseMessage{Over: true, Error: failure}, err
}

// conclude shows the cell's value and returns what went wrong, if anything.
func (s *scope) conclude() string {
	c := s.cell
	timersLeft := c.timers.next() > 0
	var failures []string
	switch state := c.promise.State(); {
	case state == goja.PromiseStateRejected:
		failures = append(failures, s.describe(c.promise.Result()))
	case state == goja.PromiseStatePending && timersLeft:
		failures = append(failures, fmt.Sprintf("The cell hit the limit of %v of waiting for timers, or would have. "+
			"Wait less, or go on in another cell.", timerLimit(false, c.CPU)))
	case state == goja.PromiseStatePending:
		failures = append(failures, "The cell awaits a promise that can never settle: no call or timer is outstanding. "+
			"Make sure that every path calls resolve or reject.")
	case !goja.IsUndefined(c.promise.Result()):
		s.print(s.show(c.promise.Result()))
	}
	if timersLeft && c.promise.State() != goja.PromiseStatePending {
		s.print(fmt.Sprintf("[Timers that were still set have been cancelled: they may run for %v after the cell's last statement. "+
			"Await them or clear them.]", timerLimit(true, c.CPU)))
	}
	return s.withUnhandled(failures)
}

// enter runs Go code as a call from the top of the JavaScript stack: exceptions
// and interrupts become its error, and promise jobs run before it returns.
func (s *scope) enter(act func()) error {
	call, _ := goja.AssertFunction(s.vm.ToValue(func(goja.FunctionCall) goja.Value {
		act()
		return goja.Undefined()
	}))
	if _, err := call(goja.Undefined()); err != nil {
		return err
	}
	if s.cell != nil {
		return s.cell.stopped
	}
	return nil
}

// stop ends the cell at the next instruction.
func (s *scope) stop(reason error) {
	s.cell.stopped = reason
	s.vm.Interrupt(reason)
}

// must passes an exception or an interrupt on to the JavaScript that called us.
func (s *scope) must(value goja.Value, err error) goja.Value {
	s.check(err)
	return value
}

func (s *scope) check(err error) {
	if err != nil {
		panic(err)
	}
}

func (s *scope) newError(class, message string) *goja.Object {
	value, err := s.vm.New(s.builtin[class], s.vm.ToValue(message))
	s.check(err)
	return value
}

// explain words an error that ended a turn.
func (s *scope) explain(err error) string {
	if syntax, ok := errors.AsType[*syntaxError](err); ok {
		return s.describeSyntax(syntax)
	}
	if limit, ok := errors.AsType[limitError](err); ok {
		text := string(limit) + " The variables are kept."
		if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
			text += s.locate(interrupt.String())
		}
		return text
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return fmt.Sprintf("RangeError: the cell hit the stack limit of %d nested calls. Look for endless recursion, or use a loop.",
			maxCallDepth) + s.locate(overflow.String())
	}
	// Describing a thrown value can run the cell's code, so it is metered too.
	text := "The cell threw a value that cannot be shown."
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		s.cell.meter.Start()
		defer s.cell.meter.Stop()
		_ = s.enter(func() { text = s.describe(thrown.Value()) }) // the text above stands
	}
	return text
}
