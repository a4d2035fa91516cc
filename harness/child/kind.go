// Package child runs untrusted work in capped child processes of this binary.
// It owns their start, their memory caps, the pipes to them, the cause of their
// death, and one memory budget for all of them together. It knows nothing of
// the work itself. Most work is a Func: one request, with streams, and one result.
// Work that is a dialogue registers a Kind, and uses Send and Receive.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// variable marks a process as a child. Its value is "KIND:MEMORY".
const variable = "WERKBANK_PRIVATE_CHILD"

// Kind says which child to start. Children of equal Kinds are interchangeable
// until they are given work.
type Kind struct {
	Name   string        // as registered
	Memory int64         // the cap, in bytes
	Idle   time.Duration // how long an idle child is kept; zero means a minute
}

// Register makes serve the main function of children of that name. Call it from
// an init function: in such a child it never returns, so neither the program's
// main function nor the init functions after it run. The child exits when serve
// returns.
func Register(name string, serve func(*Parent) error) {
	kind, size, _ := strings.Cut(os.Getenv(variable), ":")
	if kind != name {
		return
	}
	// Initialisation is locked to the main thread, which makes switching slow.
	go func() {
		if err := takeOver(size, serve); err != nil && !errors.Is(err, io.EOF) {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}()
	select {}
}

func takeOver(size string, serve func(*Parent) error) error {
	memory, err := strconv.ParseInt(size, 10, 64)
	if err != nil {
		return fmt.Errorf("reading the memory cap: %w", err)
	}
	parent := &Parent{link: newLink(os.Stdin, os.Stdout)}
	os.Stdout = os.Stderr // a stray print must not break a message
	if parent.watchdog, err = capMemory(memory); err != nil {
		return fmt.Errorf("capping memory: %w", err)
	}
	if err := parent.link.greet(); err != nil {
		return err
	}
	return serve(parent)
}

// Parent is a child's end of the pipes. Use it from one goroutine, and compute
// only between calls of Receive: the watchdog sleeps during them.
type Parent struct {
	link     *link
	watchdog *watchdog
}

// Send writes one message, whose body is the parts joined.
func (p *Parent) Send(tag byte, parts ...[]byte) error { return p.link.send(tag, parts) }

// Receive reads one message. The body is the caller's to keep. It returns
// io.EOF when the parent has gone.
func (p *Parent) Receive() (tag byte, body []byte, err error) {
	p.watchdog.pause()
	defer p.watchdog.resume()
	return p.link.receive()
}

// CPUTime is the processor time that this process has used, where the system tells.
func (p *Parent) CPUTime() (used time.Duration, known bool) { return cpuTime(0) }
