package pages

import (
	"cmp"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
	"github.com/werkbank/werkbank/web/markdown"
)

const listPageSize = 40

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

func (c Config) conversation(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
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
	libraries, err := c.Store.Libraries(auth.Actor(r))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.ChatPage(web.Chat{
		Agent: agent, Libraries: libraries, Offered: c.offeredAgents(r, current),
		Base: c.Base, Conversation: current, List: list, Retention: c.Retention, Models: c.offeredModels(),
		Scripted: current.Agent == agents.Tour, MaxUpload: c.MaxUpload, MaxMessage: c.MaxMessage,
	}))
}

// userMessage is the whole of a message, for the page to unfold, copy or send again.
func userMessage(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	message, err := payload[*event.UserMessage](r, conversation)
	if err != nil {
		return err
	}
	return route.WriteJSON(w, http.StatusOK, message)
}

// output is the whole of a call's outcome, of which its row shows the start.
func output(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	finished, err := payload[*event.ToolFinished](r, conversation)
	if err != nil {
		return err
	}
	return send(w, "text/plain; charset=utf-8", []byte(cmp.Or(finished.Error, finished.Output)))
}

// payload is what the event {seq} says, if it is of that type.
func payload[D event.Data](r *http.Request, conversation *session.Conversation) (data D, err error) {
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

// A conversationHandler is a handler below /c/{id}.
type conversationHandler func(http.ResponseWriter, *http.Request, *session.Conversation) error

// within finds the conversation for a handler.
func (c Config) within(handle conversationHandler) route.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		conversation, err := c.Store.Conversation(r.PathValue("id"), auth.Actor(r))
		if err != nil {
			return err
		}
		return handle(w, r, conversation)
	}
}

// transcript is the conversation as a Markdown download. The link that leads here names the file.
func transcript(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	summary, err := conversation.Summary()
	if err != nil {
		return err
	}
	var said markdown.Transcript
	if err := conversation.Scan(math.MaxUint64, said.Add); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", "attachment")
	return send(w, "text/markdown; charset=utf-8", []byte(said.Markdown(r.Context(), summary.Title)))
}

// maxSearch is in bytes, and above what the page's search box lets through.
const maxSearch = 1000

func searchOf(r *http.Request) (string, error) {
	search := strings.TrimSpace(r.URL.Query().Get("q"))
	if len(search) > maxSearch {
		return "", fault.New(fault.TooLarge, "A search may have up to %d bytes. Use fewer words.", maxSearch)
	}
	return search, nil
}

// list is a page of entries.
func (c Config) list(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	search, err := searchOf(r)
	if err != nil {
		return err
	}
	page, err := c.Store.List(state.ListQuery{Owner: auth.Actor(r), Text: search, Cursor: query.Get("cursor"), Limit: listPageSize})
	if err != nil {
		return err
	}
	list := web.List{Base: c.Base, Current: query.Get("current"), Page: page, Search: search, Now: time.Now(), Retention: c.Retention}
	return render(w, r, http.StatusOK, web.ConversationList(list))
}
