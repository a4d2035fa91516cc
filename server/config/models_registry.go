package config

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

// ModelSources says where the models come from.
type ModelSources struct {
	Saved state.Files // of the saved ones
	// Flags fix the default model, or else Getenv may. Their window, concurrency, prices, tier and vision also hold for a saved one.
	Flags  Model
	Getenv func(string) string
	Named  Named
	// IdleTimeout and RetryFor hold for all models.
	IdleTimeout, RetryFor time.Duration
}

// Models is safe for concurrent use.
type Models struct {
	config ModelSources
	fixed  map[string]entry

	saving sync.Mutex
	mu     sync.Mutex
	file   []byte           // that the saved ones came from
	all    map[string]entry // replaced whole, never changed
}

// entry has either a model or a problem.
type entry struct {
	settings Model
	model    *harness.Model
	problem  error
}

// OpenModels fails for a fixed model that cannot be used. A saved one is listed with its problem, so that it can be corrected on the page.
func OpenModels(ctx context.Context, c ModelSources) (*Models, error) {
	if _, err := c.Named.Tier(c.Flags.Tier); err != nil {
		return nil, fmt.Errorf("--model-tier: %w", err)
	}
	settings, err := c.Named.revealModels()
	if err != nil {
		return nil, err
	}
	flagged, err := configured(ctx, c.Flags, c.Getenv)
	if err != nil {
		return nil, err
	} else if flagged != nil {
		settings[agents.DefaultModel] = *flagged
	}
	r := &Models{config: c, fixed: map[string]entry{}}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		model, err := r.build(name, settings[name])
		if err != nil && name == agents.DefaultModel {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("models.%s: %w", name, err)
		}
		r.fixed[name] = entry{settings: settings[name], model: model}
	}
	if flagged != nil && flagged.URL != "" && flagged.ContextWindow == 0 { // flags are the set-up of whoever uses them
		if err := r.fixed[agents.DefaultModel].model.CheckWindow(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.load(); err != nil {
		return nil, err
	}
	return r, nil
}

// load takes up what is saved, if that has changed. Another node may have saved it.
func (r *Models) load() error {
	raw, err := r.config.Saved.Read(state.ModelsFile)
	if err != nil {
		return fmt.Errorf("cannot read the saved models: %w", err)
	} else if r.all != nil && bytes.Equal(raw, r.file) {
		return nil
	}
	saved, err := decode(raw)
	if err != nil {
		return err
	}
	all := maps.Clone(r.fixed)
	for name, settings := range saved {
		if r.isFixed(name) {
			continue
		}
		// An unchanged model stays the same object, since runs share their back-off, their turns and the window through it.
		e, known := r.all[name]
		if !known || e.settings != settings {
			e = entry{settings: settings}
			e.model, e.problem = r.build(name, settings)
		}
		if e.problem != nil {
			slog.Warn("a saved model cannot be used; correct it on the page /setup", "model", name, "error", e.problem)
		}
		all[name] = e
	}
	r.file, r.all = raw, all
	return nil
}

func (r *Models) entries() map[string]entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.load(); err != nil {
		slog.Error("going on with the models that were last read", "error", err)
	}
	return r.all
}

func (r *Models) isFixed(name string) bool {
	_, fixed := r.fixed[name]
	return fixed
}

// inForce lays the flags over the default model's settings.
func (r *Models) inForce(name string, s Model) Model {
	if name != agents.DefaultModel {
		return s
	}
	flags := r.config.Flags
	s.ContextWindow = cmp.Or(flags.ContextWindow, s.ContextWindow)
	s.Concurrency = cmp.Or(flags.Concurrency, s.Concurrency)
	s.Prices = cmp.Or(flags.Prices, s.Prices)
	s.Tier = cmp.Or(flags.Tier, s.Tier)
	s.Vision = flags.Vision || s.Vision
	return s
}

func (r *Models) build(name string, settings Model) (*harness.Model, error) {
	s := r.inForce(name, settings)
	tier, err := r.config.Named.Tier(s.Tier)
	if err != nil {
		return nil, fault.New(fault.Invalid, "tier: %v", err)
	}
	return harness.NewModel(harness.ModelConfig{
		Provider: s.Provider, URL: s.URL, Key: s.Key, Name: s.Name, ContextWindow: s.ContextWindow, Concurrency: s.Concurrency,
		Prices: harness.Prices(s.Prices), Tier: tier, Vision: s.Vision, IdleTimeout: r.config.IdleTimeout, RetryFor: r.config.RetryFor,
	})
}

// Usable returns the models for a new run, by name, in a map of the caller's own. It lacks the default one until that is set up.
func (r *Models) Usable() map[string]*harness.Model {
	usable := map[string]*harness.Model{}
	for name, e := range r.entries() {
		if e.model != nil {
			usable[name] = e.model
		}
	}
	return usable
}

// CheckChoice refuses a name that a conversation cannot choose. The default one and "" can always be chosen.
func (r *Models) CheckChoice(name string) error {
	usable := r.Usable()
	if name == "" || name == agents.DefaultModel || usable[name] != nil {
		return nil
	}
	delete(usable, agents.DefaultModel)
	names := append([]string{agents.DefaultModel}, slices.Sorted(maps.Keys(usable))...)
	return fault.New(fault.Invalid, "There is no model %.80q. Choose one of these: %s.", name, strings.Join(names, ", "))
}

// ByPrice names the usable models that have prices, and those whose calls cost nothing.
func (r *Models) ByPrice() (priced, free []string) {
	prices := r.Prices()
	for _, name := range slices.Sorted(maps.Keys(r.Usable())) {
		if prices[name] == (harness.Prices{}) {
			free = append(free, name)
		} else {
			priced = append(priced, name)
		}
	}
	return priced, free
}

// Prices are those of all models, by name.
func (r *Models) Prices() map[string]harness.Prices {
	prices := map[string]harness.Prices{agents.DefaultModel: harness.Prices(r.config.Flags.Prices)}
	for name, e := range r.entries() {
		prices[name] = harness.Prices(r.inForce(name, e.settings).Prices)
	}
	return prices
}

// Tiers are the names that a model's tier may have.
func (r *Models) Tiers() []string { return slices.Sorted(maps.Keys(r.config.Named.Tiers)) }
