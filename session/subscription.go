package session

import (
	"context"
	"slices"
	"sync"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
)

// Subscription delivers every event after its start exactly once, in order, and only once it is durable.
// Having caught up, it delivers the texts under way and then their deltas, merged if the reader is slow.
// No reader holds up the conversation or another reader.
type Subscription struct {
	subscriber *subscriber
	close      func()
	through    *Conversation
}

// Subscribe follows the conversation from the event after the given one. The Subscription must be closed.
func (c *Conversation) Subscribe(after uint64) (subscription *Subscription, err error) {
	err = c.store.with(c.id, func(l *live, file *logfile.File) error {
		if last := file.Head().LastSeq; after > last {
			return fault.New(fault.Invalid, "The conversation has %d events, so there is no event %d to start after.", last, after)
		}
		l.addRefs(1)
		subscriber := l.feed.subscribe(after, c.Events)
		stop := l.keeper.watch()
		subscription = &Subscription{subscriber, sync.OnceFunc(func() {
			stop()
			subscriber.close()
			l.addRefs(-1)
		}), c}
		return nil
	})
	return subscription, err
}

// Next waits for at least one frame. It fails once the conversation is deleted or no longer shared, or the Store is closed.
// Only one goroutine may call it at a time.
func (s *Subscription) Next(ctx context.Context) ([]Frame, error) {
	frames, err := s.subscriber.next(ctx)
	// A guest who is behind must not read on up to the event that shuts them out.
	if c := s.through; err == nil && c.guest && slices.ContainsFunc(frames, func(f Frame) bool { return f.Event != nil }) {
		if err := c.store.Refresh(); err != nil {
			return nil, err
		}
		if err := c.CheckAccess(); err != nil {
			return nil, err
		}
	}
	return frames, err
}

// Close releases the subscription. It does not interrupt Next: end its context for that.
func (s *Subscription) Close() { s.close() }
