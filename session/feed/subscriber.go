package feed

import (
	"context"
	"fmt"

	"github.com/werkbank/werkbank/harness/event"
)

const (
	maxQueue  = 512     // frames
	maxMerged = 8 << 10 // bytes of a delta that others are still merged into
)

// Subscriber gets every event after its cursor exactly once, in order. One goroutine reads it.
type Subscriber struct {
	feed *Feed
	read func(after uint64) ([]event.Event, error)
	wake chan struct{}

	// The feed's mu guards the rest.
	cursor uint64
	live   bool // the queue follows the cursor without a gap
	queue  []Frame
}

// Subscribe starts after an event. read returns a page of the log.
func (f *Feed) Subscribe(after uint64, read func(after uint64) ([]event.Event, error)) *Subscriber {
	s := &Subscriber{feed: f, read: read, wake: make(chan struct{}, 1), cursor: after}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.subscribers == nil {
		f.subscribers = map[*Subscriber]struct{}{}
	}
	f.subscribers[s] = struct{}{}
	s.join()
	return s
}

// join goes live if the subscriber has caught up. Its cursor can be ahead between a commit and its publication.
func (s *Subscriber) join() {
	if !s.live && s.cursor == s.feed.last {
		s.live, s.queue = true, s.feed.textsSoFar()
	}
}

// Close ends the subscription.
func (s *Subscriber) Close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	delete(s.feed.subscribers, s)
}

func (s *Subscriber) push(frame Frame) {
	defer s.signal()
	n := len(s.queue)
	switch {
	case !s.live:
	case n > 0 && continues(s.queue[n-1].Delta, frame.Delta):
		merged := *s.queue[n-1].Delta
		merged.Text += frame.Delta.Text
		s.queue[n-1].Delta = &merged
	case n >= maxQueue:
		s.live, s.queue = false, nil
	default:
		s.queue = append(s.queue, frame)
	}
}

func continues(a, b *event.Delta) bool {
	return a != nil && b != nil && b.Offset > 0 && a.Kind == b.Kind && a.Message == b.Message && len(a.Text) < maxMerged
}

func (s *Subscriber) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Next waits for the next frames.
func (s *Subscriber) Next(ctx context.Context) ([]Frame, error) {
	for {
		frames, behind, err := s.take()
		switch {
		case len(frames) > 0 || err != nil:
			return frames, err
		case behind > 0:
			return s.catchUp(behind)
		}
		select {
		case <-s.wake:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// take empties the queue, or says by how many published events the subscriber is behind.
func (s *Subscriber) take() (frames []Frame, behind uint64, err error) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	s.join()
	frames, s.queue = s.queue, nil
	switch {
	case len(frames) > 0:
		s.cursor = s.feed.last
		return frames, 0, nil
	case s.feed.ended != nil:
		return nil, 0, s.feed.ended
	}
	return nil, s.feed.last - min(s.cursor, s.feed.last), nil
}

func (s *Subscriber) catchUp(behind uint64) ([]Frame, error) {
	events, err := s.read(s.cursor)
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, fmt.Errorf("the log ends at event %d, before its last", s.cursor)
	}
	frames := make([]Frame, min(uint64(len(events)), behind))
	for i := range frames {
		frames[i].Event = &events[i]
	}
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	s.cursor = frames[len(frames)-1].Event.Seq
	s.join()
	return frames, nil
}
