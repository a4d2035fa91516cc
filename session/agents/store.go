// Package agents owns which agents the server has: the built-in ones, those in a folder of YAML files, and those
// that are saved in the data folder, with their drafts and versions. docs/agents.md describes them.
package agents

import (
	"errors"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tools"
	"github.com/werkbank/werkbank/session/state"
)

// The values of Entry.Source. Only an Editor agent can be changed.
const (
	BuiltIn = "built-in"
	File    = "file"
	Editor  = "editor"
)

// Entry is an agent. Its definitions may be shared, and must not be changed.
type Entry struct {
	Name   string
	Source string
	// Draft is never nil. Published is nil, and Version 0, until the agent is first published.
	Draft, Published *spec.Definition
	DraftRevision    string // the hash of Draft
	Version          int
	Versions         []Version // the oldest first
	// Changed says that publishing would make a new version.
	Changed bool
}

// Version is one publication.
type Version struct {
	Version  int       `json:"version"`
	Revision string    `json:"revision"` // the hash of its definition
	Time     time.Time `json:"time,omitzero"`
	Actor    string    `json:"actor,omitempty"`
}

// Config says where the agents are, and what they may name.
type Config struct {
	Saved  state.Files
	Folder string // of YAML files; may be empty

	// Models, which may be nil, gives them by name, DefaultModel too. It is asked anew for each use, and its map is changed.
	Models func() map[string]*harness.Model

	Secrets  map[string]outside.Secret
	Programs map[string]outside.Program
	Skills   []tools.Skill
	Limits   harness.Limits
	// The factors of a call's units may be nil.
	AdvancedFactor, StandardFactor *float64
	// RequireHuman refuses to publish an agent that has no way to escalate to a person.
	RequireHuman bool
}

// Store is safe for concurrent use. Only the process that holds the data folder may change an agent or call Resolve.
type Store struct {
	config      Config
	connections *outside.Client
	fixed       map[string]Entry  // built in, or from files
	files       map[string]string // the paths of those from files

	writing sync.Mutex // readers need no lock, as every file is replaced whole
}

// Open reads the folder of YAML files. It writes nothing and locks nothing, so it works beside a running server.
func Open(config Config) (*Store, error) {
	s := &Store{config: config, fixed: map[string]Entry{}}
	if err := errors.Join(s.addBuiltIns(), s.addFolder()); err != nil {
		return nil, err
	}
	s.connections = outside.New(config.Secrets, config.Programs)
	return s, nil
}

// Config is what the Store was opened with.
func (s *Store) Config() Config { return s.config }

// Close ends the connections to outside tools.
func (s *Store) Close() { s.connections.Close() }

// A name is also that of a file and of a Go module.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fault.New(fault.Invalid,
			"name: %.80q cannot name an agent. Use up to 64 of a-z, 0-9, - and _, and begin with a letter or a digit.", name)
	}
	return nil
}

func noSuchAgent(code fault.Code, name string) error {
	return fault.New(code, "There is no agent named %.80q. Choose one from the list of agents.", name)
}

// List returns the built-in agents, and then the others by name.
func (s *Store) List() ([]Entry, error) {
	files, err := s.config.Saved.List("agents")
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(s.fixed))
	for _, file := range files {
		if name, ok := strings.CutSuffix(file, ".json"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var builtIn, others []Entry
	for _, name := range slices.Compact(names) {
		switch entry, err := s.Get(name); {
		case err != nil:
			slog.Error("leaving an agent out of the list", "agent", name, "error", err)
		case entry.Source == BuiltIn:
			builtIn = append(builtIn, entry)
		default:
			others = append(others, entry)
		}
	}
	return append(builtIn, others...), nil
}

// Get returns an agent.
func (s *Store) Get(name string) (Entry, error) {
	if entry, ok := s.fixed[name]; ok {
		return entry, nil
	}
	saved, err := s.readRecord(name)
	if err != nil {
		return Entry{}, err
	}
	return s.entry(name, saved)
}

func (s *Store) entry(name string, saved record) (_ Entry, err error) {
	entry := Entry{Name: name, Source: Editor, Draft: saved.Draft, Version: len(saved.Versions), Versions: saved.Versions, Changed: true}
	entry.DraftRevision, err = revisionOf(saved.Draft)
	if err != nil || entry.Version == 0 {
		return entry, err
	}
	published := saved.Versions[entry.Version-1].Revision
	entry.Changed = entry.DraftRevision != published
	entry.Published, err = s.readRevision(published)
	return entry, err
}

// At returns the definition that was published as the given version.
func (s *Store) At(name string, version int) (*spec.Definition, error) {
	entry, err := s.Get(name)
	switch {
	case err != nil:
		return nil, err
	case version < 1 || version > entry.Version:
		return nil, fault.New(fault.NotFound, "The agent %s has no version %d. It has published %d.", name, version, entry.Version)
	case version == entry.Version:
		return entry.Published, nil
	}
	return s.readRevision(entry.Versions[version-1].Revision)
}
