package sandbox

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"
	"unsafe"

	"github.com/werkbank/werkbank/harness/child"
)

// kindName is the name that JavaScript children are registered under.
const kindName = "javascript"

func init() { child.Register(kindName, serve) }

// maxOutput bounds a cell's output, in bytes.
const maxOutput = 8 << 20

// The child answers each message of the parent with any number of tagOutput and
// tagCall, and then one tagPause. A cell's calls are numbered from zero.
const (
	tagBegin   = 'b' // a beginMessage as JSON, a newline, the code
	tagValue   = 'v' // callNumber, JSON
	tagFailure = 'f' // callNumber, a message
	tagTimer   = 't' // the time that the pause asked for has passed

	tagOutput = 'o' // text
	tagCall   = 'c' // the tool's name, a NUL, JSON
	tagPause  = 'p' // a pauseMessage as JSON
)

// beginMessage holds a cell's tools and limits.
type beginMessage struct {
	Tools  []string
	Exact  []string // those of Tools whose long integers may be ids
	CPU    time.Duration
	Calls  int
	Memory int64
}

// pauseMessage says that the child computes nothing until the next message.
type pauseMessage struct {
	Timer time.Duration `json:",omitempty"` // when to send tagTimer; zero is never
	Over  bool          `json:",omitempty"`
	Error string        `json:",omitempty"`
}

// callNumber encodes the number of the call that a result belongs to.
func callNumber(number int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(number)) }

// splitCall reads a tagCall message, which must not be changed afterwards.
func splitCall(message []byte) (name, arguments string) {
	name, arguments, _ = strings.Cut(asString(message), "\x00")
	return strings.Clone(name), arguments
}

// cpuLimit is the message for a cell that computed for too long.
func cpuLimit(limit time.Duration) string {
	return fmt.Sprintf("The cell hit the CPU limit of %v of its own computing. "+
		"Look for an endless loop or a regular expression that backtracks, or split the work over several cells. "+
		"Loops over single characters are slow here: use split or matchAll, or a tool for tables.", limit)
}

// asString and asBytes spare a copy of what may be a large file's text. The
// bytes must never be written again.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
func asBytes(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }
