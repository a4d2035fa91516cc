package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Usage sums model calls, over all threads and purposes.
type Usage = state.Usage

// UsageQuery chooses model calls, and how they are added up.
type UsageQuery struct {
	Owner    string    // everybody's, if empty
	From, To time.Time // To is left out
	By       string    // day, run, conversation, agent, person, model or purpose
	// Agent and Conversation, if set, are the only ones that count.
	Agent, Conversation string
}

// Consumption is the answer to a UsageQuery.
type Consumption struct {
	Rows  []UsageRow `json:"rows"` // days in their order; anything else with the most units first
	Total Usage      `json:"total"`
}

// UsageRow sums the calls that have one Key. The rows of runs and conversations also say which those are.
type UsageRow struct {
	Key          string `json:"key"`
	Conversation string `json:"conversation,omitempty"`
	Run          string `json:"run,omitempty"`
	Agent        string `json:"agent,omitempty"`
	Title        string `json:"title,omitempty"`
	Deleted      bool   `json:"deleted,omitempty"`
	Usage
}

var groupings = map[string]func(state.Call) UsageRow{
	"day":     func(c state.Call) UsageRow { return UsageRow{Key: c.Time.UTC().Format(time.DateOnly)} },
	"agent":   func(c state.Call) UsageRow { return UsageRow{Key: c.Agent} },
	"person":  func(c state.Call) UsageRow { return UsageRow{Key: c.Owner} },
	"model":   func(c state.Call) UsageRow { return UsageRow{Key: c.Model} },
	"purpose": func(c state.Call) UsageRow { return UsageRow{Key: c.Purpose} },
	"conversation": func(c state.Call) UsageRow {
		return UsageRow{Key: c.Conversation, Conversation: c.Conversation, Agent: c.Agent}
	},
	"run": func(c state.Call) UsageRow {
		return UsageRow{Key: c.Conversation + "/" + c.Run, Conversation: c.Conversation, Run: c.Run, Agent: c.Agent}
	},
}

// Consumption adds up the ledger, which keeps the calls of deleted conversations too. Days are those of UTC.
func (s *Store) Consumption(query UsageQuery) (Consumption, error) {
	group := groupings[query.By]
	if group == nil {
		return Consumption{}, fault.New(fault.Invalid, "Consumption cannot be added up by %.40q. Give one of %s.", query.By, strings.Join(slices.Sorted(maps.Keys(groupings)), ", "))
	}
	result, sums := Consumption{Rows: []UsageRow{}}, map[UsageRow]Usage{}
	err := s.ledger.Scan(query.From, query.To, func(call state.Call) {
		if cmp.Or(query.Owner, call.Owner) == call.Owner && cmp.Or(query.Agent, call.Agent) == call.Agent && cmp.Or(query.Conversation, call.Conversation) == call.Conversation {
			row := group(call)
			if strings.HasPrefix(row.Conversation, noConversation) {
				row = UsageRow{Key: call.Purpose, Agent: call.Agent}
			}
			sums[row], result.Total = state.Sum(sums[row], call.Usage), state.Sum(result.Total, call.Usage)
		}
	})
	if err != nil {
		return result, err
	}
	for row, sum := range sums {
		if row.Usage = sum; row.Conversation != "" {
			summary, found, err := s.catalogue.Get(row.Conversation)
			if err != nil {
				return result, err
			}
			row.Title, row.Deleted = summary.Title, !found
		}
		result.Rows = append(result.Rows, row)
	}
	slices.SortFunc(result.Rows, func(a, b UsageRow) int {
		if query.By == "day" {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(b.Units, a.Units), cmp.Compare(a.Key, b.Key))
	})
	return result, nil
}

// meter notes a conversation's model calls in the ledger.
func (s *Store) meter(id string, head logfile.Head, events []event.Event) {
	for _, e := range events {
		if call, ok := e.Data.(*event.ModelCalled); ok && !call.Copied {
			s.ledger.Note(state.Call{
				Time: e.Time, Owner: head.Owner, Agent: head.Agent, Conversation: id, Seq: e.Seq,
				Run: e.Run, Thread: e.Thread, Purpose: call.Purpose, Model: call.Model, Usage: state.UsageOf(call),
			})
		}
	}
}

// catchUp brings the ledger level with a log that has just been opened.
func (s *Store) catchUp(id string, file *logfile.File) error {
	head := file.Head()
	after, err := s.ledger.Cursor(id)
	if err != nil || after >= head.Metered {
		return err
	}
	for after < head.Metered {
		events, err := file.Events(after)
		if err != nil || len(events) == 0 {
			return err
		}
		s.meter(id, head, events)
		after = events[len(events)-1].Seq
	}
	return nil
}
