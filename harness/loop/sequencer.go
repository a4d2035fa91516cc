package loop

import (
	"slices"
	"sync"

	"github.com/werkbank/werkbank/harness/tool"
)

// sequencer makes calls that conflict run in the order in which they joined. One goroutine calls join.
type sequencer struct {
	turns []*turn
	queue chan struct{} // closed once the last long call so far has begun
}

type turn struct {
	access tool.Access
	after  []chan struct{}
	done   chan struct{}
	// Long calls begin in the order given: one waits for ahead, and then calls begun.
	ahead chan struct{}
	begun func()
}

func (s *sequencer) join(access tool.Access) *turn {
	next := &turn{access: access, done: make(chan struct{}), begun: func() {}}
	if access == tool.AfterWrites() {
		begun := make(chan struct{})
		next.ahead, next.begun, s.queue = s.queue, sync.OnceFunc(func() { close(begun) }), begun
	}
	s.turns = append(slices.DeleteFunc(s.turns, func(earlier *turn) (forget bool) {
		if !isOpen(earlier.done) {
			return true
		}
		if !earlier.access.Precedes(access) {
			return false
		}
		next.after = append(next.after, earlier.done)
		return access.Covers(earlier.access) // whoever would wait for it now waits for next
	}), next)
	return next
}

func (t *turn) wait() {
	for _, done := range t.after {
		<-done
	}
}

func (t *turn) awaitAhead() {
	if t.ahead != nil {
		<-t.ahead
	}
}

func (t *turn) leave() {
	t.begun()
	close(t.done)
}
