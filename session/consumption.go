package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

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
	Rows  []UsageRow  `json:"rows"` // days in their order; anything else with the most units first
	Total state.Usage `json:"total"`
}

// UsageRow sums the calls that have one Key. The rows of runs and conversations also say which those are.
type UsageRow struct {
	Key          string `json:"key"`
	Conversation string `json:"conversation,omitempty"`
	Run          string `json:"run,omitempty"`
	Agent        string `json:"agent,omitempty"`
	Title        string `json:"title,omitempty"`
	Deleted      bool   `json:"deleted,omitempty"`
	state.Usage
}

var groupings = map[string]func(state.ModelCall) UsageRow{
	"day":     func(c state.ModelCall) UsageRow { return UsageRow{Key: c.Time.UTC().Format(time.DateOnly)} },
	"agent":   func(c state.ModelCall) UsageRow { return UsageRow{Key: c.Agent} },
	"person":  func(c state.ModelCall) UsageRow { return UsageRow{Key: c.Owner} },
	"model":   func(c state.ModelCall) UsageRow { return UsageRow{Key: c.Model} },
	"purpose": func(c state.ModelCall) UsageRow { return UsageRow{Key: c.Purpose} },
	"conversation": func(c state.ModelCall) UsageRow {
		return UsageRow{Key: c.Conversation, Conversation: c.Conversation, Agent: c.Agent}
	},
	"run": func(c state.ModelCall) UsageRow {
		return UsageRow{Key: c.Conversation + "/" + c.Run, Conversation: c.Conversation, Run: c.Run, Agent: c.Agent}
	},
}

// Consumption adds up the ledger, which keeps the calls of deleted conversations too. Days are those of UTC.
func (s *Store) Consumption(query UsageQuery) (Consumption, error) {
	group := groupings[query.By]
	if group == nil {
		return Consumption{}, fault.New(fault.Invalid,
			"Consumption cannot be added up by %.40q. Give one of %s.", query.By, strings.Join(slices.Sorted(maps.Keys(groupings)), ", "))
	}
	result, sums := Consumption{Rows: []UsageRow{}}, map[UsageRow]state.Usage{}
	fits := func(wanted, value string) bool { return wanted == "" || wanted == value }
	err := s.db.Ledger.Scan(query.From, query.To, func(call state.ModelCall) {
		if fits(query.Owner, call.Owner) && fits(query.Agent, call.Agent) && fits(query.Conversation, call.Conversation) {
			row := group(call)
			if strings.HasPrefix(row.Conversation, noConversation) {
				row = UsageRow{Key: call.Purpose, Agent: call.Agent}
			}
			sums[row], result.Total = sums[row].Plus(call.Usage), result.Total.Plus(call.Usage)
		}
	})
	if err != nil {
		return result, err
	}
	for row, sum := range sums {
		row.Usage = sum
		if row.Conversation != "" {
			summary, found, err := s.db.Catalogue.Get(row.Conversation)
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
