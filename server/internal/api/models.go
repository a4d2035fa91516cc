package api

import (
	"net/url"
	"strings"

	"github.com/werkbank/werkbank/server/internal/models"
	"github.com/werkbank/werkbank/server/internal/route"
)

type modelList struct {
	Models []models.Listed `json:"models"`
}

func (c Config) listModels(r *call, _ none) (modelList, error) {
	if r.who.Admin {
		return modelList{c.Models.List()}, nil
	}
	return modelList{c.Models.Offered()}, nil
}

func (c Config) saveModel(r *call, body models.Form) (models.Listed, error) {
	saved, err := c.Models.Save(r.Context(), r.PathValue("name"), body)
	if err != nil {
		return saved, err
	}
	detail := []string{saved.Settings.Provider, saved.Model}
	if address, err := url.Parse(saved.Settings.URL); err == nil && address.Host != "" {
		detail = append(detail, "at", address.Host) // where people's documents go from now on
	}
	route.Detail(r.Request, strings.Join(detail, " "))
	return saved, nil
}

func (c Config) deleteModel(r *call, _ none) (none, error) {
	if err := c.Agents.CheckModelRemoval(r.PathValue("name")); err != nil {
		return none{}, err
	}
	return none{}, c.Models.Delete(r.PathValue("name"))
}
