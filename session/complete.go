package session

import (
	"context"
	"errors"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/state"
)

// noConversation begins what the ledger has in place of a conversation's id, for the calls of Complete.
const noConversation = "client-"

// Complete answers a text with one call of an agent's model, and keeps nothing but the ledger's entries. It counts against owner's quota.
func (s *Store) Complete(ctx context.Context, owner, agentName, text string) (string, []*event.ModelCalled, error) {
	id := noConversation + newID()
	if err := s.checkCommand(loop.Command{ID: id, Text: text}); err != nil {
		return "", nil, err
	}
	if err := s.maySpend(owner); err != nil {
		return "", nil, err
	}
	agent, err := s.agentFor(owner, loop.AgentRef{Name: agentName})
	if err != nil {
		return "", nil, err
	}
	answer, meters, failure := agent.Complete(ctx, text)
	if len(meters) == 0 {
		return answer, nil, failure
	}
	var events []event.Event
	for i, meter := range meters {
		events = append(events, event.Event{Seq: uint64(i) + 1, Time: state.Now(), Thread: event.Main, Actor: owner, Data: meter})
	}
	s.db.Ledger.NoteEvents(id, owner, agentName, events...)
	if s.config.Observe != nil {
		s.config.Observe(state.Summary{ID: id, Owner: owner, Agent: agentName}, events)
	}
	return answer, meters, errors.Join(failure, s.db.Ledger.Flush())
}
