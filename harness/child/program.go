package child

import (
	"os/exec"
)

// Program prepares another program for a child to run. It inherits the child's cap on memory, and ends when the child does.
func Program(path string, arguments ...string) *exec.Cmd {
	return exec.Command(path, arguments...)
}
