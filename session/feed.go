package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
)

// Frame is a stored event or a delta. Exactly one is set, and neither may be changed.
type Frame struct {
	Event *event.Event
	Delta *event.Delta
}

type deltaFrame struct {
	Type   event.DeltaKind `json:"type"`
	Thread string          `json:"thread"`
	Data   deltaData       `json:"data"`
}

type deltaData struct {
	Message string `json:"message"`
	Offset  int    `json:"offset"`
	Text    string `json:"text"`
}

// MarshalJSON writes the frame as docs/api.md gives it.
func (f Frame) MarshalJSON() ([]byte, error) {
	if f.Event != nil {
		return f.Event.MarshalJSON()
	}
	d := f.Delta
	return json.Marshal(deltaFrame{d.Kind, d.Thread, deltaData{d.Message, d.Offset, d.Text}})
}

// feed is the way from a conversation's writer to its subscribers. The writer never waits: a subscriber that falls behind
// loses its queue and catches up from the log. It is safe for concurrent use. The zero value is ready.
type feed struct {
	mu          sync.Mutex
	last        uint64 // the last event that was published
	drafts      []*draft
	subscribers map[*subscriber]struct{}
	ended       error
}

// draft is a text under way, kept for those who join in the middle of it.
type draft struct {
	kind            event.DeltaKind
	thread, message string
	text            strings.Builder
	length          int // in code points
}

// opened tells the feed how long the log is, unless it has subscribers, to whom every event is published.
func (f *feed) opened(last uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.subscribers) == 0 && f.last < last {
		f.last, f.drafts = last, nil
	}
}

// lastSeq is the last event that was published.
func (f *feed) lastSeq() uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last
}

// publish passes on committed events, which must come in order.
func (f *feed) publish(events []event.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for i := range events {
		e := &events[i]
		if e.Seq <= f.last {
			continue
		}
		f.last = e.Seq
		f.drafts = slices.DeleteFunc(f.drafts, func(d *draft) bool { return d.endsWith(e) })
		for s := range f.subscribers {
			s.push(Frame{Event: e})
		}
	}
}

func (d *draft) endsWith(e *event.Event) bool {
	if d.kind == event.ProgressDelta {
		reading, ok := e.Data.(*event.FileRead)
		return ok && reading.Path == d.message
	}
	switch data := e.Data.(type) {
	case *event.AssistantMessage:
		return data.Message == d.message
	case *event.SubagentFinished:
		return e.Thread == d.thread
	case *event.RunFinished:
		return true
	}
	return false
}

// Show passes on a delta.
func (f *feed) Show(delta event.Delta) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.show(delta)
}

// relay is Show for a delta that followed the event after on another node. It refuses one that is late, or whose predecessor was lost.
func (f *feed) relay(after uint64, delta event.Delta) (fits bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	i := f.draftOf(delta)
	goesOn := i >= 0 && f.drafts[i].message == delta.Message && f.drafts[i].length == delta.Offset
	fits = after == f.last && (delta.Offset == 0 || goesOn)
	if fits {
		f.show(delta)
	}
	return fits
}

func (f *feed) draftOf(delta event.Delta) int {
	return slices.IndexFunc(f.drafts, func(d *draft) bool {
		return d.kind == delta.Kind && d.thread == delta.Thread && (d.kind != event.ProgressDelta || d.message == delta.Message)
	})
}

func (f *feed) show(delta event.Delta) {
	i := f.draftOf(delta)
	if i < 0 {
		i, f.drafts = len(f.drafts), append(f.drafts, nil)
	}
	if f.drafts[i] == nil || delta.Offset == 0 {
		f.drafts[i] = &draft{kind: delta.Kind, thread: delta.Thread, message: delta.Message}
	}
	f.drafts[i].text.WriteString(delta.Text)
	f.drafts[i].length += utf8.RuneCountInString(delta.Text)
	for s := range f.subscribers {
		s.push(Frame{Delta: &delta})
	}
}

// end makes every subscriber, present or future, return reason once it has read its queue.
func (f *feed) end(reason error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = reason
	for s := range f.subscribers {
		s.signal()
	}
}

func (f *feed) textsSoFar() (frames []Frame) {
	for _, d := range f.drafts {
		if d.text.Len() > 0 {
			frames = append(frames, Frame{Delta: &event.Delta{Kind: d.kind, Thread: d.thread, Message: d.message, Text: d.text.String()}})
		}
	}
	return frames
}

const (
	maxQueue  = 512     // frames
	maxMerged = 8 << 10 // bytes of a delta that others are still merged into
)

// subscriber gets every event after its cursor exactly once, in order. One goroutine reads it.
type subscriber struct {
	feed *feed
	read func(after uint64) ([]event.Event, error)
	wake chan struct{}

	// The feed's mu guards the rest.
	cursor uint64
	live   bool // the queue follows the cursor without a gap
	queue  []Frame
}

// subscribe starts after an event. read returns a page of the log.
func (f *feed) subscribe(after uint64, read func(after uint64) ([]event.Event, error)) *subscriber {
	s := &subscriber{feed: f, read: read, wake: make(chan struct{}, 1), cursor: after}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.subscribers == nil {
		f.subscribers = map[*subscriber]struct{}{}
	}
	f.subscribers[s] = struct{}{}
	s.join()
	return s
}

// join goes live if the subscriber has caught up. Its cursor can be ahead between a commit and its publication.
func (s *subscriber) join() {
	if !s.live && s.cursor == s.feed.last {
		s.live, s.queue = true, s.feed.textsSoFar()
	}
}

// close ends the subscription.
func (s *subscriber) close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	delete(s.feed.subscribers, s)
}

func (s *subscriber) push(frame Frame) {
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

// next waits for the next frames.
func (s *subscriber) next(ctx context.Context) ([]Frame, error) {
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
func (s *subscriber) take() (frames []Frame, behind uint64, err error) {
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

func (s *subscriber) catchUp(behind uint64) ([]Frame, error) {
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

func (s *subscriber) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
