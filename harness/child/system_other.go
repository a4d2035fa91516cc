//go:build !linux

package child

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func executable() (string, error) { return os.Executable() }

func attributes() *syscall.SysProcAttr { return ownGroup() }

func confine(int64) error {
	signal.Ignore(os.Interrupt) // Ctrl-C is the parent's to handle
	if runtime.GOOS != "windows" {
		return nil
	}
	// An orphan keeps its parent's id here, so the watchdog would not notice.
	parent, err := os.FindProcess(os.Getppid())
	if err != nil {
		return err
	}
	go func() {
		if _, err := parent.Wait(); err == nil {
			os.Exit(1)
		}
	}()
	return nil
}

// ConfinesFiles reports whether the system can keep a Program from files.
func ConfinesFiles() bool { return false }

func confineThread([]string, string) error { return nil }

func footprint(int) (bytes int64, known bool) { return 0, false }

func cpuTime(int) (used time.Duration, known bool) { return 0, false }

func groupMemory(total int64) int64 { return total }
