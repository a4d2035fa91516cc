package api

import (
	"net/url"

	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/server/route"
)

type modelList struct {
	Models []config.ListedModel `json:"models"`
}

func (c Config) listModels(r *call, _ none) (modelList, error) {
	if r.who.Admin {
		return modelList{c.Models.List()}, nil
	}
	return modelList{c.Models.Offered()}, nil
}

func (c Config) saveModel(r *call, body config.ModelForm) (config.ListedModel, error) {
	var before auditedModel
	for _, listed := range c.Models.List() {
		if listed.Name == r.PathValue("name") {
			before = audited(listed)
		}
	}
	saved, err := c.Models.Save(r.Context(), r.PathValue("name"), body)
	if err != nil {
		return saved, err
	}
	after := audited(saved)
	if body.Key != nil && *body.Key != "" {
		after.Key = "new"
	}
	route.Changes(r.Request, before, after)
	return saved, nil
}

// auditedModel is what the audit log may know of a model. A URL may hold a secret, so it gets the host alone.
type auditedModel struct {
	Settings config.Model `json:"settings"`
	Host     string       `json:"host"` // where people's documents go
	Key      string       `json:"key"`
}

func audited(listed config.ListedModel) auditedModel {
	model := auditedModel{Settings: listed.Settings}
	if address, err := url.Parse(listed.Settings.URL); err == nil {
		model.Host = address.Host
	}
	model.Settings.URL = ""
	return model
}

func (c Config) deleteModel(r *call, _ none) (none, error) {
	if err := c.Agents.CheckModelRemoval(r.PathValue("name")); err != nil {
		return none{}, err
	}
	return none{}, c.Models.Delete(r.PathValue("name"))
}
