package child

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// capMemory applies the cap to this process. The watchdog runs on Linux too,
// because the kernel lets a single large allocation overshoot RLIMIT_DATA.
func capMemory(memory int64) (*watchdog, error) {
	debug.SetMemoryLimit(memory / 10 * 6)
	debug.SetMaxStack(int(min(memory/8, 256<<20)))
	w := &watchdog{wake: make(chan struct{}, 1)}
	go w.watch(uint64(memory), os.Getppid())
	return w, confine(memory)
}

// watchdog ends a process that outgrows its cap or outlives its parent. It
// sleeps while the process waits for a message, so that idle children cost nothing.
type watchdog struct {
	paused atomic.Bool
	wake   chan struct{}
}

func (w *watchdog) pause() { w.paused.Store(true) }

func (w *watchdog) resume() {
	w.paused.Store(false)
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watchdog) watch(memory uint64, parent int) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	for {
		time.Sleep(20 * time.Millisecond)
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > memory {
			fmt.Fprintln(os.Stderr, "watchdog: out of memory")
			os.Exit(2)
		}
		if os.Getppid() != parent {
			os.Exit(1)
		}
		if w.paused.Load() {
			<-w.wake
		}
	}
}
