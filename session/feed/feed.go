// Package feed owns the way from a conversation's writer to its subscribers. The writer never waits:
// a subscriber that falls behind loses its queue and catches up from the log.
package feed

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
)

// Feed is safe for concurrent use. The zero value is ready.
type Feed struct {
	mu          sync.Mutex
	last        uint64 // the last event that was published
	drafts      []*draft
	subscribers map[*Subscriber]struct{}
	ended       error
}

// draft is a text under way, kept for those who join in the middle of it.
type draft struct {
	kind            event.DeltaKind
	thread, message string
	text            strings.Builder
	length          int // in code points
}

// Opened tells the feed how long the log is, unless it has subscribers, to whom every event is published.
func (f *Feed) Opened(last uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.subscribers) == 0 && f.last < last {
		f.last, f.drafts = last, nil
	}
}

// Last is the last event that was published.
func (f *Feed) Last() uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last
}

// Publish passes on committed events, which must come in order.
func (f *Feed) Publish(events []event.Event) {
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
func (f *Feed) Show(delta event.Delta) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.show(delta)
}

// Relay is Show for a delta that followed the event after on another node. It refuses one that is late, or whose predecessor was lost.
func (f *Feed) Relay(after uint64, delta event.Delta) (fits bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	i := f.draftOf(delta)
	if fits = after == f.last && (delta.Offset == 0 || i >= 0 && f.drafts[i].message == delta.Message && f.drafts[i].length == delta.Offset); fits {
		f.show(delta)
	}
	return fits
}

func (f *Feed) draftOf(delta event.Delta) int {
	return slices.IndexFunc(f.drafts, func(d *draft) bool {
		return d.kind == delta.Kind && d.thread == delta.Thread && (d.kind != event.ProgressDelta || d.message == delta.Message)
	})
}

func (f *Feed) show(delta event.Delta) {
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

// End makes every subscriber, present or future, return reason once it has read its queue.
func (f *Feed) End(reason error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = reason
	for s := range f.subscribers {
		s.signal()
	}
}

func (f *Feed) textsSoFar() (frames []Frame) {
	for _, d := range f.drafts {
		if d.text.Len() > 0 {
			frames = append(frames, Frame{Delta: &event.Delta{Kind: d.kind, Thread: d.thread, Message: d.message, Text: d.text.String()}})
		}
	}
	return frames
}
