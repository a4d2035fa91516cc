package fold

import (
	"time"

	"github.com/werkbank/werkbank/harness/event"
)

// Spent is what a run's limits count.
type Spent struct {
	ModelCalls, Tokens int
	Cost               float64
	// Worked is the time up to the event at Last, less waits for a person, for a turn and for the server.
	Worked time.Duration
	Last   time.Time
	// Warned is the limit that a thread was last told is near.
	Warned string
}

// Add counts a model call. A title is not the run's work, and a refusal costs nothing.
func (s *Spent) Add(call *event.ModelCalled) {
	if call.Purpose != "title" && call.Failure != event.Refused {
		s.ModelCalls++
		s.Tokens += call.InputTokens + call.OutputTokens + call.EstimatedTokens
		s.Cost += call.Cost + call.EstimatedCost
	}
}

// Working reports whether the run's time is passing.
func (s *State) Working() bool { return s.Run != "" && !s.Suspended && !s.Queued }

func (s *State) spend(e event.Event) {
	if _, restarted := e.Data.(*event.RunRestarted); s.Working() && !restarted {
		s.Spent.Worked += max(e.Time.Sub(s.Spent.Last), 0)
	}
	s.Spent.Last = e.Time
	switch data := e.Data.(type) {
	case *event.RunStarted:
		s.Spent = Spent{Last: e.Time}
	case *event.RunFinished:
		clear(s.Calling)
	case *event.BudgetWarned:
		s.Spent.Warned = data.Limit
	case *event.ModelStarted:
		s.Calling[e.Seq] = e
	case *event.ModelCalled:
		delete(s.Calling, data.Started)
		s.Spent.Add(data)
	}
}
