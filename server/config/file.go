package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v3"
)

// BeforeResolve is kong's hook for adding the configuration file, once the flags and variables have said where it is.
func (line *CommandLine) BeforeResolve(ctx *kong.Context) error {
	var path string
	for _, flag := range ctx.Flags() {
		if flag.Name == "config" {
			path, _ = ctx.FlagValue(flag).(string)
		}
	}
	if path == "" {
		return nil
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the configuration file: %w", err)
	}
	values, err := readFlags(path, raw, keys(ctx.Model.Node))
	if err != nil {
		return err
	}
	if line.Named, err = readNamed(raw); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		// Left to itself, kong lets a file win over the environment.
		inEnvironment := slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
		if value := values[flag.Name]; value != "" && !inEnvironment {
			return value, nil
		}
		return nil, nil
	}))
	return nil
}

// keys are the flags of every command, so that one file serves them all.
func keys(node *kong.Node) (names []string) {
	for _, flag := range node.Flags {
		if flag.Name != "help" && flag.Name != "config" {
			names = append(names, flag.Name)
		}
	}
	for _, command := range node.Children {
		for _, name := range keys(command) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// readFlags keeps each value as it was written, so that it means what it would after a flag.
func readFlags(path string, raw []byte, known []string) (map[string]string, error) {
	var nodes map[string]yaml.Node
	if err := yaml.Unmarshal(raw, &nodes); err != nil {
		return nil, fmt.Errorf("%s must be YAML with one \"key: value\" to a line: %w", path, err)
	}
	values := make(map[string]string, len(nodes))
	for key, node := range nodes {
		name := strings.ReplaceAll(key, "_", "-")
		_, repeated := values[name]
		var value string
		switch {
		case slices.Contains(namedKeys, name):
			continue
		case !slices.Contains(known, name):
			return nil, fmt.Errorf("%s:%d: unknown key %q; the keys are %s",
				path, node.Line, key, strings.Join(slices.Concat(known, namedKeys), ", "))
		case repeated:
			return nil, fmt.Errorf("%s:%d: the key %q is given twice", path, node.Line, name)
		case node.Decode(&value) != nil:
			return nil, fmt.Errorf("%s:%d: the key %q takes one plain value", path, node.Line, key)
		}
		values[name] = value
	}
	return values, nil
}
