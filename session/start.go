package session

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Start says what a new conversation is with.
type Start struct {
	Agent string
	Draft bool            // runs use the agent's draft, not its published version
	Input json.RawMessage // it must satisfy the agent's schema
	// Model, Effort and Libraries are those of a Choice.
	Model, Effort string
	Libraries     []string
	// Alias, if set, names the conversation. If the owner has one of that name already, Start returns that.
	Alias string
}

// Start makes a conversation, durably.
func (s *Store) Start(owner string, start Start) (state.Summary, error) {
	chosen := event.ModelChosen{Model: start.Model, Effort: start.Effort}
	if err := checkChoice(chosen); err != nil {
		return state.Summary{}, err
	}
	libraries, err := s.checkLibraries(owner, start.Libraries, nil)
	if err != nil {
		return state.Summary{}, err
	}
	if start.Alias != "" {
		release, err := s.home.lock(owner + "\x00" + state.AliasName(start.Alias))
		if err != nil {
			return state.Summary{}, err
		}
		defer release()
		if id, err := s.Aliased(owner, start.Alias); err != nil {
			return state.Summary{}, err
		} else if id != "" {
			return s.summary(id)
		}
	}
	agent, err := s.agentFor(owner, loop.AgentRef{Name: start.Agent, Draft: start.Draft})
	if err != nil {
		return state.Summary{}, err
	}
	id := newID()
	events, err := s.admit(id, owner, agent, start, nil)
	if err != nil {
		return state.Summary{}, err
	}
	if start.Alias != "" {
		events = followedBy(events, &event.ConversationAliased{Alias: start.Alias})
	}
	if chosen != (event.ModelChosen{}) {
		events = followedBy(events, &chosen)
	}
	if len(libraries) > 0 {
		events = followedBy(events, &event.LibrariesChosen{Libraries: libraries})
	}
	defer os.Remove(s.folder.Aside(id))
	head, err := logfile.Create(s.folder.Aside(id), events...)
	if err == nil {
		err = s.home.moveIn(id, head)
	}
	if err != nil {
		return state.Summary{}, err
	}
	return head.Summary(id), nil
}

// admit checks the input, and returns a conversation's first events. What a judge has cost is in the ledger, whatever it said.
func (s *Store) admit(id, owner string, agent *harness.Agent, start Start, job *event.Job) ([]event.Event, error) {
	if string(start.Input) == "null" {
		start.Input = nil
	}
	input, checks, refusal := agent.Admit(start.Input, event.ModelChosen{Model: start.Model})
	first := event.ConversationCreated{Owner: owner, Agent: start.Agent, Draft: start.Draft, Input: input, Job: job}
	events := []event.Event{created(first, state.Now())}
	for _, data := range checks {
		events = followedBy(events, data)
	}
	if len(checks) == 0 {
		return events, refusal
	}
	s.db.Ledger.NoteEvents(id, owner, start.Agent, events...)
	return events, errors.Join(refusal, s.db.Ledger.Flush())
}

// followedBy adds to a conversation's first events, as of the same time and actor.
func followedBy(events []event.Event, data event.Data) []event.Event {
	next := events[0]
	next.Seq, next.Data = uint64(len(events))+1, data
	return append(events, next)
}

func newID() string { return strings.ToLower(rand.Text()[:20]) }

func created(data event.ConversationCreated, at time.Time) event.Event {
	return event.Event{Seq: 1, Time: at, Thread: event.Main, Actor: data.Owner, Data: &data}
}
