package child

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"time"
)

// Program is another program for a child to run. On Linux each of its processes inherits the child's cap on memory.
// It ends, with all that it has started, when the child does, and so at the child's time limit.
type Program struct {
	Path      string
	Arguments []string
	Env       []string // as NAME=value, beside the few variables that every program gets

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Scratch is its working, home and temporary folder. Without one, it gets its own for the time that it runs.
	Scratch *Scratch

	// Readable, if it is not nil, confines the program: it gets no network, and outside Scratch it can only read these files and folders.
	// That takes Linux, and for files its Landlock. Where the system has no such means, the program runs all the same.
	Readable []string
}

// Run waits for the program, and then ends whatever that has left running. The error is that of ctx, or as from exec.Cmd.
func (p Program) Run(ctx context.Context) error {
	if p.Scratch == nil {
		scratch, err := NewScratch()
		if err != nil {
			return err
		}
		defer scratch.Close()
		p.Scratch = scratch
	}
	command := exec.CommandContext(ctx, p.Path, p.Arguments...)
	command.Dir = p.Scratch.Dir
	command.Env = append(environment(p.Scratch.Dir), p.Env...)
	command.Stdin, command.Stdout, command.Stderr = p.Stdin, p.Stdout, p.Stderr
	command.SysProcAttr = attributes()
	command.WaitDelay = time.Second // a process that it leaves behind may hold its output open

	done := make(chan error)
	go func() {
		runtime.LockOSThread() // as in supervise, and for good: a thread that has been confined must end with its goroutine
		done <- p.runOnThread(command)
	}()
	if err := <-done; err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

func (p Program) runOnThread(command *exec.Cmd) error {
	if p.Readable != nil {
		if err := confineThread(p.Readable, p.Scratch.Dir); err != nil {
			return fmt.Errorf("confining %s: %w", p.Path, err)
		}
	}
	if err := command.Start(); err != nil {
		return err
	}
	endTree := p.Scratch.guardTree(command.Process.Pid)
	defer endTree()
	return command.Wait()
}

// environment holds nothing of the server's. The search path is for programs that are started by a shell script.
func environment(folder string) []string {
	variables := []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "TZ=UTC"}
	for _, name := range []string{"HOME", "TMPDIR", "USERPROFILE", "APPDATA", "TEMP", "TMP"} {
		variables = append(variables, name+"="+folder)
	}
	return variables
}
