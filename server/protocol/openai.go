package protocol

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/agents"
)

// Routes are those under /v1, in which each published agent is a model.
func (c Config) Routes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/v1/models", Access: route.Members, Handler: route.Handler(c.listModels)},
		{Method: "GET", Path: "/v1/models/{name}", Access: route.Members, Handler: route.Handler(c.describeModel)},
		{Method: "POST", Path: "/v1/chat/completions", Access: route.Members, Handler: route.Handler(c.complete)},
	}
}

type model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

func (c Config) models() ([]model, error) {
	entries, err := c.Agents.List()
	models := []model{}
	for _, entry := range entries {
		if entry.Published != nil && entry.Name != agents.Tour {
			m := model{entry.Name, "model", 0, "werkbank"}
			for _, version := range entry.Versions {
				m.Created = max(version.Time.Unix(), 0)
			}
			models = append(models, m)
		}
	}
	return models, err
}

func (c Config) listModels(w http.ResponseWriter, _ *http.Request) error {
	models, err := c.models()
	if err != nil {
		return err
	}
	return route.WriteJSON(w, http.StatusOK, struct {
		Object string  `json:"object"`
		Data   []model `json:"data"`
	}{"list", models})
}

func (c Config) model(name string) (model, error) {
	models, err := c.models()
	for _, m := range models {
		if m.ID == name {
			return m, nil
		}
	}
	return model{}, cmp.Or(err, fault.New(fault.NotFound,
		"The model %.80q does not exist: no published agent has that name. /v1/models lists them.", name))
}

func (c Config) describeModel(w http.ResponseWriter, r *http.Request) error {
	m, err := c.model(r.PathValue("name"))
	if err != nil {
		return err
	}
	return route.WriteJSON(w, http.StatusOK, m)
}

type completionRequest struct {
	Model         string
	Messages      []Message
	Input         json.RawMessage
	User          json.RawMessage
	Metadata      json.RawMessage
	Stream        bool
	N             int
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

func (c Config) complete(w http.ResponseWriter, r *http.Request) error {
	var request completionRequest
	files, release, err := read(w, r, &request)
	if err != nil {
		return err
	}
	defer release()
	if _, err := c.model(request.Model); err != nil {
		return err
	}
	messages, err := readMessages(request.Messages, files)
	if err != nil {
		return err
	}
	history, news := split(messages)
	if len(news) == 0 || request.N > 1 {
		return fault.New(fault.Invalid, "The messages must end with one of the user's, and n must be 1.")
	}
	if isTask(r.Header, request, history, news) {
		release()
		return c.answerTask(w, r, request, messages)
	}
	ch := chatOf(r.Header, request, history)
	next, err := c.continued(auth.Actor(r), request, ch, history)
	if err != nil {
		return err
	}
	id := rand.Text()
	t, err := c.beginCompletion(r, next, id, news)
	release()
	if err != nil {
		if next.made {
			_ = next.Delete() // nothing was said in it
		}
		return err
	}
	defer t.close()
	w.Header().Set("X-Werkbank-Conversation", next.before.ID)
	reply := openCompletion(w, request, id)
	defer reply.close()
	err = cmp.Or(t.follow(reply.take), reply.failure)
	if err == nil {
		err = reply.ask(next.Conversation, c.SignIn.Origin(r)+c.SignIn.Site.Base()+"/c/"+next.before.ID)
	}
	// A client keeps a reply that has failed or was stopped, too, and may go on from it.
	marking := next.leaveMark(ch, append(messages, said{role: "assistant", text: reply.text.String()}), news)
	return reply.finish(w, r, request.StreamOptions.IncludeUsage, cmp.Or(err, marking))
}

// beginCompletion sends the user's new messages, which may be the answer to a question of the agent's.
func (c Config) beginCompletion(r *http.Request, next continuation, id string, news []said) (*turn, error) {
	command, err := send(next.Conversation, id, next.unknown, news)
	if err != nil {
		return nil, err
	}
	if open, _ := next.Requests(); len(open) == 1 && command.Text != "" { // without them, a message declines what is open
		if asked := open[0].Data.(*event.InputRequested); asked.Kind == "question" || asked.Kind == "escalation" && asked.Schema == nil {
			command = loop.Command{Type: "answer", ID: id, Request: asked.Request, Text: command.Text}
			command.Decision, command.Remember = "respond", new(false)
		}
	}
	return c.begin(r, next.Conversation, next.before.LastSeq, command)
}

// answerTask answers a request of the client's own with one model call, and leaves no conversation.
func (c Config) answerTask(w http.ResponseWriter, r *http.Request, request completionRequest, messages []said) error {
	var texts []string
	for _, s := range messages {
		texts = append(texts, s.text)
	}
	text := strings.TrimSpace(strings.Join(texts, "\n\n"))
	if text == "" {
		return fault.New(fault.Invalid, "The message is empty; give it text.")
	}
	answer, meters, err := c.Store.Complete(r.Context(), auth.Actor(r), request.Model, text)
	if err != nil && r.Context().Err() == nil {
		return err
	}
	reply := openCompletion(w, request, rand.Text())
	defer reply.close()
	for _, meter := range meters {
		reply.count(meter)
	}
	reply.say(answer, false)
	return reply.finish(w, r, request.StreamOptions.IncludeUsage, err)
}
