package session

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// CopyFolder copies the data folder dir, which no process may be using, into the cluster of this Store. The cluster must have no
// conversations, but for those of a CopyFolder of the same folder that was cut off. It only reads the folder.
// first is called before any conversation arrives, and so before any run resumes. report is told of those that are left out.
func (s *Store) CopyFolder(dir string, first func() error, report func(file string, fault error)) (conversations int, err error) {
	n, isNode := s.home.(*node)
	source := &Store{config: Config{Dir: dir}}
	ids, err := source.stored()
	switch {
	case !isNode:
		return 0, errors.New("only a Store in a cluster can absorb a data folder")
	case err != nil:
		return 0, fmt.Errorf("%s is not a data folder: %w", dir, err)
	case state.Locked(filepath.Join(dir, ledgerFile)):
		return 0, state.InUse(dir)
	}
	if err := n.beginCopying(dir); err != nil {
		return 0, err
	}
	if err := n.copyState(dir); err != nil {
		return 0, err
	}
	if err := first(); err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := n.copyConversation(id, source.path(id)); errors.Is(err, state.ErrDamaged) {
			report("conversations/"+id+".db", err)
		} else if err != nil {
			return conversations, fmt.Errorf("conversation %s: %w", id, err)
		} else {
			conversations++
		}
	}
	return conversations, n.state.Change(copyingKind, "folder", func([]byte) ([]byte, error) { return nil, nil })
}

// copyingKind is stored, so its value must stay.
const copyingKind = "absorbing"

func (n *node) beginCopying(dir string) error {
	used := false
	if err := n.store.catalogue.Each("", func(Summary) { used = true }); err != nil {
		return err
	}
	return n.state.Change(copyingKind, "folder", func(old []byte) ([]byte, error) {
		if used && string(old) != dir {
			return nil, fault.New(fault.Conflict, "The cluster has conversations already, and nothing is merged or overwritten. Move into a new one.")
		}
		return []byte(dir), nil
	})
}

// onCopy lets use open a file, which takes a lock and may write, without touching it.
func (n *node) onCopy(path string, use func(copied string) error) error {
	from, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.CreateTemp(n.store.spool(), filepath.Base(path)+"-")
	if err != nil {
		return err
	}
	defer os.Remove(to.Name())
	_, err = io.Copy(to, from)
	if err := errors.Join(err, to.Close()); err != nil {
		return state.ExplainDisk(err)
	}
	return use(to.Name())
}

func (n *node) copyState(dir string) error {
	s := n.store
	err := n.onCopy(filepath.Join(dir, recordsFile), func(path string) error {
		all, err := state.OpenRecords(path)
		if err != nil {
			return err
		}
		defer all.Close()
		return all.Each(func(collection, key string, value []byte) error {
			return s.records.Change(collection, key, func([]byte) ([]byte, error) { return value, nil })
		})
	})
	err = errors.Join(err, n.onCopy(filepath.Join(dir, memoryFile), func(path string) error {
		all, err := state.OpenSpaces(path)
		if err != nil {
			return err
		}
		defer all.Close()
		return all.Each(s.memory.Share)
	}))
	return errors.Join(err, n.onCopy(filepath.Join(dir, ledgerFile), func(path string) error {
		all, err := state.OpenLedger(path)
		if err != nil {
			return err
		}
		defer all.Close()
		return errors.Join(all.Scan(time.Time{}, time.Now().AddDate(100, 0, 0), s.ledger.Note), s.ledger.Flush())
	}))
}

// A name becomes a part of subjects.
var validID = regexp.MustCompile(`^[\w-]{1,64}$`)

func (n *node) copyConversation(id, path string) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("%w: its name is no conversation's id", state.ErrDamaged)
	}
	if _, listed, err := n.store.catalogue.Get(id); listed || err != nil {
		return err
	}
	return n.onCopy(path, func(path string) error {
		if err := logfile.Verify(path); err != nil {
			return fmt.Errorf("%w: %w", state.ErrDamaged, err)
		}
		file, err := logfile.Open(path, n.store.fileOptions())
		if err != nil {
			return err
		}
		defer file.Close()
		if err := errors.Join(file.Tidy(), n.conn.Erase(id, 0), n.store.catchUp(id, file), n.store.ledger.Flush()); err != nil {
			return err
		}
		return n.publish(id, file, isActive(file.Head()))
	})
}
