package feed

import (
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
)

// span is the events after From, up to and including To.
type span struct {
	From uint64 `json:"from"`
	To   uint64 `json:"to"`
}

// inForce leaves out the rewinds that a later one has taken back.
func inForce(past []span) (rewinds []span) {
	for _, s := range slices.Backward(past) {
		if n := len(rewinds); n == 0 || s.To <= rewinds[n-1].From {
			rewinds = append(rewinds, s)
		}
	}
	return rewinds
}

func takenBack(rewinds []span, seq uint64) bool {
	return slices.ContainsFunc(rewinds, func(s span) bool { return s.From < seq && seq <= s.To })
}

// The page hides what was taken back. If a rewind brings some of that back, the page may never have loaded it.
func conversationRewound(f *Feed, e *event.Event, r *event.ConversationRewound) {
	if f.replay == nil && slices.ContainsFunc(f.rewinds, func(s span) bool { return s.From < r.Seq && r.Seq < s.To }) {
		f.emit(patch{Op: opSignal, Name: "stale"})
	}
	f.pastRewinds = append(f.pastRewinds, span{r.Seq, e.Seq})
	f.rewinds = inForce(f.pastRewinds)
	f.once("rewinds", func() {
		spans, _ := json.Marshal(f.rewinds) // numbers always encode
		f.emit(patch{Op: opSignal, Name: "rewound", Value: string(spans)})
	})
	f.planChanged()
	f.meterChanged()
	f.summaryChanged()
	f.announce(i18n.T(f.ctx, "The conversation was rewound."))
}

// rewindable is a value as each run left it, since a rewind goes to a point between runs.
type rewindable[T any] []version[T]

type version[T any] struct {
	run   string
	seq   uint64
	value T
}

func (h *rewindable[T]) set(e *event.Event, value T) {
	if n := len(*h); n > 0 && (*h)[n-1].run == e.Run {
		*h = (*h)[:n-1]
	}
	*h = append(*h, version[T]{e.Run, e.Seq, value})
}

// latest is the last value that was not taken back.
func (h *rewindable[T]) latest(rewinds []span) (value T) {
	for _, v := range slices.Backward(*h) {
		if !takenBack(rewinds, v.seq) {
			return v.value
		}
	}
	return value
}
