package protocol

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// The forms of a completion and of its chunks.
type (
	chunk struct {
		ID      string   `json:"id"`
		Object  string   `json:"object"`
		Created int64    `json:"created"`
		Model   string   `json:"model"`
		Choices []choice `json:"choices"`
		Usage   *usage   `json:"usage,omitempty"`
	}
	choice struct {
		Index        int      `json:"index"`
		Delta        *message `json:"delta,omitempty"`
		Message      *message `json:"message,omitempty"`
		FinishReason *string  `json:"finish_reason"`
	}
	message struct {
		Role    string `json:"role,omitempty"`
		Content string `json:"content"`
	}
	usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
	}
)

// completion is a turn as one reply. Streamed, it is all that the main thread says; otherwise its last word alone.
type completion struct {
	head    chunk
	stream  *eventStream // nil unless it is streamed
	text    strings.Builder
	draft   growing
	answer  answer
	parted  bool // whatever comes next is another message
	usage   usage
	failure error
}

// openCompletion begins the answer to a request. It must be closed.
func openCompletion(w http.ResponseWriter, request completionRequest, id string) *completion {
	w.Header().Set("X-Should-Retry", "false") // the official clients would do the work again
	c := &completion{head: chunk{ID: "chatcmpl-" + id, Created: time.Now().Unix(), Model: request.Model}}
	if request.Stream {
		c.stream = openStream(w)
		c.delta(message{Role: "assistant"}, nil)
	}
	return c
}

func (c *completion) close() {
	if c.stream != nil {
		c.stream.close()
	}
}

func (c *completion) count(call *event.ModelCalled) {
	c.usage.Prompt += call.InputTokens
	c.usage.Completion += call.OutputTokens
	c.usage.Total = c.usage.Prompt + c.usage.Completion
}

func (c *completion) take(frame session.Frame) {
	if d := frame.Delta; d != nil {
		if c.stream != nil && d.Kind == event.TextDelta && d.Thread == event.Main {
			c.say(c.draft.add(d.Offset, d.Text))
		}
		return
	}
	switch data := frame.Event.Data.(type) {
	case *event.AssistantMessage:
		if frame.Event.Thread == event.Main {
			if c.stream == nil && c.parted {
				c.text.Reset()
			}
			c.say(c.draft.end(data.Text))
			c.draft, c.parted = growing{}, data.Stop != "length" || len(data.Calls) > 0
			c.warn(c.answer.add(data))
		}
	case *event.ModelCalled:
		c.count(data)
	case *event.RunFinished:
		c.warn(c.answer.end())
		if data.Status != event.Completed {
			c.failure = &route.Refusal{Status: http.StatusBadGateway, Detail: cmp.Or(data.Error, "The run was cancelled.")}
		}
	}
}

func (c *completion) say(text string, afresh bool) {
	if text == "" {
		return
	}
	if (c.parted || afresh) && c.text.Len() > 0 {
		text = "\n\n" + text
	}
	c.parted = false
	c.text.WriteString(text)
	if c.stream != nil {
		c.delta(message{Content: text}, nil)
	}
}

// warn adds a paragraph to the message that has just ended.
func (c *completion) warn(warning string) {
	if warning != "" {
		c.say(warning, true)
		c.parted = true
	}
}

// ask ends the reply with what the run is waiting for, if it is.
func (c *completion) ask(conversation *session.Conversation, page string) error {
	open, err := conversation.Requests()
	for _, e := range open {
		asked := e.Data.(*event.InputRequested)
		words := strings.Join(append([]string{asked.Question}, asked.Options...), "\n- ")
		if asked.Arguments != nil {
			words += "\n\n```json\n" + string(asked.Arguments) + "\n```"
		}
		if len(open) > 1 || asked.Schema != nil || asked.Kind == "review" {
			words += "\n\nDecide at " + page + ", and then say how to go on. A message before that declines it."
		}
		c.say(words, true)
	}
	return err
}

func (c *completion) delta(m message, finish *string) {
	next := c.head
	next.Object, next.Choices = "chat.completion.chunk", []choice{{Delta: &m, FinishReason: finish}}
	c.stream.send(next)
}

func (c *completion) finish(w http.ResponseWriter, r *http.Request, withUsage bool, failure error) error {
	last := c.head
	switch {
	case r.Context().Err() != nil:
		return nil //nolint:nilerr // the client has gone
	case c.stream == nil && failure != nil:
		return failure
	case c.stream == nil:
		whole := choice{Message: &message{"assistant", c.text.String()}, FinishReason: new("stop")}
		last.Object, last.Choices, last.Usage = "chat.completion", []choice{whole}, &c.usage
		return route.WriteJSON(w, http.StatusOK, last)
	case failure != nil:
		c.stream.send(route.ProblemOf(failure, r.Pattern).Document(r))
		return nil
	}
	c.delta(message{}, new("stop"))
	if withUsage {
		last.Object, last.Choices, last.Usage = "chat.completion.chunk", []choice{}, &c.usage
		c.stream.send(last)
	}
	c.stream.write("data: [DONE]\n\n")
	return nil
}
