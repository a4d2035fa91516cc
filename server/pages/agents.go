package pages

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
)

const maxOffered = 6 // on the start page

// shownAgent has the latest version, unless the draft is wanted or is all there is.
func shownAgent(entry agents.Entry, draft bool) web.Agent {
	agent := web.Agent{Name: entry.Name, Source: entry.Source, Definition: entry.Published,
		Version: entry.Version, Versions: entry.Versions, Changed: entry.Changed}
	if draft || entry.Published == nil {
		agent.Definition, agent.Draft = entry.Draft, true
	}
	return agent
}

// allAgents has a team's own agents first. The tour is started from the set-up page, with its sample.
func (c Config) allAgents(r *http.Request) ([]web.Agent, error) {
	entries, err := c.Agents.List()
	var own, builtIn []web.Agent
	for _, entry := range entries {
		if entry.Published == nil && !auth.Who(r).Admin {
			continue
		}
		if entry.Source != agents.BuiltIn {
			own = append(own, shownAgent(entry, false))
		} else if entry.Name != agents.Tour {
			builtIn = append(builtIn, shownAgent(entry, false))
		}
	}
	return append(own, builtIn...), err
}

// offeredAgents are for the start page, which works without them: /agents says what is wrong.
func (c Config) offeredAgents(r *http.Request, current state.Summary) []web.Agent {
	if current.ID != "" {
		return nil
	}
	all, _ := c.allAgents(r)
	all = slices.DeleteFunc(all, func(a web.Agent) bool { return a.Draft || a.Source == agents.BuiltIn })
	return all[:min(len(all), maxOffered)]
}

// agentOf is a conversation's agent, if that needs saying.
func (c Config) agentOf(r *http.Request, current state.Summary) (web.Agent, error) {
	if current.ID == "" || current.Agent == agents.Advanced || current.Agent == agents.Tour {
		return web.Agent{}, nil
	}
	conversation, err := c.Store.Conversation(current.ID, auth.Actor(r))
	if err != nil {
		return web.Agent{}, err
	}
	events, err := conversation.Events(0)
	if err != nil || len(events) == 0 {
		return web.Agent{}, err
	}
	created, ok := events[0].Data.(*event.ConversationCreated)
	agent := web.Agent{Name: current.Agent, Draft: ok && created.Draft}
	if entry, err := c.Agents.Get(current.Agent); err == nil { // a conversation outlives its agent
		agent = shownAgent(entry, agent.Draft)
	}
	return agent, nil
}

func (c Config) listAgents(w http.ResponseWriter, r *http.Request) error {
	all, err := c.allAgents(r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.AgentsPage(c.Base, all))
}

func (c Config) startAgent(w http.ResponseWriter, r *http.Request) error {
	agent, err := c.usableAgent(r, r.PathValue("name"))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.StartPage(c.Base, agent))
}

// usableAgent keeps drafts from members.
func (c Config) usableAgent(r *http.Request, name string) (web.Agent, error) {
	entry, err := c.Agents.Get(name)
	agent := shownAgent(entry, r.URL.Query().Has("draft"))
	if err == nil && agent.Draft && !auth.Who(r).Admin {
		err = fault.New(fault.Forbidden, "Only administrators can use an agent's draft.")
	}
	return agent, err
}

func (c Config) newAgent(w http.ResponseWriter, r *http.Request) error {
	definition := new(spec.Definition)
	if from := r.URL.Query().Get("from"); from != "" {
		entry, err := c.Agents.Get(from)
		if err != nil {
			return err
		}
		definition = entry.Draft
	}
	return c.editor(w, r, web.Editor{}, definition)
}

func (c Config) editAgent(w http.ResponseWriter, r *http.Request) error {
	entry, err := c.Agents.Get(r.PathValue("name"))
	if err != nil {
		return err
	}
	editor, definition := web.Editor{Agent: shownAgent(entry, true), Revision: entry.DraftRevision}, entry.Draft
	if editor.Loaded, err = strconv.Atoi(cmp.Or(r.URL.Query().Get("version"), "0")); err != nil {
		return nowhere(w, r)
	}
	if editor.Loaded != 0 {
		if definition, err = c.Agents.At(entry.Name, editor.Loaded); err != nil {
			return err
		}
	}
	return c.editor(w, r, editor, definition)
}

func (c Config) editor(w http.ResponseWriter, r *http.Request, editor web.Editor, definition *spec.Definition) (err error) {
	if editor.Fields, err = fieldsOf(definition); err != nil {
		return err
	}
	editor.Base, editor.Skills, editor.Offer = c.Base, definition.Skills, c.Agents.Choices()
	editor.Libraries = definition.Libraries
	readable, err := c.Store.Libraries(auth.Actor(r))
	if err != nil {
		return err
	}
	for _, library := range readable {
		editor.Readable = append(editor.Readable, library.Name)
	}
	return render(w, r, http.StatusOK, web.EditorPage(editor))
}

// createAgent keeps a new agent from replacing the draft of another.
func (c Config) createAgent(w http.ResponseWriter, r *http.Request) error {
	if entry, err := c.Agents.Get(r.PathValue("name")); err == nil {
		return fault.New(fault.Conflict, "name: there is an agent named %s already. Choose another name.", entry.Name)
	}
	return c.saveAgent(w, r)
}

func (c Config) saveAgent(w http.ResponseWriter, r *http.Request) error {
	var form agentForm
	if err := route.ReadJSON(w, r, &form); err != nil {
		return err
	}
	definition, err := form.definition()
	if err != nil {
		return err
	}
	name := r.PathValue("name")
	before, err := c.Agents.Get(name) // a new one has no draft
	if form.Revision != "" && form.Revision != before.DraftRevision {
		return cmp.Or(err, fault.New(fault.Conflict, "The draft has been changed elsewhere since you opened it. "+
			"Reload the page to see that; your own changes stay in their fields."))
	}
	after, err := c.Agents.SaveDraft(name, definition)
	if err != nil {
		return err
	}
	route.ChangedParts(r, before.Draft, after.Draft)
	return route.WriteJSON(w, http.StatusOK, map[string]string{"revision": after.DraftRevision})
}
