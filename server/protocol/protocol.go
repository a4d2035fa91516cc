// Package protocol owns the adapters by which clients of other protocols run agents: AG-UI, and OpenAI's Chat Completions.
// Both turn a request into commands on a conversation, and its frames into a stream. docs/protocols.md describes them.
package protocol

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

// Config is what the adapters work on.
type Config struct {
	Store  *session.Store
	Agents *agents.Store
	SignIn *auth.SignIn
	// Stopping ends when the server takes no more requests, and with it the streams.
	Stopping context.Context
}

// turn is a conversation's frames from some commands up to the end or the suspension of their run.
type turn struct {
	subscription *session.Subscription
	after        state.Summary // the commands
	seq          uint64
	ctx          context.Context
	close        func()
}

// begin carries out commands, and follows the conversation from an event on. The turn must be closed.
func (c Config) begin(r *http.Request, conversation *session.Conversation, from uint64, commands ...loop.Command) (*turn, error) {
	subscription, err := conversation.Subscribe(from)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(r.Context())
	release := auth.Who(r).Watch(func() {
		cancel(&route.Refusal{Status: http.StatusUnauthorized, Detail: "Your access has been revoked."})
	}, func() {})
	stop := context.AfterFunc(c.Stopping, func() {
		cancel(fault.New(fault.Unavailable, "The server is stopping. The run goes on when it is back."))
	})
	t := &turn{subscription: subscription, seq: from, ctx: ctx, close: func() { stop(); release(); cancel(nil); subscription.Close() }}
	for _, command := range commands {
		if err == nil {
			err = conversation.Do(command)
		}
	}
	if err == nil {
		t.after, err = conversation.Summary()
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// follow hands over the turn's frames. A client that goes away ends it, and not the run.
func (t *turn) follow(each func(session.Frame)) error {
	for over := t.after.Status != "running" && t.seq >= t.after.LastSeq; !over; {
		frames, err := t.subscription.Next(t.ctx)
		if err != nil {
			return cmp.Or(context.Cause(t.ctx), err)
		}
		for _, frame := range frames {
			each(frame)
			if e := frame.Event; e != nil && e.Seq >= t.after.LastSeq {
				over = t.after.Status != "running" || e.Type() == "run.finished" || e.Type() == "run.suspended"
				if over {
					break
				}
			}
		}
	}
	return nil
}

// growing is a text of which a client has been sent a part, which cannot be taken back.
type growing struct{ sent, whole strings.Builder }

// add takes in a delta, and returns what is new of the text. After a retry, that may be all of it afresh.
func (g *growing) add(offset int, text string) (news string, afresh bool) {
	if offset == 0 {
		g.whole.Reset()
	}
	inStep := g.whole.Len() == g.sent.Len()
	g.whole.WriteString(text)
	whole, sent := g.whole.String(), g.sent.String()
	switch {
	case inStep:
		news = text
	case strings.HasPrefix(sent, whole):
	case strings.HasPrefix(whole, sent):
		news = whole[len(sent):]
	default:
		news, afresh = whole, true
		g.sent.Reset()
	}
	g.sent.WriteString(news)
	return news, afresh
}

// end takes in the whole text.
func (g *growing) end(text string) (news string, afresh bool) {
	if sent := g.sent.String(); len(text) < len(sent) && strings.HasPrefix(sent, text) {
		return text, true
	}
	return g.add(0, text)
}
