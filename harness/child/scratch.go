package child

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// keeperVariable marks a process as the keeper of the folder that it names.
const keeperVariable = "WERKBANK_PRIVATE_SCRATCH"

// Scratch is a private temporary folder, in which one Program can run at a time. A process that is killed cannot tidy up,
// so each folder has a keeper: a small process that waits until the folder is closed or its owner has died,
// and then ends the Program and removes the folder.
type Scratch struct {
	Dir string

	keeper   *exec.Cmd
	lifeline io.WriteCloser // the keeper's input: the id of each Program as it starts, and 0 as it ends
}

// NewScratch makes a folder, in the server or in a child. The caller must Close it.
func NewScratch() (*Scratch, error) {
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), "werkbank-"+rand.Text()[:12]))
	if err != nil {
		return nil, err
	}
	program, err := executable()
	if err != nil {
		return nil, err
	}
	keeper := &exec.Cmd{Path: program, Args: []string{"werkbank-scratch"}, Env: []string{keeperVariable + "=" + dir}}
	keeper.SysProcAttr = ownGroup()
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, fmt.Errorf("starting the keeper of a temporary folder: %w", err)
	}
	s := &Scratch{Dir: dir, keeper: keeper, lifeline: lifeline}
	if err := os.Mkdir(dir, 0o700); err != nil {
		s.Close()
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	return s, nil
}

// Close removes the folder.
func (s *Scratch) Close() {
	s.lifeline.Close()
	if s.keeper.Wait() != nil {
		remove(s.Dir)
	}
}

func init() {
	if dir := os.Getenv(keeperVariable); dir != "" {
		keep(dir, os.Stdin)
		os.Exit(0)
	}
}

// keep is the keeper's main function.
func keep(dir string, lifeline io.Reader) {
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) // a service manager sends these to all of our processes
	running := 0
	for err := error(nil); err == nil; {
		_, err = fmt.Fscan(lifeline, &running)
	}
	if running > 0 {
		killGroup(running)
	}
	remove(dir)
}

// remove tries for a while, because a process that is dying may still make a file or hold one open.
func remove(dir string) {
	for range 50 {
		if os.RemoveAll(dir) == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}
