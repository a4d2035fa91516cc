package event

import (
	"slices"
	"sort"
)

// Previous is the seq of the event that stands before this one, leaving out what this one takes back.
// Following it from the last event visits exactly those that are in force.
func (e Event) Previous() uint64 {
	if rewound, ok := e.Data.(*ConversationRewound); ok {
		return min(rewound.Seq, e.Seq-1)
	}
	return e.Seq - 1
}

// Span is the events after From, up to and including To.
type Span struct {
	From uint64 `json:"from"`
	To   uint64 `json:"to"`
}

// Rewinds gathers what a log's rewinds have taken back, for a reader that goes forward.
type Rewinds struct {
	// InForce leaves out the rewinds that a later one has taken back. The latest comes first.
	InForce []Span
	all     []Span
}

// Note takes in the next event.
func (r *Rewinds) Note(e Event) {
	if _, ok := e.Data.(*ConversationRewound); !ok {
		return
	}
	r.all, r.InForce = append(r.all, Span{e.Previous(), e.Seq}), nil
	for _, span := range slices.Backward(r.all) {
		if n := len(r.InForce); n == 0 || span.To <= r.InForce[n-1].From {
			r.InForce = append(r.InForce, span)
		}
	}
}

// TookBack reports whether an event is out of force, as is a rewind itself.
func (r *Rewinds) TookBack(seq uint64) bool {
	at := sort.Search(len(r.InForce), func(i int) bool { return r.InForce[i].From < seq })
	return at < len(r.InForce) && seq <= r.InForce[at].To
}
