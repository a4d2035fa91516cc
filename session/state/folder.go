package state

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/harness/fault"
)

// Folder is a data folder. docs/storage.md lists what it holds.
type Folder string

// Path is where the folder has a name, which is written with slashes.
func (f Folder) Path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Logs is the folder of the conversations' files.
func (f Folder) Logs() string { return f.Path("conversations") }

// Spool is the folder for temporary files.
func (f Folder) Spool() string { return f.Path("spool") }

// LogName is that of a conversation's file, within a data folder or a backup.
func LogName(id string) string { return "conversations/" + id + ".db" }

// Log is a conversation's file.
func (f Folder) Log(id string) string { return f.Path(LogName(id)) }

// Index is the file in which a log's files are searched.
func (f Folder) Index(id string) string { return f.Path("index/" + id + ".db") }

// Aside is where a conversation's file is made, so that it appears whole or not at all.
func (f Folder) Aside(id string) string { return filepath.Join(f.Spool(), id+".db") }

// Cache is a node's data folder. It is within this one, so that a single server's data there is left alone.
func (f Folder) Cache() Folder { return Folder(f.Path("cluster-cache")) }

// LogIDs lists the conversations that have a file.
func (f Folder) LogIDs() (ids []string, err error) {
	entries, err := os.ReadDir(f.Logs())
	for _, entry := range entries {
		if id, isLog := strings.CutSuffix(entry.Name(), ".db"); isLog {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Create writes a file that is not there yet, with the folders above it.
func (f Folder) Create(name string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(f.Path(name)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.Path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// IsLocked reports whether a process has the folder's own files open.
func (f Folder) IsLocked() bool {
	db, err := bolt.Open(f.Path(LedgerFile), 0, &bolt.Options{Timeout: time.Millisecond, ReadOnly: true})
	if err == nil {
		_ = db.Close() // nothing was written
	}
	return errors.Is(err, bolterrors.ErrTimeout)
}

// InUse reports whether a process has the folder open, as a single server or as a node.
func (f Folder) InUse() bool { return f.IsLocked() || f.Cache().IsLocked() }

// ErrInUse is the refusal of a folder that another process holds.
func (f Folder) ErrInUse() error {
	return fault.New(fault.Conflict,
		"The data folder %s is in use by another Werkbank server. Stop that one, or choose another folder with --data.", f)
}
