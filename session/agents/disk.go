package agents

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"regexp"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

const fileFormat = 1

// record is agents/NAME.json.
type record struct {
	Format   int              `json:"format"`
	Draft    *spec.Definition `json:"draft"`
	Versions []Version        `json:"versions,omitempty"`
	read     []byte           // as it was stored
}

// revisionFile is agents/revisions/HASH.json, which is never changed or removed.
type revisionFile struct {
	Format     int              `json:"format"`
	Definition *spec.Definition `json:"definition"`
}

var validRevision = regexp.MustCompile(`^[0-9a-f]{64}$`)

func recordPath(name string) string       { return "agents/" + name + ".json" }
func revisionPath(revision string) string { return "agents/revisions/" + revision + ".json" }

func (s *Store) readRecord(name string) (saved record, err error) {
	if validName.MatchString(name) {
		saved.read, err = s.read(recordPath(name), &saved)
	}
	switch {
	case err != nil:
	case saved.read == nil:
		err = noSuchAgent(fault.NotFound, name)
	case saved.Draft == nil:
		err = fmt.Errorf("%s is damaged: it has no draft", recordPath(name))
	}
	return saved, err
}

func (s *Store) writeRecord(name string, saved record) error {
	saved.Format = fileFormat
	return s.write(recordPath(name), saved.read, saved)
}

func (s *Store) readRevision(revision string) (_ *spec.Definition, err error) {
	var stored revisionFile
	if validRevision.MatchString(revision) {
		_, err = s.read(revisionPath(revision), &stored)
	}
	if err == nil && stored.Definition == nil {
		return nil, fault.New(fault.Conflict,
			"The agent's revision %.12q is missing from the data folder. Restore agents/revisions from a backup.", revision)
	}
	return stored.Definition, err
}

// keep stores a definition under its hash, unless it is there. The caller holds s.writing.
func (s *Store) keep(definition *spec.Definition) (revision string, err error) {
	if revision, err = revisionOf(definition); err != nil {
		return "", err
	}
	if there, err := s.config.Saved.Read(revisionPath(revision)); there != nil || err != nil {
		return revision, err
	}
	return revision, s.write(revisionPath(revision), nil, revisionFile{fileFormat, definition})
}

func revisionOf(definition *spec.Definition) (string, error) {
	raw, err := encode(definition)
	return fmt.Sprintf("%x", sha256.Sum256(raw)), err
}

// encode neither indents nor escapes HTML: both would change the raw schemas within a definition.
func encode(value any) ([]byte, error) {
	raw, err := text.Marshal(value)
	return append(raw, '\n'), err // a revision's name is the hash of these bytes
}

// read returns nil for a file that is not there.
func (s *Store) read(path string, into any) ([]byte, error) {
	raw, err := s.config.Saved.Read(path)
	if raw == nil {
		return nil, err
	}
	var head struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(raw, &head) == nil && head.Format > fileFormat {
		return nil, fault.New(fault.Conflict, "This agent was saved by a newer Werkbank. Upgrade the server to use it.")
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return raw, nil
}

func (s *Store) write(path string, old []byte, value any) error {
	raw, err := encode(value)
	if err == nil {
		err = s.config.Saved.Swap(path, old, raw)
	}
	if _, shown := errors.AsType[*fault.Error](err); err != nil && !shown {
		slog.Error("cannot store an agent", "error", err)
		return fault.New(fault.Unavailable,
			"The agent could not be stored. Check that the data folder is writable and its disk is not full.")
	}
	return err
}
