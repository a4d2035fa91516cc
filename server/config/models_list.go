package config

import (
	"maps"
	"net/url"
	"slices"

	"github.com/werkbank/werkbank/session/agents"
)

// ListedModel describes a model. It never holds a key.
type ListedModel struct {
	Name   string `json:"name"`
	Model  string `json:"model"` // its name at the provider
	Vision bool   `json:"vision"`
	Fixed  bool   `json:"fixed"` // by flags, the environment or the configuration file

	// Only administrators get these.
	Settings Model  `json:"settings,omitzero"`
	HasKey   bool   `json:"has_key,omitempty"`
	Problem  string `json:"problem,omitempty"` // why it cannot be used
}

// List is for administrators. It has the default model first, and then the others by name.
func (r *Models) List() []ListedModel {
	all := r.entries()
	list := []ListedModel{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name == agents.DefaultModel {
			list = slices.Insert(list, 0, r.describe(name, all[name]))
		} else {
			list = append(list, r.describe(name, all[name]))
		}
	}
	return list
}

// Offered is what everybody may know of the models that can be used, in the order of List.
func (r *Models) Offered() []ListedModel {
	offered := []ListedModel{}
	for _, m := range r.List() {
		if m.Problem == "" {
			offered = append(offered, ListedModel{Name: m.Name, Model: m.Model, Vision: m.Vision, Fixed: m.Fixed})
		}
	}
	return offered
}

func (r *Models) describe(name string, e entry) ListedModel {
	listed := ListedModel{Name: name, Model: e.settings.Name, Fixed: r.isFixed(name), Settings: e.settings, HasKey: e.settings.Key != ""}
	listed.Settings.Key, listed.Settings.URL = "", redact(e.settings.URL)
	if e.problem != nil {
		listed.Problem = e.problem.Error()
	} else {
		listed.Model, listed.Vision = e.model.Name(), e.model.Vision()
	}
	return listed
}

// redact hides the parts of a URL in which gateways take a key.
func redact(address string) string {
	const hidden = "xxxxx"
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	} else if parsed.User == nil && parsed.RawQuery == "" {
		return address
	}
	if parsed.User != nil {
		parsed.User = url.User(hidden)
	}
	query := parsed.Query()
	for name := range query {
		if name != "api-version" {
			query.Set(name, hidden)
		}
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}
