package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Publish makes a conversation of a file. It lists that last, so one that is cut off is never seen.
// A running one is left for any node to take.
func (m *Mirror) Publish(id string, file *logfile.File) error {
	var position uint64
	sent := map[string]bool{}
	err := file.Commits(func(commit *logfile.Commit) error {
		for hash, size := range commit.Contents {
			if sent[hash] {
				continue
			}
			content, err := file.Open(hash)
			if err == nil {
				sent[hash], err = true, m.conn.putContent(id, hash, &seeking{content: content}, size)
			}
			if err != nil {
				return err
			}
		}
		raw, err := commit.Encode()
		if err == nil {
			position, err = m.conn.Append(id, position, "", raw)
		}
		return err
	})
	if err != nil {
		return errors.Join(err, m.conn.Erase(id, 0))
	}
	return m.ChangeEntry(id, func(old *Entry) *Entry {
		return cmp.Or(old, &Entry{Summary: file.Head().Summary(id), Active: file.Head().Active(), Position: position})
	})
}

// seeking lets several goroutines read one content.
type seeking struct {
	mu      sync.Mutex
	content io.ReadSeeker
}

func (s *seeking) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.content.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.ReadFull(s.content, p)
}

// copyingKind is stored, so its value must stay.
const copyingKind = "absorbing"

// CopyFolder copies a data folder, which no process may be using, into the cluster. That must have no conversations,
// but for those of a CopyFolder of the same folder that was cut off. It only reads the folder, and works on copies in options.Spool,
// since opening a file takes a lock and may write. report is told of the conversations that are left out.
func (m *Mirror) CopyFolder(from state.Folder, options logfile.Options, report func(file string, fault error)) (copied int, err error) {
	ids, err := from.LogIDs()
	if err != nil {
		return 0, fmt.Errorf("%s is not a data folder: %w", from, err)
	} else if from.IsLocked() {
		return 0, from.ErrInUse()
	}
	if err := m.beginCopying(from); err != nil {
		return 0, err
	}
	// These come before any conversation arrives, and so before any run resumes.
	if err := m.copyDB(from, state.Folder(options.Spool)); err != nil {
		return 0, err
	}
	if err := state.CopyFiles(state.SharedFiles(m.db.Records), from); err != nil {
		return 0, err
	}
	for _, id := range ids {
		switch err := m.copyConversation(id, from.Log(id), options); {
		case err == nil:
			copied++
		case errors.Is(err, state.ErrDamaged):
			report(state.LogName(id), err)
		default:
			return copied, fmt.Errorf("conversation %s: %w", id, err)
		}
	}
	return copied, m.Change(copyingKind, "folder", state.To(nil))
}

func (m *Mirror) beginCopying(from state.Folder) error {
	libraries, err := m.db.Catalogue.Libraries()
	used := len(libraries) > 0
	if err := errors.Join(err, m.db.Catalogue.Each("", func(state.Summary) { used = true })); err != nil {
		return err
	}
	return m.Change(copyingKind, "folder", func(old []byte) ([]byte, error) {
		if used && state.Folder(old) != from {
			return nil, fault.New(fault.Conflict,
				"The cluster has conversations already, and nothing is merged or overwritten. Move into a new one.")
		}
		return []byte(from), nil
	})
}

func copyFile(from string, to state.Folder, name string) error {
	content, err := os.Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	return state.ExplainDisk(to.Create(name, content))
}

func (m *Mirror) copyDB(from, spool state.Folder) error {
	for _, name := range state.DBFiles {
		defer os.Remove(spool.Path(name))
		if err := copyFile(from.Path(name), spool, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	db, err := state.Open(spool)
	if err != nil {
		return err
	}
	defer db.Close()
	share := func(from, to *state.RecordFile) error {
		return from.Each(func(collection, key string, value []byte) error { return to.Share(collection, key, state.To(value)) })
	}
	return errors.Join(share(db.Records, m.db.Records), share(db.Memory.File, m.db.Memory.File),
		db.Ledger.Scan(time.Time{}, time.Now().AddDate(100, 0, 0), m.db.Ledger.Note), m.db.Ledger.Flush())
}

// A name becomes a part of subjects.
var validID = regexp.MustCompile(`^[\w-]{1,64}$`)

func (m *Mirror) copyConversation(id, original string, options logfile.Options) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("%w: its name is no conversation's id", state.ErrDamaged)
	}
	if _, listed, err := m.db.Catalogue.Get(id); listed || err != nil {
		return err
	}
	path := filepath.Join(options.Spool, "moving.db")
	defer os.Remove(path)
	if err := copyFile(original, state.Folder(options.Spool), "moving.db"); err != nil {
		return err
	}
	if err := logfile.Verify(path); err != nil {
		return fmt.Errorf("%w: %w", state.ErrDamaged, err)
	}
	file, err := logfile.Open(path, options)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := errors.Join(file.Tidy(), m.conn.Erase(id, 0), file.Meter(id, m.db.Ledger), m.db.Ledger.Flush()); err != nil {
		return err
	}
	return m.Publish(id, file)
}
