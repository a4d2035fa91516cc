package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
)

// awaitTidy waits until the process and the folder that a program has reported are gone.
func awaitTidy(t *testing.T, report string) {
	t.Helper()
	pid, dir, ok := strings.Cut(strings.TrimSpace(report), " ")
	if !ok {
		t.Fatalf("the program reported %q", report)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		_, err := os.Stat(dir)
		if len(command) == 0 && errors.Is(err, os.ErrNotExist) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("process %s is %q, and of the folder the system says %v", pid, command, err)
		}
	}
}

func TestAProgramEndsWithItsChild(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var report string
	call := Call{Memory: kind.Memory, Progress: func(words string) {
		report = words
		cancel()
	}}
	if _, err := testFunc.Call(ctx, newPool(t, 0), "program", call); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if !strings.Contains(report, os.TempDir()) {
		t.Errorf("%q is not in the server's temporary folder", report)
	}
	awaitTidy(t, report)
}

func TestAProgramEndsWithTheServer(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		t.Fatal(testFunc.Call(t.Context(), newPool(t, 0), "program", Call{Memory: kind.Memory, Progress: func(s string) { fmt.Print(s) }}))
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	parent.Env = []string{"BE_THE_PARENT=1"}
	var report string
	parent.Stdout = writerFunc(func(line []byte) {
		report = string(line)
		_ = parent.Process.Kill()
	})
	_ = parent.Run() // it is killed
	awaitTidy(t, report)
}

func TestAProgramLeavesNothingRunning(t *testing.T) {
	var out strings.Builder
	program := Program{Path: "/bin/sh", Arguments: []string{"-c", `sleep 3600 >/dev/null & echo $! "$HOME"`}, Stdout: &out}
	if err := program.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	awaitTidy(t, out.String())
}

func TestAProgramGetsNoSecrets(t *testing.T) {
	t.Setenv("SOME_KEY", "secret")
	var out strings.Builder
	err := Program{Path: "/bin/sh", Arguments: []string{"-c", "env"}, Env: []string{"OWN=1"}, Stdout: &out}.Run(t.Context())
	if err != nil || strings.Contains(out.String(), "secret") || !strings.Contains(out.String(), "OWN=1") {
		t.Errorf("%s, %v", &out, err)
	}
}

func TestAProgramInheritsTheCap(t *testing.T) {
	if raceDetector {
		t.Skip("the kernel's limit is not set under the race detector")
	}
	var out strings.Builder
	if _, err := testFunc.Call(t.Context(), newPool(t, 0), "program's limit", Call{Memory: kind.Memory, Out: &out}); err != nil {
		t.Fatal(err)
	}
	if kilobytes, err := strconv.ParseInt(strings.TrimSpace(out.String()), 10, 64); err != nil || kilobytes<<10 > kind.Memory+256<<20 {
		t.Errorf("its limit is %s", &out)
	}
}

func TestAConfinedProgramReadsOnlyWhatItMay(t *testing.T) {
	if !ConfinesFiles() {
		t.Skip("the kernel has no Landlock")
	}
	open, closed := t.TempDir()+"/a", t.TempDir()+"/a"
	if err := errors.Join(os.WriteFile(open, []byte("open "), 0o600), os.WriteFile(closed, []byte("closed "), 0o600)); err != nil {
		t.Fatal(err)
	}
	for want, readable := range map[string][]string{"open closed own": nil, "open own": {"/bin", "/lib", "/lib64", "/usr", open}} {
		var out strings.Builder
		script := `printf own >own; cat "$0" "$1" own; true`
		err := Program{Path: "/bin/sh", Arguments: []string{"-c", script, open, closed}, Stdout: &out, Readable: readable}.Run(t.Context())
		if err != nil || out.String() != want {
			t.Errorf("got %q, %v; want %q", &out, err, want)
		}
		if _, err := os.ReadFile(closed); err != nil {
			t.Errorf("its caller is confined too: %v", err)
		}
	}
}
