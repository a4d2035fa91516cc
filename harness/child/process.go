package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// The causes of a child's death. A crash quotes the child.
var (
	ErrMemory = errors.New("the child process ran out of memory")
	ErrStack  = errors.New("the child process overflowed its stack")
	ErrKilled = errors.New("the child process was killed")

	errCrashed = errors.New("the child process crashed")
)

// Child is one process. Its holder uses it from one goroutine at a time; Kill,
// Done and CPUTime are safe from any.
type Child struct {
	pool *Pool
	kind Kind

	pid     int
	link    *link
	greeted bool
	kill    chan struct{} // closed on leaving the pool
	done    chan struct{} // closed once the process is gone
	cause   error         // set before done is closed
	pipes   []*os.File

	// Guarded by the pool's lock.
	state   state
	charge  int64
	since   time.Time     // when it became idle
	reaper  *time.Timer   // ends its idleness
	granted chan struct{} // closed when its turn in the queue has come
}

// launch starts the process and returns without waiting for it to be ready.
func (c *Child) launch() error {
	if os.Getenv(variable) != "" {
		return errors.New("a child may not start children: register its kind in an init function")
	}
	program, err := executable()
	if err != nil {
		return err
	}
	stdin, toChild, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	fromChild, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, toChild.Close())
	}
	defer stdout.Close()
	c.link, c.pipes = newLink(fromChild, toChild), []*os.File{toChild, fromChild}

	marker := fmt.Sprintf("%s=%s:%d", variable, c.kind.Name, c.kind.Memory)
	started := make(chan error)
	go c.supervise(started, &exec.Cmd{
		Path:        program,
		Args:        []string{"werkbank-child", c.kind.Name},
		Env:         []string{marker, "GOMAXPROCS=2", "TMPDIR=" + os.TempDir(), "TMP=" + os.TempDir()},
		Stdin:       stdin,
		Stdout:      stdout,
		SysProcAttr: attributes(),
	})
	if err = <-started; err != nil {
		c.closePipes()
	}
	return err
}

func (c *Child) supervise(started chan<- error, command *exec.Cmd) {
	// Pdeathsig fires when the starting thread ends, so nobody else may end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var complaint lastWords
	command.Stderr = &complaint
	if err := command.Start(); err != nil {
		started <- err
		return
	}
	c.pid = command.Process.Pid
	started <- nil
	go func() {
		<-c.kill
		_ = command.Process.Kill() // it may be gone already
	}()
	err := command.Wait()
	select {
	case <-c.kill:
		c.cause = complaint.cause(err, true)
	default:
		c.cause = complaint.cause(err, command.ProcessState.ExitCode() < 0)
	}
	c.Kill()
	// What the child wrote before it died can still be read. If nobody does, the
	// pipe closes when it is collected.
	c.pipes[0].Close()
	c.finish()
}

func (c *Child) finish() {
	close(c.done)
	c.pool.living.Done()
}

func (c *Child) closePipes() {
	for _, pipe := range c.pipes {
		pipe.Close()
	}
}

// Send writes one message, whose body is the parts joined. If the child has
// died, the error is the cause.
func (c *Child) Send(tag byte, parts ...[]byte) error {
	err := c.link.send(tag, parts)
	if err == nil || errors.Is(err, ErrTooLarge) {
		return err
	}
	return c.death()
}

// Receive reads one message, whose body is the caller's to keep. After the last
// message of a child that has died, the error is the cause.
func (c *Child) Receive() (tag byte, body []byte, err error) {
	if !c.greeted {
		err = c.link.awaitGreeting()
		c.greeted = err == nil
	}
	if c.greeted {
		tag, body, err = c.link.receive()
	}
	if errors.Is(err, ErrTooLarge) {
		c.Kill()
		return 0, nil, err
	}
	if err != nil {
		c.closePipes()
		return 0, nil, c.death()
	}
	return tag, body, nil
}

// death is Err, except that a crash before the greeting is not one that the work has caused.
func (c *Child) death() error {
	err := c.Err()
	if !c.greeted && errors.Is(err, errCrashed) {
		return errors.New("starting a child process: " + err.Error())
	}
	return err
}

// Done is closed once the process is gone.
func (c *Child) Done() <-chan struct{} { return c.done }

// Err waits for Done and returns the cause of death.
func (c *Child) Err() error {
	<-c.done
	return c.cause
}

// CPUTime is the processor time that the child has used, where the system tells.
func (c *Child) CPUTime() (used time.Duration, known bool) { return cpuTime(c.pid) }

// lastWords keeps the end of a child's standard error, up to and including the
// start of the runtime's report of a crash, whose long traces it drops.
type lastWords struct {
	text     string
	complete bool
}

func (w *lastWords) Write(p []byte) (int, error) {
	if !w.complete {
		w.text, _, w.complete = strings.Cut(w.text+string(p), "\n\ngoroutine ")
		w.text = w.text[max(0, len(w.text)-16<<10):]
	}
	return len(p), nil
}

func (w *lastWords) cause(exit error, killed bool) error {
	// The collector does not check all of its own allocations, and then faults at address 0. In Go code that would be a panic.
	for _, sign := range []string{"out of memory", "cannot allocate memory", "pthread_create failed", "sigcode=1 addr=0x0\n"} {
		if strings.Contains(w.text+"\n", sign) {
			return ErrMemory
		}
	}
	switch {
	case strings.Contains(w.text, "stack overflow"):
		return ErrStack
	case killed:
		return ErrKilled
	case exit == nil:
		return fmt.Errorf("%w: it ended early", errCrashed)
	}
	words := strings.TrimSpace(w.text)
	return fmt.Errorf("%w (%w): %s", errCrashed, exit, strings.ToValidUTF8(words[max(0, len(words)-500):], ""))
}
