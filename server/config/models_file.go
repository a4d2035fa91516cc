package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

const fileFormat = 2

type file struct {
	Format int              `json:"format"`
	Models map[string]Model `json:"models"`
}

// formatOne held the default model alone.
type formatOne struct {
	Model
	Window int `json:"context_window"`
}

// decode takes nil for no file.
func decode(raw []byte) (map[string]Model, error) {
	if raw == nil {
		return map[string]Model{}, nil
	}
	var saved file
	err := json.Unmarshal(raw, &saved)
	if saved.Format > fileFormat {
		return nil, fmt.Errorf("%s was written by a newer Werkbank; upgrade, or delete the file and set the models up again",
			state.ModelsFile)
	}
	if err == nil && saved.Format == 1 {
		var only formatOne
		err = json.Unmarshal(raw, &only)
		only.ContextWindow = only.Window
		saved.Models = map[string]Model{agents.DefaultModel: only.Model}
	}
	if err == nil && saved.Models == nil {
		err = errors.New("it has no list of models")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it and set the models up again: %w", state.ModelsFile, err)
	}
	return saved.Models, nil
}

// rewrite changes the saved models in one step, also among the nodes of a cluster.
func rewrite(on state.Files, change func(saved map[string]Model)) error {
	err := swap(on, change)
	if _, shown := errors.AsType[*fault.Error](err); err != nil && !shown {
		slog.Error("cannot save the models", "error", err)
		return fault.New(fault.Unavailable,
			"The change could not be saved. Check that the data folder is writable and its disk is not full.")
	}
	return err
}

func swap(on state.Files, change func(saved map[string]Model)) error {
	old, err := on.Read(state.ModelsFile)
	if err != nil {
		return err
	}
	saved, err := decode(old)
	if err != nil {
		return err
	}
	change(saved)
	raw, err := json.MarshalIndent(file{fileFormat, saved}, "", "  ")
	if err != nil {
		return err
	}
	return on.Swap(state.ModelsFile, old, append(raw, '\n'))
}

// Prices are those of all models, by name, for a command that opens no Models.
func (c Clone) Prices(named Named) (map[string]harness.Prices, error) {
	raw, err := state.Folder(c.Data).Read(state.ModelsFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved models: %w", err)
	}
	saved, err := decode(raw)
	prices := map[string]harness.Prices{}
	for name, settings := range saved {
		prices[name] = harness.Prices(settings.Prices)
	}
	for name, settings := range named.Models {
		prices[name] = harness.Prices(settings.Prices)
	}
	prices[agents.DefaultModel] = cmp.Or(harness.Prices(c.ModelPrices), prices[agents.DefaultModel])
	return prices, err
}
