package config

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
)

// Prices are what a million tokens cost, written as INPUT,CACHED,OUTPUT.
type Prices harness.Prices

// UnmarshalText reads three numbers.
func (p *Prices) UnmarshalText(text []byte) error {
	wrong := fault.New(fault.Invalid,
		"%.40q is not prices; give those of a million input, cached and output tokens, such as 3,0.3,15", text)
	parts := strings.Split(string(text), ",")
	if len(parts) != 3 {
		return wrong
	}
	for i, price := range []*float64{&p.Input, &p.Cached, &p.Output} {
		var err error
		if *price, err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64); err != nil || *price < 0 || math.IsNaN(*price) || math.IsInf(*price, 0) {
			return wrong
		}
	}
	return nil
}

// UnmarshalYAML takes the same form as the flag, and no other.
func (p *Prices) UnmarshalYAML(node *yaml.Node) error { return p.UnmarshalText([]byte(node.Value)) }

// UnmarshalJSON takes the same form, as a string.
func (p *Prices) UnmarshalJSON(raw []byte) error { return p.UnmarshalText(bytes.Trim(raw, `"`)) }

// MarshalText writes what UnmarshalText reads.
func (p Prices) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// String is the flag's form.
func (p Prices) String() string {
	var parts []string
	for _, price := range []float64{p.Input, p.Cached, p.Output} {
		parts = append(parts, strconv.FormatFloat(price, 'f', -1, 64))
	}
	return strings.Join(parts, ",")
}

// JSONSchemaAlias makes it a string in the API's description.
func (Prices) JSONSchemaAlias() any { return "" }
