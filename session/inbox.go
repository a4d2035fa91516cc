package session

import (
	"crypto/rand"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Waiting is an open request and its conversation. Of somebody else's conversation it tells only the id, the owner and the agent.
type Waiting struct {
	Conversation state.Summary `json:"conversation"`
	Request      event.Event   `json:"request"` // an input.requested
	Assignee     string        `json:"assignee,omitempty"`
}

// Inbox returns the open requests of a person's conversations, and those that are assigned to them, the oldest first.
func (s *Store) Inbox(person string) ([]Waiting, error) {
	summaries, err := s.db.Catalogue.WaitingFor(person)
	inbox := []Waiting{}
	for _, summary := range slices.DeleteFunc(summaries, s.isWithdrawn) {
		if summary.Owner != person {
			summary = state.Summary{ID: summary.ID, Owner: summary.Owner, Agent: summary.Agent}
		}
		err := s.with(summary.ID, func(_ *live, file *logfile.File) error {
			for _, request := range file.Head().Requests {
				if summary.Owner != person && request.Assignee != person {
					continue
				}
				e, err := file.Event(request.Seq)
				if err != nil {
					return err
				}
				inbox = append(inbox, Waiting{summary, e, request.Assignee})
			}
			return nil
		})
		if err != nil {
			s.config.Logger.Warn("a conversation was left out of the inbox", "conversation", summary.ID, "error", err)
		}
	}
	slices.SortStableFunc(inbox, func(a, b Waiting) int { return a.Request.Time.Compare(b.Request.Time) })
	return inbox, err
}

// Assign lets one more person answer an open request, in place of any other. They see nothing else of the conversation.
// With "", the request is the owner's alone.
func (c *Conversation) Assign(request, to string) error {
	return c.write(change{Assign: &event.InputAssigned{Request: request, Assignee: to}})
}

// Answer carries out an answer command of the conversation's owner, or of the person to whom its request is assigned.
func (s *Store) Answer(id, actor string, answer loop.Command) error {
	if summary, _, err := s.db.Catalogue.Get(id); err != nil {
		return err
	} else if !slices.Contains(summary.WaitingFor, actor) || s.isWithdrawn(summary) {
		return errNoRequest
	}
	answer.Type, answer.ID = "answer", rand.Text()
	if err := s.checkCommand(answer); err != nil {
		return err
	}
	return s.handle(id, actor).write(change{Answer: &answer})
}
