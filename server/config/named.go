package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/outside"
)

// Named is what agents may name. It has no flags and no variables, so only who writes the file can add a program or a host.
type Named struct {
	Models   map[string]modelEntry      `yaml:"models"`
	Secrets  map[string]secret          `yaml:"secrets"`
	Programs map[string]outside.Program `yaml:"programs"`
	Tiers    map[string]rate            `yaml:"tiers"`
}

var namedKeys = []string{"models", "secrets", "programs", "tiers"}

type secret struct {
	Value string   `yaml:"value"`
	Env   string   `yaml:"env"`
	File  string   `yaml:"file"`
	Hosts []string `yaml:"hosts"`
}

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	// The parser's errors quote the start of a misplaced value, which may be a secret.
	quotedValue = regexp.MustCompile("(?s) `.*` into")
)

// IsName reports whether a model, a secret, a program or a tier may be called so.
func IsName(name string) bool { return validName.MatchString(name) }

func readNamed(raw []byte) (Named, error) {
	var file struct {
		Named `yaml:",inline"`
		Flags map[string]yaml.Node `yaml:",inline"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(raw))
	decoder.KnownFields(true)
	err := decoder.Decode(&file)
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		return Named{}, fmt.Errorf("%s; docs/configuration.md shows the form of models, secrets, programs and tiers",
			quotedValue.ReplaceAllString(wrong.Errors[0], " into"))
	} else if err != nil && !errors.Is(err, io.EOF) {
		return Named{}, err
	}
	return file.Named, cmp.Or(checkAll("models", file.Models, modelEntry.check), checkAll("secrets", file.Secrets, secret.check),
		checkAll("programs", file.Programs, checkProgram), checkAll("tiers", file.Tiers, rate.check))
}

func checkAll[T any](key string, all map[string]T, check func(entry T, name string) error) error {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !IsName(name) {
			return fmt.Errorf("%s: %.80q cannot be a name; use up to 64 letters, digits, - and _", key, name)
		}
		if err := check(all[name], name); err != nil {
			return fmt.Errorf("%s.%s: %w", key, name, err)
		}
	}
	return nil
}

func (s secret) check(string) error {
	switch {
	case given(s.Value, s.Env, s.File) != 1:
		return errors.New("give one of value, env and file")
	case len(s.Hosts) == 0:
		return errors.New("give hosts, the only ones that it may be sent to")
	case slices.ContainsFunc(s.Hosts, func(host string) bool { return host == "" || strings.ContainsAny(host, "/@*? ") }):
		return errors.New("each of hosts must be HOST or HOST:PORT, with no scheme, path or wildcard")
	}
	return nil
}

func checkProgram(p outside.Program, _ string) error {
	if len(p.Command) == 0 || p.Command[0] == "" {
		return errors.New("give command, a list of the program and its arguments")
	}
	return nil
}

func given(values ...string) int {
	return len(slices.DeleteFunc(values, func(value string) bool { return value == "" }))
}

// reveal finds a secret where the file says that it is. It does not repeat the place, where a value may stand by mistake.
func reveal(value, variable, file string) (string, error) {
	switch {
	case variable != "":
		value = strings.TrimSpace(os.Getenv(variable))
		if value == "" {
			return "", errors.New("the variable that it names is not set")
		}
	case file != "":
		raw, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("cannot read the file that it names: %w", errors.Unwrap(err))
		}
		value = strings.TrimSpace(string(raw))
		if value == "" {
			return "", errors.New("the file that it names is empty")
		}
	}
	return strings.TrimSpace(value), nil
}

// SecretHosts are the secrets without their values.
func (n Named) SecretHosts() map[string]outside.Secret {
	secrets := map[string]outside.Secret{}
	for name, s := range n.Secrets {
		secrets[name] = outside.Secret{Hosts: s.Hosts}
	}
	return secrets
}

// RevealSecrets are the secrets with their values.
func (n Named) RevealSecrets() (map[string]outside.Secret, error) {
	secrets := map[string]outside.Secret{}
	for name, s := range n.Secrets {
		value, err := reveal(s.Value, s.Env, s.File)
		if err != nil {
			return nil, fmt.Errorf("secrets.%s: %w", name, err)
		}
		secrets[name] = outside.Secret{Value: value, Hosts: s.Hosts}
	}
	return secrets, nil
}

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
		return harness.Tier{}, fmt.Errorf("there is no tier %.80q; the configuration file's tiers are [%s]",
			name, strings.Join(slices.Sorted(maps.Keys(n.Tiers)), ", "))
	}
	return harness.Tier{Name: name, Rate: float64(rate)}, nil
}
