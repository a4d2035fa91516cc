package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestABusyChildDiesWithItsParent(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		t.Fatal(testFunc.Call(t.Context(), newPool(t, 0), "hang", Call{Memory: kind.Memory, Progress: func(pid string) { fmt.Println(pid) }}))
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	parent.Env = []string{"BE_THE_PARENT=1"}
	out, err := parent.StdoutPipe()
	if err := errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	defer parent.Wait() //nolint:errcheck // it is killed
	var pid int
	if _, err := fmt.Fscan(out, &pid); err != nil {
		t.Fatal(err)
	}
	handle, err := unix.PidfdOpen(pid, 0)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if err != nil {
		t.Skipf("this kernel cannot watch a process: %v", err)
	}
	defer unix.Close(handle)
	ready := 0
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		ready, err = unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, 30_000)
	}
	if ready != 1 {
		t.Errorf("the child lives on: %v; killing it: %v", err, unix.PidfdSendSignal(handle, unix.SIGKILL, nil, 0))
	}
}

func TestTheTightestGroupLimitCounts(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"a/b/memory.max": "max\n", "a/memory.max": "700\n", "memory/memory.limit_in_bytes": "500\n"} {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for groups, want := range map[string]int64{"0::/a/b\n": 700, "0::/\n": 1000, "5:cpu:/a\n4:memory:/docker/x\n": 500, "": 1000} {
		if got := tightestLimit(1000, groups, root); got != want {
			t.Errorf("%q: got %d, want %d", groups, got, want)
		}
	}
}
