package sandbox

import (
	"sync"
	"time"
)

// meter counts a cell's own computing: the time between Start and Stop, but no
// more than the processor time used, so that a busy machine is not held against it.
type meter struct {
	limit   time.Duration
	cpuTime func() (time.Duration, bool)
	spent   func()
	base    time.Duration

	mu      sync.Mutex
	elapsed time.Duration
	started time.Time // zero while stopped
	alarm   *time.Timer
}

// newMeter makes a stopped meter. Past the limit it calls spent, though never
// after Stop has returned.
func newMeter(limit time.Duration, cpuTime func() (time.Duration, bool), spent func()) *meter {
	base, _ := cpuTime()
	return &meter{limit: limit, cpuTime: cpuTime, spent: spent, base: base}
}

// Start begins a stretch of computing.
func (m *meter) Start() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.started = time.Now()
	if left := m.left(); left > 0 {
		m.alarm = time.AfterFunc(left, m.check)
	} else {
		m.spent()
	}
}

// Stop ends the stretch.
func (m *meter) Stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.alarm != nil {
		m.alarm.Stop()
	}
	m.elapsed += time.Since(m.started)
	m.started = time.Time{}
}

func (m *meter) check() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.started.IsZero() {
		return
	}
	if left := m.left(); left > 0 {
		m.alarm.Reset(left)
	} else {
		m.spent()
	}
}

func (m *meter) left() time.Duration {
	used := m.elapsed + time.Since(m.started)
	if used >= m.limit {
		if cpu, known := m.cpuTime(); known {
			used = min(used, cpu-m.base)
		}
	}
	return m.limit - used
}
