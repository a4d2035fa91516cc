// Package fault owns the errors that are safe to show to a person or a model.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Code sorts an Error for a program. People and models read the message.
type Code string

// The codes of an Error.
const (
	Invalid     Code = "invalid"     // the input is wrong
	NotFound    Code = "not_found"   // the input names something that is not there
	Forbidden   Code = "forbidden"   // the person may not do this
	Exhausted   Code = "exhausted"   // the person has to wait, or get a larger quota
	Conflict    Code = "conflict"    // the input does not fit the present state
	TooLarge    Code = "too_large"   // a stated limit is passed
	NoSpace     Code = "no_space"    // the disk is full
	Unavailable Code = "unavailable" // it may work later, or once something is set up
)

// Error says what happened and what to do next.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// New formats an Error.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is, or wraps, an Error with the code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// Recover turns a panic into an error, which is no Error and so is never shown.
// Without it, work that provokes one would resume and crash the server at every start.
func Recover(do func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return do()
}
