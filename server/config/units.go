package config

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness"
)

// rate is a tier's units for one call.
type rate float64

func (r rate) check(string) error { return checkAmount(float64(r)) }

func checkAmount(x float64) error {
	if x < 0 || x > 1e9 || math.IsNaN(x) {
		return fmt.Errorf("%g cannot be counted with; give a number from 0 to a billion", x)
	}
	return nil
}

// Tier finds a tier of the configuration file. Without a name it is the zero Tier.
func (n Named) Tier(name string) (harness.Tier, error) {
	rate, found := n.Tiers[name]
	if name != "" && !found {
		return harness.Tier{}, fmt.Errorf("there is no tier %.80q; the configuration file's tiers are [%s]", name, strings.Join(slices.Sorted(maps.Keys(n.Tiers)), ", "))
	}
	return harness.Tier{Name: name, Rate: float64(rate)}, nil
}
