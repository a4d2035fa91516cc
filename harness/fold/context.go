package fold

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// context is what a thread's model sees.
type context struct {
	// history has every call followed by its result, but for those still open. messages and history run in step.
	// Both are only ever appended to or replaced, so a View stays valid.
	history  []Entry
	messages []*model.Message
	tokens   int // the sum of history's
	inbox    inbox
	requests []Entry // what people have said in this run
	count    Count
	reported int // for the reply that comes next
	// Today is the date that the context holds, if it holds one.
	Today event.DateTold
}

// Entry is a message of a context.
type Entry struct {
	*model.Message
	// Seq is that of the reply that the message is, leads to, or is a result of.
	Seq    uint64
	Tokens int  // estimated
	Stub   bool // it stands in for a result that went to a file
}

// Count relates the provider's count of the last request to our estimate of that request's messages.
type Count struct{ Reported, Estimated int }

// View is a context at one moment. It may be read without a lock.
type View struct {
	History  []Entry
	Requests []Entry
	Plan     []event.Todo
	// News is what has come since the last request, as of the event Seen. It may be empty.
	News string
	Seen uint64
	// Tokens estimates all of Messages.
	Tokens int
	Count  Count
	// Messages are those of the next request. They are shared with every earlier one, wire forms included.
	Messages []*model.Message
}

// View returns a thread's context as it is now.
func (s *State) View(t *Thread) View {
	v := View{History: t.history, Requests: t.requests, Plan: t.Plan, News: t.inbox.news(),
		Seen: s.Seq, Tokens: t.tokens, Count: t.count, Messages: slices.Clip(t.messages)}
	if message := t.inbox.message(); message != nil {
		v.Messages, v.Tokens = append(v.Messages, message), v.Tokens+model.MessageTokens(message)
	}
	return v
}

func entry(seq uint64, message *model.Message) Entry {
	return Entry{Message: message, Seq: seq, Tokens: model.MessageTokens(message)}
}

func (c *context) add(e Entry) {
	c.history, c.messages, c.tokens = append(c.history, e), append(c.messages, e.Message), c.tokens+e.Tokens
}

func (c *context) meter(call *event.ModelCalled) {
	if call.Purpose == "step" || call.Purpose == "subagent" {
		c.reported = call.InputTokens
	}
}

func (c *context) addReply(seq, seen uint64, reply *model.Message) {
	taken := c.inbox.take(seen)
	if message := taken.message(); message != nil {
		c.add(entry(seq, message))
	}
	for _, n := range *taken {
		if n.kind == said {
			c.requests = append(c.requests, entry(seq, &model.Message{Role: model.User, Text: n.text}))
		}
	}
	if c.reported > 0 {
		c.count, c.reported = Count{c.reported, c.tokens}, 0
	}
	c.add(entry(seq, reply))
}

func (c *context) addResult(result *model.Message) {
	c.add(entry(c.history[len(c.history)-1].Seq, result))
}

func (c *context) compact(data *event.ContextCompacted) {
	if data.Stage == event.StageMessage {
		c.inbox.replace(data.Through, data.Text)
		return
	}
	old := c.history
	c.history, c.messages, c.tokens = nil, nil, 0
	if data.Stage == event.StageSummary {
		old, c.Today = after(old, data.Through), event.DateTold{}
		if len(old) == 0 || old[0].Role == model.User {
			old = c.joinSummary(data.Text, old)
		} else {
			c.add(entry(data.Through, &model.Message{Role: model.User, Text: data.Text}))
		}
	}
	stubs := make(map[string]string, len(data.Results))
	for _, stub := range data.Results {
		stubs[stub.Call] = stub.Text
	}
	for _, e := range old {
		if text, ok := stubs[e.CallID]; ok {
			e = entry(e.Seq, &model.Message{Role: model.Result, CallID: e.CallID, Failed: e.Failed, Text: text})
			e.Stub = true
		}
		c.add(e)
	}
}

// joinSummary puts a summary into the user message that follows it, and returns the entries after that.
func (c *context) joinSummary(summary string, kept []Entry) []Entry {
	if len(kept) == 0 {
		c.inbox.summarise(summary)
		return nil
	}
	c.add(entry(kept[0].Seq, &model.Message{Role: model.User, Text: summary + "\n\n" + kept[0].Text}))
	return kept[1:]
}

// after returns the entries of the steps whose replies follow the event seq.
func after(entries []Entry, seq uint64) []Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Seq > seq }); i >= 0 {
		return entries[i:]
	}
	return nil
}
