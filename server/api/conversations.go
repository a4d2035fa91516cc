package api

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

type newConversation struct {
	Agent     string          `json:"agent,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	Draft     bool            `json:"draft,omitempty"`
	Model     string          `json:"model,omitempty"`
	Effort    string          `json:"effort,omitempty"`
	Libraries []string        `json:"libraries,omitempty"`
}

func (c Config) create(r *call, body newConversation) (state.Summary, error) {
	if err := c.Models.CheckChoice(body.Model); err != nil {
		return state.Summary{}, err
	}
	summary, err := c.Store.Start(r.who.Name, session.Start{
		Agent: cmp.Or(body.Agent, agents.Advanced), Input: body.Input, Draft: body.Draft, Model: body.Model, Effort: body.Effort,
		Libraries: body.Libraries,
	})
	if err == nil {
		r.w.Header().Set("Location", c.Base+r.URL.Path+"/"+summary.ID)
	}
	return summary, err
}

// limit is 0 if the request gives none.
func (r *call) limit() (int, error) {
	given := r.URL.Query().Get("limit")
	limit, err := strconv.Atoi(cmp.Or(given, "0"))
	if err != nil || limit < 0 {
		return 0, fault.New(fault.Invalid, "The parameter limit is %.40q. Give a whole number.", given)
	}
	return limit, nil
}

func listQuery(r *call) (state.ListQuery, error) {
	query := r.URL.Query()
	limit, err := r.limit() // 0 is the store's default
	shared := query.Get("shared") == "true"
	return state.ListQuery{Owner: r.who.Name, Shared: shared, Text: query.Get("q"), Cursor: query.Get("cursor"), Limit: limit}, err
}

func (c Config) list(r *call, _ none) (state.ListPage, error) {
	query, err := listQuery(r)
	if err != nil {
		return state.ListPage{}, err
	}
	return c.Store.List(query)
}

func describe(r *call, _ none) (state.Summary, error) { return r.conversation.Summary() }

type conversationChange struct {
	Title  *string `json:"title,omitempty"`
	Pinned *bool   `json:"pinned,omitempty"`
	session.Choice
}

func (c Config) update(r *call, body conversationChange) (summary state.Summary, err error) {
	if body == (conversationChange{}) {
		err = fault.New(fault.Invalid, "The request changes nothing. Send title, pinned, model, effort or libraries.")
	}
	// The choice is checked first, so that a request which is refused has changed nothing.
	if err == nil && body.Model != nil {
		err = c.Models.CheckChoice(*body.Model)
	}
	if err == nil && body.Effort != nil {
		err = harness.CheckEffort(*body.Effort)
	}
	if err == nil && body.Libraries != nil {
		_, err = r.conversation.CheckLibraries(*body.Libraries)
	}
	if err == nil && body.Title != nil {
		err = r.conversation.Rename(*body.Title)
	}
	if err == nil && body.Pinned != nil {
		err = r.conversation.Pin(*body.Pinned)
	}
	if err == nil && body.Choice != (session.Choice{}) {
		err = r.conversation.Choose(body.Choice)
	}
	if err != nil {
		return summary, err
	}
	return r.conversation.Summary()
}

func remove(r *call, _ none) (none, error) { return none{}, r.conversation.Delete() }

type eventList struct {
	Events []event.Event `json:"events"`
}

func events(r *call, _ none) (eventList, error) {
	after, err := SeqAfter(r.Request)
	if err != nil {
		return eventList{}, err
	}
	page, err := r.conversation.Events(after)
	return eventList{orEmpty(page)}, err
}

func (c Config) follow(r *call) error {
	c.Sockets.Serve(r.w, r.Request, r.conversation, SocketOptions{})
	return nil
}

func command(r *call, body loop.Command) (none, error) { return none{}, r.conversation.Do(body) }

func usage(r *call, _ none) (state.Usage, error) { return r.conversation.Usage() }
