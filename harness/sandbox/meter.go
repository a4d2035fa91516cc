package sandbox

import (
	"sync"
	"time"
)

// Meter counts a cell's own computing: the time between Start and Stop, but no
// more than the processor time used, so that a busy machine is not held against it.
type Meter struct {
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
func newMeter(limit time.Duration, cpuTime func() (time.Duration, bool), spent func()) *Meter {
	base, _ := cpuTime()
	return &Meter{limit: limit, cpuTime: cpuTime, spent: spent, base: base}
}

// Start begins a stretch of computing.
func (m *Meter) Start() {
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
func (m *Meter) Stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.alarm != nil {
		m.alarm.Stop()
	}
	m.elapsed += time.Since(m.started)
	m.started = time.Time{}
}

func (m *Meter) check() {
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

func (m *Meter) left() time.Duration {
	used := m.elapsed + time.Since(m.started)
	if used >= m.limit {
		if cpu, known := m.cpuTime(); known {
			used = min(used, cpu-m.base)
		}
	}
	return m.limit - used
}
