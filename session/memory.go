package session

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Memories returns a space's memories, the latest first. If text is set, they are those that hold it, in any case.
func (s *Store) Memories(space, text string) ([]recall.Memory, error) {
	all, err := s.db.Memory.List(space)
	found, wanted := all[:0], searchable(text)
	for _, m := range all {
		if wanted == "" || m.ID == wanted || strings.Contains(searchable(m.Request+"\n"+m.Answer+"\n"+string(m.Arguments)), wanted) {
			found = append(found, m)
		}
	}
	return found, err
}

// Remember stores a memory, in place of the one whose ID it has.
func (s *Store) Remember(m recall.Memory) (recall.Memory, error) {
	m.Request, m.Answer = strings.TrimSpace(m.Request), strings.TrimSpace(m.Answer)
	switch {
	case m.Space == "" || (spec.Memory{Space: m.Space}).Check() != nil:
		return m, fault.New(fault.Invalid, "%.80q cannot name a space. Use up to 64 of a-z, 0-9, - and _.", m.Space)
	case m.Request == "":
		return m, fault.New(fault.Invalid, "The request is empty. It is what the memory is found by.")
	case m.Answer == "" && m.Arguments == nil && m.Decision != "reject":
		return m, fault.New(fault.Invalid, "The answer is empty; give it text.")
	case m.Kind == "escalation" && !isObject([]byte(m.Request)), m.Arguments != nil && !isObject(m.Arguments):
		return m, fault.New(fault.Invalid, "An escalation's request, and the values of its form, must each be a JSON object.")
	case !state.Findable(m.Request):
		return m, fault.New(fault.Invalid, "The request has no word that it could be found by. Say what it is about.")
	}
	if err := s.checkResolution(m); err != nil {
		return m, err
	}
	return s.db.Memory.Store(m)
}

// checkResolution holds an escalation's resolution to its tool, as long as the agent that it comes from is there.
func (s *Store) checkResolution(m recall.Memory) error {
	if m.Kind != "escalation" {
		return nil
	}
	for _, draft := range []bool{false, true} {
		if agent, err := s.config.Agent(loop.AgentRef{Name: m.Agent, Draft: draft}); err == nil {
			return agent.CheckResolution(m)
		}
	}
	return nil
}

// confirmOlderResolutions goes through what earlier releases have stored by default. An answer that was given to a published agent
// goes on deciding. A rejection, an answer on a draft, and one whose conversation is gone stay dormant until a person confirms them.
func (s *Store) confirmOlderResolutions() {
	var answers []recall.Memory
	err := s.db.Memory.File.Each(func(_, _ string, value []byte) error {
		var m recall.Memory
		err := json.Unmarshal(value, &m)
		if m.Dormant() && m.Decision != "reject" {
			answers = append(answers, m)
		}
		return err
	})
	for _, m := range answers {
		if s.isWithPublishedAgent(m.Conversation) {
			m.Confirmed = true
			err = errors.Join(err, s.db.Memory.Replace(m))
		}
	}
	if err != nil {
		s.config.Logger.Error("cannot confirm all older resolutions; people are asked in their place", "error", err)
	}
}

func (s *Store) isWithPublishedAgent(id string) bool {
	if _, found, _ := s.db.Catalogue.Get(id); !found {
		return false
	}
	created, err := query(s.handle(id, "").Workspace, createdIn)
	return err == nil && !created.Draft
}

func isObject(raw []byte) bool { return json.Valid(raw) && strings.TrimSpace(string(raw))[0] == '{' }

// Example proposes a memory from a completed run, such as "run-3": its messages and its last reply. It stores nothing.
func (c *Conversation) Example(run string) (recall.Memory, error) {
	if c.guest {
		return recall.Memory{}, errReadOnly
	}
	return query(c.Workspace, func(file *logfile.File) (recall.Memory, error) {
		example := recall.Memory{ID: exampleID(c.id, run), Kind: "example", Agent: file.Head().Agent, Conversation: c.id, Author: c.actor}
		var said []string
		var continued bool
		for e, err := range file.Between(0, file.Head().LastSeq) {
			if err != nil {
				return example, err
			} else if e.Run != run || e.Thread != event.Main {
				continue
			}
			switch data := e.Data.(type) {
			case *event.RunStarted:
				example.Space = data.Memory
			case *event.UserMessage:
				if data.Escalated == "" {
					said = append(said, data.Text)
				}
			case *event.AssistantMessage:
				if !continued {
					example.Answer = ""
				}
				example.Answer, continued = example.Answer+data.Text, data.Stop == "length" && len(data.Calls) == 0
			case *event.RunFinished:
				if example.Space == "" || data.Status != event.Completed {
					return example, fault.New(fault.Conflict,
						"Only a completed run of an agent that has a memory space can become an example.")
				}
				example.Request, example.Answer = beginning(strings.Join(said, "\n\n")), beginning(example.Answer)
				return example, nil
			}
		}
		return example, fault.New(fault.NotFound, "The conversation has no finished run %.40q.", run)
	})
}

// exampleID is the same each time, so that a second correction of a run replaces the first.
func exampleID(conversation, run string) string {
	sum := sha256.Sum256([]byte(conversation + " " + run))
	return hex.EncodeToString(sum[:8])
}

func beginning(long string) string {
	if len(long) <= state.MaxMemoryBytes {
		return long
	}
	return text.Head(long, state.MaxMemoryBytes-4) + " …"
}
