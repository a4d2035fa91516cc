//go:build unix

package outside

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestAProgramThatStopsReadingIsReplaced(t *testing.T) {
	t.Parallel()
	b, hasty := newBench(t, self(t, "server")), program
	hasty.Timeout = 1
	pid := b.operation(program, "m_pid")
	first, err := strconv.Atoi(b.says(pid, `{}`).Text)
	if err != nil {
		t.Fatal(err)
	}
	echo := b.operation(hasty, "m_echo")
	if err := syscall.Kill(first, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	b.says(echo, `{"text":"`+strings.Repeat("x", 1<<19)+`"}`, "failed", "time-out")
	if second, err := strconv.Atoi(b.says(pid, `{}`).Text); err != nil || second == first {
		t.Errorf("the process was %d, and then %d: %v", first, second, err)
	}
}

func TestCloseEndsWhatALauncherHasStarted(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	server := self(t, "server")["self"]
	server.Command = []string{"sh", "-c", `tail -f /dev/null >"$1" & exec "$0"`, server.Command[0], pipe}
	b := newBench(t, map[string]Program{"self": server})
	b.operation(program, "m_echo")
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	b.client.Close()
	if _, err := io.ReadAll(held); err != nil { // it returns only once the pipe's writer has ended
		t.Error(err)
	}
}
