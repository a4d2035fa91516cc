// Package clone owns the Go module that runs one agent outside the server.
// The module names what it needs from its environment, and holds no value of a secret, a key or a program's command.
package clone

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"text/template"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tools"
	"github.com/werkbank/werkbank/session/agents"
)

// source is an agent, and all that its server offers. A clone takes only what the agent names.
type source struct {
	agents.Config
	Name       string
	Definition *spec.Definition
	Prices     map[string]harness.Prices // by model
}

//go:embed module
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"variable": variable}).ParseFS(sources, "module/*.tmpl"))

// New returns a module that runs an agent's latest version, or its draft if it has none. prices are those of the models, by name.
func New(store *agents.Store, name string, prices map[string]harness.Prices) (Module, error) {
	if name == agents.Tour {
		return nil, fault.New(fault.Conflict, "The tour is a script, and cannot be cloned. Clone the agent advanced instead.")
	}
	entry, err := store.Get(name)
	if err != nil {
		return nil, err
	}
	source := source{store.Config(), name, cmp.Or(entry.Published, entry.Draft), prices}
	needs, err := source.needs()
	if err != nil {
		return nil, err
	}
	module := Module{}
	if module["agent.yaml"], err = source.Definition.YAML(); err != nil {
		return nil, err
	}
	for _, name := range []string{"go.mod", "README.md", "main.go", "agent.go", "terminal.go"} {
		var text bytes.Buffer
		err = templates.ExecuteTemplate(&text, name+".tmpl", needs)
		module[name] = text.Bytes()
		if err == nil && path.Ext(name) == ".go" {
			module[name], err = format.Source(text.Bytes())
		}
		if err != nil {
			return nil, fmt.Errorf("cannot write the clone's %s: %w", name, err)
		}
	}
	for _, name := range source.Definition.Skills {
		at := slices.IndexFunc(source.Skills, func(skill tools.Skill) bool { return skill.Name == name })
		if at < 0 {
			return nil, missing("skill", name, "Name its folder with --skills.")
		}
		if err := module.addSkill(source.Skills[at]); err != nil {
			return nil, fmt.Errorf("cannot copy the skill %s: %w", name, err)
		}
	}
	return module, nil
}

// addSkill leaves behind what the agent cannot read either: links, and hidden files such as .env.
func (m Module) addSkill(skill tools.Skill) error {
	return fs.WalkDir(skill.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || !entry.Type().IsRegular():
			return nil
		}
		m[path.Join("skills", skill.Name, name)], err = fs.ReadFile(skill.Files, name)
		return err
	})
}

// release is this build's version, or "" if no other module could ask for it.
func release() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, module := range append(build.Deps, &build.Main) {
		tagged := strings.HasPrefix(module.Version, "v") && !strings.HasSuffix(module.Version, "+dirty")
		if module.Path == werkbank && tagged && module.Replace == nil {
			return module.Version
		}
	}
	return ""
}
