package feed

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/web/i18n"
)

// The page hides what was taken back. If a rewind brings some of that back, the page may never have loaded it.
func conversationRewound(f *Feed, e *event.Event, r *event.ConversationRewound) {
	if f.replay == nil && slices.ContainsFunc(f.rewinds.InForce, func(s event.Span) bool { return s.From < r.Seq && r.Seq < s.To }) {
		f.signal("stale", "")
	}
	f.rewinds.Note(*e)
	f.once("rewinds", func() { f.signal("rewound", string(text.JSON(f.rewinds.InForce))) })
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
func (h *rewindable[T]) latest(rewinds event.Rewinds) (value T) {
	for _, v := range slices.Backward(*h) {
		if !rewinds.TookBack(v.seq) {
			return v.value
		}
	}
	return value
}
