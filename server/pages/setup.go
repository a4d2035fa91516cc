package pages

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/web"
)

const (
	listTimeout = 30 * time.Second
	testTimeout = 3 * time.Minute // a local server may first have to load the model
)

func (c Config) setup(w http.ResponseWriter, r *http.Request) error {
	setup := web.Setup{Base: c.Base, Tiers: c.Models.Tiers(), Programs: c.Programs}
	for _, listed := range c.Models.List() {
		setup.Models = append(setup.Models, shownModel(listed))
	}
	setup.Form = formFor(r.URL.Query().Get("model"), setup.Models)
	return render(w, r, http.StatusOK, web.SetupPage(setup))
}

// formFor edits the model of that name, or adds it if it is missing. Without a name, it adds the default model if that is missing.
func formFor(name string, all []web.Model) web.Model {
	named := config.IsName(name)
	if !named {
		name = agents.DefaultModel
	}
	switch at := slices.IndexFunc(all, func(m web.Model) bool { return m.Name == name }); {
	case at < 0:
		return web.Model{Name: name}
	case named && !all[at].Fixed:
		return all[at]
	}
	return web.Model{}
}

func shownModel(m config.ListedModel) web.Model {
	s := m.Settings
	shown := web.Model{
		Name: m.Name, Model: m.Model, Provider: s.Provider, URL: s.URL, Window: s.ContextWindow, Concurrency: s.Concurrency,
		Tier: s.Tier, Vision: m.Vision, HasKey: m.HasKey, Fixed: m.Fixed, Problem: m.Problem,
	}
	if s.Prices != (config.Prices{}) {
		shown.Prices = s.Prices.String()
	}
	return shown
}

func (c Config) offeredModels() (offered []web.OfferedModel) {
	for _, m := range c.Models.Offered() {
		offered = append(offered, web.OfferedModel{Name: m.Name, Model: m.Model})
	}
	return offered
}

func (c Config) listModels(w http.ResponseWriter, r *http.Request) error {
	model, err := c.tryModel(w, r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), listTimeout)
	defer cancel()
	names, err := model.List(ctx)
	if err != nil {
		return err
	}
	return route.WriteJSON(w, http.StatusOK, append([]string{}, names...))
}

func (c Config) testModel(w http.ResponseWriter, r *http.Request) error {
	model, err := c.tryModel(w, r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), testTimeout)
	defer cancel()
	if err := model.Check(ctx); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// tryModel takes the body that PUT /api/v1/models/{name} does, with the name as ?model=. Without a body, it is that model as it is.
func (c Config) tryModel(w http.ResponseWriter, r *http.Request) (*harness.Model, error) {
	var form config.ModelForm
	if err := route.ReadJSON(w, r, &form); err != nil {
		return nil, err
	}
	return c.Models.Try(r.URL.Query().Get("model"), form)
}
