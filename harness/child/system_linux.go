package child

import (
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// executable stays this very program even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// attributes gives the child its own group, so that Ctrl-C is the parent's to handle.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

func confine(memory int64) error {
	// If the machine runs out all the same, a child should go before the server.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	if raceDetector {
		return nil // its shadow memory counts as data
	}
	// The runtime maps much that it never touches, and more with each thread.
	const threadStacks = 64 << 20
	_, mapped := statm("self")
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Max = min(limit.Max, uint64(mapped+threadStacks+memory))
	limit.Cur = limit.Max
	return unix.Setrlimit(unix.RLIMIT_DATA, &limit)
}

// statm gives the bytes that a process alone holds, and those it has mapped as data.
func statm(process string) (private, data int64) {
	text, _ := os.ReadFile("/proc/" + process + "/statm")
	var resident, shared, other int64
	if _, err := fmt.Sscan(string(text), &other, &resident, &shared, &other, &other, &data); err != nil {
		return 0, 0
	}
	page := int64(os.Getpagesize())
	return (resident - shared) * page, data * page
}

func footprint(pid int) (bytes int64, known bool) {
	private, _ := statm(strconv.Itoa(pid))
	return private, private > 0
}

func cpuTime(pid int) (used time.Duration, known bool) {
	var now unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &now) // as clock_getcpuclockid(3) makes it
	return time.Duration(now.Nano()), err == nil
}

// groupMemory lowers total to the tightest limit of our cgroup and those above it.
func groupMemory(total int64) int64 {
	groups, _ := os.ReadFile("/proc/self/cgroup")
	return tightestLimit(total, string(groups), "/sys/fs/cgroup")
}

func tightestLimit(total int64, groups, root string) int64 {
	for line := range strings.Lines(groups) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(rest, ":")
		name, limits := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for group = path.Join("/", group); limits; group, limits = path.Dir(group), group != "/" {
			text, _ := os.ReadFile(path.Join(root, controller, group, name))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				total = min(total, limit)
			}
		}
	}
	return total
}
