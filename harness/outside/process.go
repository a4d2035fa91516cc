package outside

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a program has to end by itself, and then after it is asked to.
const grace = 2 * time.Second

// inherited is all that a program gets of the server's environment, which holds the providers' keys.
var inherited = []string{"PATH", "HOME", "LANG", "TMPDIR", "TZ", "SYSTEMROOT", "PATHEXT", "TEMP", "USERPROFILE", "APPDATA"}

// process is a Program that runs. A nil one stands for none.
type process struct {
	command *exec.Cmd

	mu     sync.Mutex
	stderr []byte // its start
}

func newProcess(program Program) *process {
	p := &process{command: exec.Command(program.Command[0], program.Command[1:]...)}
	p.command.Env = []string{} // nil would mean everything
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			p.command.Env = append(p.command.Env, name+"="+value)
		}
	}
	for name, value := range program.Env {
		p.command.Env = append(p.command.Env, name+"="+value)
	}
	p.command.Stderr, p.command.WaitDelay = p, grace/4
	ownGroup(p.command)
	return p
}

func (p *process) Write(b []byte) (int, error) {
	const room = 64 << 10
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr = append(p.stderr, b[:min(len(b), room-len(p.stderr))]...)
	return len(b), nil
}

func (p *process) complaint() string {
	if p == nil {
		return ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.stderr)
}

// sweep ends what is left, such as the real server behind a launcher like npx.
func (p *process) sweep() {
	if p != nil && p.command.Process != nil {
		killGroup(p.command.Process)
	}
}

// watch ends the program if done is not called soon after ctx ends: nothing else interrupts a write to one that has stopped reading.
func (p *process) watch(ctx context.Context) (done func()) {
	returned := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-returned:
		case <-time.After(grace):
			p.sweep()
		}
	})
	return func() {
		stop()
		close(returned)
	}
}
