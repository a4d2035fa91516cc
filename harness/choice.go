package harness

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

const defaultModel = "default"

// CheckEffort refuses anything but low, medium, high, and "" for the model's default.
func CheckEffort(effort string) error {
	if !slices.Contains([]string{"", "low", "medium", "high"}, effort) {
		return fault.New(fault.Invalid, "The effort %.40q is unknown; use low, medium or high, or leave it empty for the model's default.",
			effort)
	}
	return nil
}

func isDefault(name string) bool { return name == "" || name == defaultModel }

func (a *Agent) model(name string) *Model {
	if isDefault(name) {
		return cmp.Or(a.Model, a.Models[defaultModel])
	}
	return a.Models[name]
}

func (a *Agent) modelNames() []string {
	return append([]string{defaultModel}, slices.DeleteFunc(slices.Sorted(maps.Keys(a.Models)), isDefault)...)
}

// checkPrices refuses a model that gives no prices for a cost that the Definition limits.
func (a *Agent) checkPrices(m *Model) error {
	if m != nil && a.definition().Limits.Cost > 0 && m.prices == (Prices{}) {
		return fault.New(fault.Invalid,
			"limits.cost: the model %s has no prices, so its cost cannot be counted. Give it prices in its settings.", m.name)
	}
	return nil
}

func (a *Agent) checkModel(field, name string) error {
	m := a.model(name)
	if m == nil && !isDefault(name) {
		return fault.New(fault.Invalid, "%s: there is no model %q. The models are: %s.", field, name, strings.Join(a.modelNames(), ", "))
	}
	return a.checkPrices(m)
}

// chooseModel returns the model of a run, and the conversation's choice if that is what decided it.
// A chosen model that is gone is an error: its documents must not go to another provider unasked.
func (a *Agent) chooseModel(wanted string) (chosen string, m *Model, err error) {
	if own := a.definition().Model; !isDefault(own) {
		return "", a.model(own), nil // Check has passed it
	}
	m = a.model(wanted)
	switch {
	case m == nil && isDefault(wanted):
		return "", nil, fault.New(fault.Unavailable,
			"No model is set up. Choose one on the set-up page, or start the server with --model-url and --model.")
	case m == nil:
		return "", nil, fault.New(fault.Conflict, "This conversation's model %q is not on this server any more. Choose another one for it.",
			wanted)
	}
	return wanted, m, a.checkPrices(m)
}

// visionModel returns the first model that is marked as seeing, unless main is. An agent that names its model keeps it for pictures too.
func (a *Agent) visionModel(main *Model) *Model {
	if main.vision || !isDefault(a.definition().Model) {
		return nil
	}
	for _, name := range a.modelNames() {
		if m := a.model(name); m != nil && m.vision && a.checkPrices(m) == nil {
			return m
		}
	}
	return nil
}
