// Package web owns the page's HTML: whole pages, and the fragments that keep an open conversation current.
// Events go in and HTML comes out; it does no I/O.
package web

import (
	"cmp"
	"context"
	"math"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/feed"
	"github.com/werkbank/werkbank/web/ui"
)

// Stream is the subscription behind one of the page's WebSockets.
type Stream struct {
	Base         string // the path prefix, "" or such as "/chat"
	Conversation string
	Language     string // an Accept-Language header
	Zone         string // an IANA name
	Viewer       string // who is reading
	Admin        bool   // they are an administrator
	AgentsModel  string // the model that the conversation's agent names, if any
	// After is the last event that the page shows already.
	After uint64
	// Events returns a page of the log. The events up to After are read with it once, when the first frame comes.
	Events func(after uint64) ([]event.Event, error)
}

// NewEncoder returns a function that turns the stream's frames, in order, into the WebSocket's messages.
func NewEncoder(s Stream) func([]session.Frame) ([][]byte, error) {
	var f *feed.Feed
	return func(frames []session.Frame) (messages [][]byte, err error) {
		if f == nil {
			if f, err = s.resume(); err != nil {
				return nil, err
			}
		}
		for _, frame := range frames {
			if frame.Event != nil {
				f.Event(frame.Event)
			} else {
				f.Delta(frame.Delta)
			}
		}
		message, err := f.Flush()
		return [][]byte{message}, err
	}
}

// Part names a piece of a stored log, as a gap in the page does. The zero Part is what a page opens with.
type Part struct {
	Kind     string
	From, To uint64
	// Through is the last event that the page shows, or 0 for the end of the log.
	Through uint64
}

// Replay returns a message, as the WebSocket's are, that shows a part. It ignores After.
func (s Stream) Replay(part Part) ([]byte, error) {
	var all []event.Event
	for through := cmp.Or(part.Through, math.MaxUint64); uint64(len(all)) < through; {
		events, err := s.Events(uint64(len(all)))
		if err != nil {
			return nil, err
		}
		if len(events) == 0 {
			break
		}
		all = append(all, events[:min(uint64(len(events)), through-uint64(len(all)))]...)
	}
	return feed.Replay(s.language(), s.links(), all, feed.Part{Kind: part.Kind, From: part.From, To: part.To})
}

func (s Stream) language() context.Context {
	ctx := WithZone(WithLanguage(context.Background(), s.Language), s.Zone)
	return WithViewer(ctx, s.Viewer, s.Admin)
}

func (s Stream) links() ui.Links {
	return ui.Links{Base: s.Base, Conversation: s.Conversation, AgentsModel: s.AgentsModel}
}

func (s Stream) resume() (*feed.Feed, error) {
	f := feed.New(s.language(), s.links())
	for seq := uint64(0); seq < s.After; {
		events, err := s.Events(seq)
		if err != nil || len(events) == 0 {
			return f, err
		}
		for i := 0; i < len(events) && seq < s.After; i++ {
			f.Recall(&events[i])
			seq = events[i].Seq
		}
	}
	return f, nil
}
