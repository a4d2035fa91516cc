package harness

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
)

const (
	windowTimeout     = 5 * time.Second
	windowAskInterval = 5 * time.Minute
	// windowRecheck is the interval for a window that is about to change: one that a person has been told to raise, say.
	windowRecheck = 2 * time.Second
)

// foundWindow is what the provider has said of a model's context window, in tokens. 0 is unknown.
type foundWindow struct {
	mu       sync.Mutex // held while the provider is asked, so that runs which start together ask once
	listed   int
	learned  int // from an overflow
	askAgain time.Time
}

// contextWindow is the window in tokens: what an overflow has shown, else the configured one, else the listed one, else a safe default.
func (m *Model) contextWindow(ctx context.Context) int {
	found := &m.found
	found.mu.Lock()
	defer found.mu.Unlock()
	if !time.Now().Before(found.askAgain) {
		m.askWindow(ctx)
	}
	return cmp.Or(found.learned, m.window, found.listed, m.defaultWindow, model.UsualWindow)
}

// askWindow needs the foundWindow's mu held.
func (m *Model) askWindow(ctx context.Context) {
	found := &m.found
	if found.learned < model.MinWindow {
		found.learned = 0
	}
	if m.window > 0 {
		return
	}
	info, err := m.size(ctx)
	if ctx.Err() == nil { // a cancelled run says nothing about the provider
		found.record(info, err)
	}
}

// record takes the provider's answer, and decides when to ask again. It needs mu held.
func (found *foundWindow) record(info model.Info, err error) {
	if err == nil && info.ContextWindow != found.listed {
		found.listed, found.learned = info.ContextWindow, 0
	}
	interval := windowAskInterval
	if info.Provisional || tooSmall(found.listed) {
		interval = windowRecheck
	}
	found.askAgain = time.Now().Add(interval)
}

func (m *Model) size(ctx context.Context) (model.Info, error) {
	ctx, cancel := context.WithTimeout(ctx, windowTimeout)
	defer cancel()
	return model.Size(ctx, m.client, m.name)
}

// learnWindow takes the window that an overflow has shown. It holds until the provider lists another, or the server restarts.
func (m *Model) learnWindow(window int) {
	found := &m.found
	found.mu.Lock()
	defer found.mu.Unlock()
	found.learned = window
	if tooSmall(window) {
		found.askAgain = time.Now().Add(windowRecheck)
	}
}

func tooSmall(window int) bool { return 0 < window && window < model.MinWindow }

// CheckWindow refuses a model whose server gives it a context window too small to work in. It makes no billed request,
// and passes if the server does not say.
func (m *Model) CheckWindow(ctx context.Context) error {
	info, err := m.size(ctx) // what keeps the server from answering shows at the first call
	if err == nil && info.ContextWindow > 0 && m.window == 0 {
		m.found.mu.Lock()
		m.found.record(info, nil) // so that the first run need not ask again
		m.found.mu.Unlock()
	}
	if tooSmall(info.ContextWindow) {
		return fault.New(fault.Invalid, "%s", model.WindowTooSmall(info.ContextWindow))
	}
	return nil
}
