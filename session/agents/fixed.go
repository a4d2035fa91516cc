package agents

import (
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
)

// The agents that are built in. The first two are harnesses too.
const (
	Advanced = "advanced"
	standard = "standard"
	Tour     = "tour"
)

func (s *Store) addBuiltIns() error {
	for name, definition := range map[string]*spec.Definition{
		Advanced: {Harness: Advanced, Description: "Works on files with code, sub-agents and a plan, for as long as it takes."},
		standard: {Harness: standard, Description: "Answers within one context window, and asks a model about files."},
		Tour:     {Harness: Advanced, Description: "Follows a script to show the tools at work, with no model."},
	} {
		if err := s.addFixed(name, BuiltIn, definition); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) addFixed(name, source string, definition *spec.Definition) error {
	revision, err := revisionOf(definition)
	versions := []Version{{Version: 1, Revision: revision}}
	s.fixed[name] = Entry{Name: name, Source: source, Draft: definition, Published: definition, Version: 1, Versions: versions}
	return err
}

func (s *Store) addFolder() error {
	if s.config.Folder == "" {
		return nil
	}
	files, err := os.ReadDir(s.config.Folder)
	if err != nil {
		return fmt.Errorf("cannot read the folder that --agents names: %w", err)
	}
	s.files = map[string]string{}
	for _, file := range files {
		extension := filepath.Ext(file.Name())
		if file.IsDir() || strings.HasPrefix(file.Name(), ".") || (extension != ".yaml" && extension != ".yml") {
			continue
		}
		path := filepath.Join(s.config.Folder, file.Name())
		if err := s.addFile(strings.TrimSuffix(file.Name(), extension), path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (s *Store) addFile(name, path string) error {
	if err := checkName(name); err != nil {
		return err
	}
	if other, taken := s.fixed[name]; taken {
		return fmt.Errorf("name: there is a %s agent named %s already; rename the file", other.Source, name)
	}
	document, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	definition, err := spec.Parse(document)
	if err != nil {
		return err
	}
	s.files[name] = path
	return s.addFixed(name, File, definition)
}

// CheckFiles holds the folder's agents to all that publishing asks. A server calls it before it serves them.
func (s *Store) CheckFiles() error {
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if err := s.checkPublishable(s.fixed[name].Published); err != nil {
			return fmt.Errorf("%s: %w", s.files[name], err)
		}
		if saved, _ := s.config.Saved.Read(recordPath(name)); saved != nil {
			slog.Warn("a file hides the saved agent of the same name", "file", s.files[name])
		}
	}
	return nil
}

// CheckModelRemoval refuses to let a model go that an agent's file names, since CheckFiles would then stop the next start.
func (s *Store) CheckModelRemoval(model string) error {
	if model == DefaultModel {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		definition := s.fixed[name].Published
		needed := definition.Model == model
		for _, subagent := range definition.Subagents {
			needed = needed || subagent.Model == model
		}
		if needed {
			return fault.New(fault.Conflict, "The file of the agent %s names the model %s. "+
				"Change the file and restart the server, and then remove the model.", name, model)
		}
	}
	return nil
}
