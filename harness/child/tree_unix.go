//go:build unix

package child

import (
	"fmt"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // it may be empty already
}

// guardTree makes a program's processes end when end is called or this process dies. They are a process group.
func (s *Scratch) guardTree(pid int) (end func()) {
	fmt.Fprintln(s.lifeline, pid)
	return func() {
		killGroup(pid)
		fmt.Fprintln(s.lifeline, 0)
	}
}
