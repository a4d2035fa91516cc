package config

import (
	"cmp"
	"context"
	"strings"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
)

// ModelForm is a model as an administrator gives it.
type ModelForm struct {
	Model
	// Key, if it is nil, stands for the saved model's key, as long as the provider and the URL stay the same.
	Key *string `json:"key,omitempty"`
	// These are refused: with them, an administrator could have any of the server's secrets sent to any address.
	KeyEnv  string `json:"key-env,omitempty" jsonschema:"-"`
	KeyFile string `json:"key-file,omitempty" jsonschema:"-"`
}

// Try builds the model that Save would, without saving it. The zero ModelForm stands for the model as it is, also a fixed one.
func (r *Models) Try(name string, form ModelForm) (*harness.Model, error) {
	if present, found := r.entries()[name]; found && form == (ModelForm{}) {
		return present.model, present.problem
	}
	settings, err := r.settle(name, form)
	if err != nil {
		return nil, err
	}
	return r.build(name, settings)
}

// Save adds or replaces a model, for the runs that begin from now on. It asks the model's server whether the window is large enough.
func (r *Models) Save(ctx context.Context, name string, form ModelForm) (ListedModel, error) {
	if !IsName(name) {
		return ListedModel{}, fault.New(fault.Invalid, "%.80q cannot name a model. Use up to 64 letters, digits, - and _.", name)
	}
	settings, err := r.settle(name, form)
	if err != nil {
		return ListedModel{}, err
	}
	model, err := r.build(name, settings)
	if err != nil {
		return ListedModel{}, err
	}
	if model.Name() == "" {
		return ListedModel{}, fault.New(fault.Invalid, "The model's name at its provider is missing. Choose one from the provider's list.")
	}
	settings.Name = model.Name() // so that a later release's default does not change the model
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	if err := model.CheckWindow(ctx); err != nil {
		return ListedModel{}, err
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	if err := rewrite(r.config.Saved, func(saved map[string]Model) { saved[name] = settings }); err != nil {
		return ListedModel{}, err
	}
	return r.describe(name, entry{settings: settings, model: model}), nil
}

// Delete removes a saved model with its key. Runs at work keep it; what names it is refused from then on.
func (r *Models) Delete(name string) error {
	if err := r.editable(name); err != nil {
		return err
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	if _, found := r.entries()[name]; !found {
		return fault.New(fault.NotFound, "There is no model %.80q.", name)
	}
	return rewrite(r.config.Saved, func(saved map[string]Model) { delete(saved, name) })
}

func (r *Models) editable(name string) error {
	if r.isFixed(name) {
		return fault.New(fault.Conflict,
			"The model %s is set by the server's flags, environment or configuration file. Change it there, and restart the server.", name)
	}
	return nil
}

// settle turns a form into settings, with the secrets that the form was never shown.
func (r *Models) settle(name string, form ModelForm) (Model, error) {
	settings := form.Model
	if err := r.editable(name); err != nil {
		return settings, err
	}
	switch {
	case form.KeyEnv != "" || form.KeyFile != "":
		return settings, fault.New(fault.Invalid,
			`Only the configuration file can have key-env and key-file. Give the key itself, as "key".`)
	case settings.Concurrency < 0:
		return settings, fault.New(fault.Invalid, "The concurrency is negative. Give a number of calls, or 0 for no limit.")
	}
	settings.Provider = cmp.Or(settings.Provider, "compatible")
	settings.URL = strings.TrimSpace(settings.URL)
	saved := r.entries()[name].settings
	if settings.URL != "" && settings.URL == redact(saved.URL) {
		settings.URL = saved.URL
	}
	if form.Key != nil {
		settings.Key = strings.TrimSpace(*form.Key)
	} else if settings.Provider == saved.Provider && settings.URL == saved.URL {
		settings.Key = saved.Key
	}
	return settings, nil
}
