package pages

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/feed"
	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// gather keeps a fast model to as many changes a second as a reader can use.
const gather = 40 * time.Millisecond

// follow is the page's WebSocket, which sends patches.
func (c Config) follow(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	after, err := api.SeqAfter(r)
	if err != nil {
		return err
	}
	ctx := viewerContext(context.Background(), r) // the socket outlives the request
	c.Sockets.Serve(w, r, conversation, api.SocketOptions{
		Encode:    patcher(feed.New(ctx, c.feedLinks(r, conversation)), conversation, after),
		Gather:    gather,
		Translate: func(message string) string { return i18n.Error(ctx, message) },
	})
	return nil
}

// patcher turns frames, in order, into the socket's messages. The page shows the log up to after already.
// Those events are read only when the first frame comes.
func patcher(f *feed.Feed, conversation *session.Conversation, after uint64) func([]session.Frame) ([][]byte, error) {
	recall := sync.OnceValue(func() error { return conversation.Outline(after, func(e event.Event) { f.Recall(&e) }) })
	return func(frames []session.Frame) ([][]byte, error) {
		if err := recall(); err != nil {
			return nil, err
		}
		for _, frame := range frames {
			if frame.Event != nil {
				f.Event(frame.Event)
			} else {
				f.Delta(frame.Delta)
			}
		}
		message, err := f.Flush()
		return [][]byte{message}, err
	}
}

func (c Config) links(r *http.Request) ui.Links {
	return ui.Links{Base: c.Base, Conversation: r.PathValue("id")}
}

// feedLinks gives administrators a link to the settings of the model that the agent names, if it can be read.
func (c Config) feedLinks(r *http.Request, conversation *session.Conversation) ui.Links {
	links := c.links(r)
	if !auth.Who(r).Admin {
		return links
	}
	summary, err := conversation.Summary()
	if err != nil {
		return links
	}
	if agent, err := c.agentOf(r, summary); err == nil && agent.Definition != nil {
		links.AgentsModel = agent.Definition.Model
	}
	return links
}

// part is a piece of the stored log as patches: without a query, what the page opens with.
func (c Config) part(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) (err error) {
	query := r.URL.Query()
	part := feed.Part{Kind: query.Get("kind")}
	var through uint64 // the last event that the page shows, or 0 for the end of the log
	for name, field := range map[string]*uint64{"from": &part.From, "to": &part.To, "through": &through} {
		if *field, err = strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 64); err != nil {
			return fault.New(fault.Invalid, "The parameter %s is %.40q. Give an event's seq.", name, query.Get(name))
		}
	}
	var all []event.Event
	err = conversation.Outline(cmp.Or(through, math.MaxUint64), func(e event.Event) { all = append(all, e) })
	if err != nil {
		return err
	}
	frame, err := feed.Replay(context.WithoutCancel(r.Context()), c.feedLinks(r, conversation), all, part)
	if err != nil {
		return err
	}
	return send(w, "application/json", frame)
}
