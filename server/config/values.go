package config

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
)

// Size is a number of bytes, written like 512MB. A KB is 1,024 bytes, as it is in the limits' messages.
type Size int64

const (
	maxSize     = 1 << 60
	maxInMemory = Size(1 << 30)
	prefixes    = "KMGT"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([KMGT])I?)?B?$`)

// UnmarshalText reads a size of at least one byte.
func (s *Size) UnmarshalText(text []byte) error {
	var size float64
	if parts := sizePattern.FindStringSubmatch(strings.ToUpper(string(text))); parts != nil {
		size, _ = strconv.ParseFloat(parts[1], 64) // too many digits give +Inf
		if parts[2] != "" {
			size *= float64(unit(strings.Index(prefixes, parts[2])))
		}
	}
	if size < 1 || size > maxSize {
		return fmt.Errorf("%q is not a size; give one such as 512MB or 4GB", text)
	}
	*s = Size(size)
	return nil
}

// String uses the largest unit that gives a whole number.
func (s Size) String() string {
	for i := len(prefixes) - 1; i >= 0; i-- {
		if s%unit(i) == 0 {
			return fmt.Sprintf("%d%cB", s/unit(i), prefixes[i])
		}
	}
	return fmt.Sprintf("%dB", int64(s))
}

func unit(prefix int) Size { return 1 << (10 * (prefix + 1)) }

// Period is a duration that may also be written in days, as 90d.
type Period time.Duration

// UnmarshalText requires a unit, so that 90 is not taken for days or for seconds.
func (p *Period) UnmarshalText(text []byte) error {
	period, err := time.ParseDuration(string(text))
	if number, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		period = time.Duration(days) * 24 * time.Hour
	}
	*p = Period(period)
	if err != nil || period < 0 {
		return fmt.Errorf("%.40q is not a period; give one such as 90d or 12h", text)
	}
	return nil
}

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
		*price, err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		if err != nil || *price < 0 || math.IsNaN(*price) || math.IsInf(*price, 0) {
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
