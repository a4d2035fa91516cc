package pages

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
)

const (
	listPageSize = 40
	// gather keeps a fast model to as many changes a second as a reader can use.
	gather = 40 * time.Millisecond
)

func (c Config) home(w http.ResponseWriter, r *http.Request) error {
	if len(c.Models.Usable()) == 0 && auth.Who(r).Admin {
		http.Redirect(w, r, c.Base+"/setup", http.StatusSeeOther)
		return nil
	}
	return c.start(w, r)
}

func (c Config) start(w http.ResponseWriter, r *http.Request) error {
	return c.chat(w, r, state.Summary{})
}

func (c Config) conversation(w http.ResponseWriter, r *http.Request) error {
	conversation, err := c.find(r)
	if err != nil {
		return err
	}
	summary, err := conversation.Summary()
	if err != nil {
		return err
	}
	return c.chat(w, r, summary)
}

func (c Config) chat(w http.ResponseWriter, r *http.Request, current state.Summary) error {
	list, err := c.Store.List(state.ListQuery{Owner: auth.Actor(r), Limit: listPageSize})
	if err != nil {
		return err
	}
	agent, err := c.agentOf(r, current)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.ChatPage(web.Chat{
		Agent: agent, Offered: c.offeredAgents(r, current),
		Base: c.Base, Conversation: current, List: list, Retention: c.Retention, Models: c.offeredModels(),
		Scripted: current.Agent == tourAgent, MaxUpload: c.MaxUpload, MaxMessage: c.MaxMessage,
	}))
}

func (c Config) follow(w http.ResponseWriter, r *http.Request) error {
	conversation, err := c.find(r)
	if err != nil {
		return err
	}
	after, err := api.SeqAfter(r)
	if err != nil {
		return err
	}
	stream := c.stream(r, conversation)
	stream.After = after
	api.ServeSocket(w, r, conversation, api.SocketOptions{Encode: web.NewEncoder(stream), Gather: gather, Translate: translator(stream.Language)})
	return nil
}

func (c Config) stream(r *http.Request, conversation *session.Conversation) web.Stream {
	stream := web.Stream{
		Base: c.Base, Conversation: r.PathValue("id"), Language: r.Header.Get("Accept-Language"), Zone: zoneOf(r),
		Viewer: auth.Actor(r), Admin: auth.Who(r).Admin, Events: conversation.Events,
	}
	if stream.Admin { // only they get a link to its settings
		stream.AgentsModel = c.agentsModel(r, conversation)
	}
	return stream
}

// agentsModel is empty if the agent names none, or cannot be read.
func (c Config) agentsModel(r *http.Request, conversation *session.Conversation) string {
	summary, err := conversation.Summary()
	if err != nil {
		return ""
	}
	agent, err := c.agentOf(r, summary)
	if err != nil || agent.Definition == nil {
		return ""
	}
	return agent.Definition.Model
}

// part is a piece of the stored log as patches: without a query, what the page opens with.
func (c Config) part(w http.ResponseWriter, r *http.Request) error {
	conversation, err := c.find(r)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	part := web.Part{Kind: query.Get("kind")}
	for name, field := range map[string]*uint64{"from": &part.From, "to": &part.To, "through": &part.Through} {
		if *field, err = strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 64); err != nil {
			return fault.New(fault.Invalid, "The parameter %s is %.40q. Give an event's seq.", name, query.Get(name))
		}
	}
	frame, err := c.stream(r, conversation).Replay(part)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(frame) // a client that has gone needs no answer
	return nil
}

// userMessage is the whole of a message, for the page to unfold, copy or send again.
func (c Config) userMessage(w http.ResponseWriter, r *http.Request) error {
	message, err := payload[*event.UserMessage](c, r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(message) // a client that has gone needs no answer
	return nil
}

// output is the whole of a call's outcome, of which its row shows the start.
func (c Config) output(w http.ResponseWriter, r *http.Request) error {
	finished, err := payload[*event.ToolFinished](c, r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, cmp.Or(finished.Error, finished.Output)) // a client that has gone needs no answer
	return nil
}

// payload is what the event {seq} says, if it is of that type.
func payload[D event.Data](c Config, r *http.Request) (data D, err error) {
	conversation, err := c.find(r)
	if err != nil {
		return data, err
	}
	seq, err := strconv.ParseUint(r.PathValue("seq"), 10, 64)
	if err != nil || seq == 0 {
		return data, nowhere(nil, r)
	}
	events, err := conversation.Events(seq - 1)
	if err != nil {
		return data, err
	}
	if len(events) > 0 {
		if data, ok := events[0].Data.(D); ok {
			return data, nil
		}
	}
	return data, nowhere(nil, r)
}

func (c Config) find(r *http.Request) (*session.Conversation, error) {
	return c.Store.Conversation(r.PathValue("id"), auth.Actor(r))
}
