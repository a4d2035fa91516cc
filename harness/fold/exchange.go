package fold

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// Exchange is a request to a person, and their answer once there is one.
type Exchange struct {
	*event.InputRequested
	Thread *Thread
	Answer *event.InputAnswered
}

// Exchange returns the call's latest request of a kind, or nil. Only an approval is ever asked for more than once.
func (c *Call) Exchange(kind string) *Exchange {
	for _, x := range slices.Backward(c.exchanges) {
		if x.Kind == kind {
			return x
		}
	}
	return nil
}

func (c *Call) asking() bool {
	return slices.ContainsFunc(c.exchanges, func(x *Exchange) bool { return x.Answer == nil })
}

// Escalated returns the first message that a guardrail keeps from the model, if there is one.
func (t *Thread) Escalated() (seq uint64, message *event.UserMessage) {
	if len(t.escalated) == 0 {
		return 0, nil
	}
	return t.escalated[0].Seq, t.escalated[0].Data.(*event.UserMessage)
}

func (s *State) request(t *Thread, data *event.InputRequested) {
	x := &Exchange{InputRequested: data, Thread: t}
	if s.Requests = append(s.Requests, x); data.Call == "" {
		t.Review = x
	} else {
		call := t.Call(data.Call)
		call.exchanges = append(call.exchanges, x)
		if data.Kind == event.Approval {
			call.Released = false
		}
	}
}

func (s *State) answer(seq uint64, data *event.InputAnswered) {
	i := slices.IndexFunc(s.Requests, func(x *Exchange) bool { return x.Request == data.Request })
	x, t := s.Requests[i], s.Requests[i].Thread
	x.Answer, s.Requests = data, append(s.Requests[:i:i], s.Requests[i+1:]...)
	switch {
	case x.Call == "":
		t.reviewed(seq, x)
	case data.Decision == event.Edit:
		t.Call(x.Call).Edit = data.Arguments
	case data.Decision == event.Respond: // it is progress, and a part of the person's request
		words := "[To your question: " + x.Question + "]\n" + data.Text + string(data.Arguments)
		t.requests = append(t.requests, entry(t.history[len(t.history)-1].Seq, &model.Message{Role: model.User, Text: words}))
		for up := t; up != nil && !data.Reused; up = up.parent {
			up.progress.changes += seq
		}
	}
}

// reviewed takes in the decision on a message or a reply. An approved reply stays under review until it is appended.
func (t *Thread) reviewed(seq uint64, x *Exchange) {
	approved := x.Answer.Decision == event.Approve
	if x.Reply != nil && approved {
		return
	}
	t.Review = nil
	if x.Reply != nil {
		if x.Answer.Decision == event.Reject {
			t.progress.verdict = "A guardrail held the reply back, and a person rejected it."
		}
		return
	}
	if _, message := t.Escalated(); approved {
		t.inbox.addMessage(seq, message)
	} else {
		t.inbox.add(seq, advised, "[The user sent a message, but a guardrail held it back and it was not approved.]")
	}
	t.escalated = t.escalated[1:]
}
