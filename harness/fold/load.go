package fold

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
)

// span is the events after from, up to and including to.
type span struct{ from, to uint64 }

// Load folds a whole log. One that was rewound is read a second time, without the events that were taken back.
func Load(replay func(each func(event.Event)) error) (*State, error) {
	var rewinds []span
	s := New()
	err := replay(func(e event.Event) {
		if rewound, ok := e.Data.(*event.ConversationRewound); ok {
			rewinds = append(rewinds, span{rewound.Seq, e.Seq})
		}
		if len(rewinds) == 0 {
			s.Apply(e)
		}
	})
	if err != nil || len(rewinds) == 0 {
		return s, err
	}
	skipped := inForce(rewinds)
	s = New()
	return s, replay(func(e event.Event) {
		if len(skipped) > 0 && e.Seq > skipped[0].to {
			skipped = skipped[1:]
		}
		if len(skipped) > 0 && e.Seq > skipped[0].from {
			s.notice(e)
		} else {
			s.Apply(e)
		}
	})
}

// inForce leaves out the rewinds that a later one has taken back.
func inForce(rewinds []span) (kept []span) {
	for _, rewind := range slices.Backward(rewinds) {
		if len(kept) == 0 || rewind.to <= kept[0].from {
			kept = slices.Insert(kept, 0, rewind)
		}
	}
	return kept
}
