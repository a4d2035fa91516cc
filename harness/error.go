package harness

import "github.com/werkbank/werkbank/harness/fault"

// Error is a refusal whose message is safe to show: it says what happened and what to do next.
// Any other error may hold details of the host, and belongs in the server's log.
type Error = fault.Error

// ErrorCode sorts an Error for a program.
type ErrorCode = fault.Code

// The codes of an Error.
const (
	Invalid     = fault.Invalid     // the input is wrong
	NotFound    = fault.NotFound    // the input names something that is not there
	Forbidden   = fault.Forbidden   // the person may not do this
	Exhausted   = fault.Exhausted   // the person has to wait, or get a larger quota
	Conflict    = fault.Conflict    // the input does not fit the present state
	TooLarge    = fault.TooLarge    // a stated limit is passed
	NoSpace     = fault.NoSpace     // the disk is full
	Unavailable = fault.Unavailable // it may work later, or once something is set up
)

// Errorf formats an Error.
func Errorf(code ErrorCode, format string, args ...any) error {
	return fault.New(code, format, args...)
}
