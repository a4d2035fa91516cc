package api

import (
	"cmp"
	"encoding/json"
	"io"
	"strconv"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/server/clone"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/agents"
)

// agentHead is what stands beside a definition's fields. A PUT ignores it: see headKeys.
type agentHead struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Version int    `json:"version"`
}

func head(entry agents.Entry) agentHead { return agentHead{entry.Name, entry.Source, entry.Version} }

type agent struct {
	agentHead
	*spec.Definition
}

type listedAgent struct {
	agentHead
	Description string           `json:"description,omitempty"`
	Harness     string           `json:"harness"`
	Input       json.RawMessage  `json:"input,omitempty"`
	Changed     bool             `json:"changed"`
	Versions    []agents.Version `json:"versions"`
}

type agentList struct {
	Agents  []listedAgent  `json:"agents"`
	Choices agents.Choices `json:"choices,omitzero"`
}

// listAgents gives a member what it takes to use the published ones.
func (c Config) listAgents(r *call, _ none) (list agentList, err error) {
	entries, err := c.Agents.List()
	for _, entry := range entries {
		if shown := cmp.Or(entry.Published, entry.Draft); r.who.Admin || entry.Published != nil {
			harness, versions := cmp.Or(shown.Harness, agents.Advanced), orEmpty(entry.Versions)
			list.Agents = append(list.Agents, listedAgent{head(entry), shown.Description, harness, shown.Input, entry.Changed, versions})
		}
	}
	if r.who.Admin {
		list.Choices = c.Agents.Choices()
	}
	return list, err
}

func (c Config) describeAgent(r *call, _ none) (agent, error) {
	entry, err := c.Agents.Get(r.PathValue("name"))
	return agent{head(entry), entry.Draft}, err
}

func (c Config) saveAgent(r *call, _ none) (agent, error) {
	definition, err := readDefinition(r.w, r.Request)
	if err != nil {
		return agent{}, err
	}
	before, _ := c.Agents.Get(r.PathValue("name")) // a new one has no draft
	entry, err := c.Agents.SaveDraft(r.PathValue("name"), definition)
	route.ChangedParts(r.Request, before.Draft, entry.Draft)
	return agent{head(entry), entry.Draft}, err
}

func (c Config) publishAgent(r *call, _ struct{}) (agent, error) {
	entry, err := c.Agents.Publish(r.PathValue("name"), r.who.Name)
	route.Detail(r.Request, "version "+strconv.Itoa(entry.Version))
	return agent{head(entry), entry.Published}, err
}

func (c Config) deleteAgent(r *call, _ none) (none, error) {
	return none{}, c.Agents.Delete(r.PathValue("name"))
}

func (c Config) describeAgentVersion(r *call, _ none) (agent, error) {
	entry, err := c.Agents.Get(r.PathValue("name"))
	if err != nil {
		return agent{}, err
	}
	if entry.Version, err = strconv.Atoi(r.PathValue("n")); err != nil {
		return agent{}, fault.New(fault.Invalid, "The version is %.40q. Give a whole number.", r.PathValue("n"))
	}
	definition, err := c.Agents.At(entry.Name, entry.Version)
	return agent{head(entry), definition}, err
}

func (c Config) cloneAgent(r *call) error {
	name := r.PathValue("name")
	module, err := clone.New(c.Agents, name, c.Models.Prices())
	if err != nil {
		return err
	}
	return sendLate(r, name+".zip", func(out io.Writer) error { return module.Zip(out, name) })
}
