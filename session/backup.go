package session

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

const (
	backupFormat       = 1
	backupManifestName = "backup.json"
)

// BackupManifest is the last entry of a backup, which is a ZIP of a data folder's files.
type BackupManifest struct {
	Format        int       `json:"format"`
	Time          time.Time `json:"time"`
	Conversations int       `json:"conversations"`
	Libraries     int       `json:"libraries,omitempty"`
	// Unreadable are the ids of the conversations whose files are damaged, and which the backup lacks.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Backup writes one while work goes on. Each file is as it was after one commit, which is how a crash would leave it.
// The catalogue is left out, and so is a conversation that cannot be read.
func (s *Store) Backup(w io.Writer) error {
	spool, err := os.CreateTemp(s.folder.Spool(), "snapshot-")
	if err != nil {
		return state.ExplainDisk(err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	b := &backup{store: s, archive: zip.NewWriter(w), spool: spool, manifest: BackupManifest{Format: backupFormat, Time: time.Now().UTC()}}
	b.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	// The ledger comes before the logs, which it can catch up with, and not the other way round.
	if err := s.db.Ledger.Flush(); err != nil {
		return err
	}
	if err := b.addDBFile(state.LedgerFile); err != nil {
		return err
	}
	if err := b.addConversations(); err != nil {
		return err
	}
	if err := errors.Join(b.addDBFile(state.MemoryFile), b.addDBFile(state.RecordsFile), b.addServerFiles()); err != nil {
		return err
	}
	if err := state.AddToZip(b.archive, backupManifestName, b.manifest.Time, bytes.NewReader(text.JSON(b.manifest))); err != nil {
		return err
	}
	return b.archive.Close()
}

type backup struct {
	store    *Store
	archive  *zip.Writer
	spool    *os.File
	manifest BackupManifest
}

// add copies a file by way of the disk, since a slow reader must not hold a transaction open.
func (b *backup) add(name string, write func(io.Writer) error) error {
	to := io.NewOffsetWriter(b.spool, 0)
	if err := write(to); err != nil {
		return state.ExplainDisk(err)
	}
	size, _ := to.Seek(0, io.SeekCurrent)
	return state.AddToZip(b.archive, name, b.manifest.Time, io.NewSectionReader(b.spool, 0, size))
}

func (b *backup) addDBFile(name string) error {
	return b.add(name, func(w io.Writer) error { return b.store.db.Copy(name, w) })
}

func (b *backup) addConversations() error {
	s := b.store
	ids, err := s.folder.LogIDs()
	if err := errors.Join(err, s.db.Catalogue.Each("", func(listed state.Summary) { ids = append(ids, listed.ID) })); err != nil {
		return err
	}
	libraries, err := s.db.Catalogue.Libraries()
	if err != nil {
		return err
	}
	for _, library := range libraries {
		ids = append(ids, library.ID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		copyOf := func(w io.Writer) error {
			return s.with(id, func(_ *live, file *logfile.File) error { return s.home.copy(file, w) })
		}
		err := b.add(state.LogName(id), copyOf)
		for try := 0; try < 5 && fault.Is(err, fault.NotFound) && !errors.Is(err, state.ErrNoConversation); try++ {
			time.Sleep(100 * time.Millisecond) // a purge has come in between
			err = b.add(state.LogName(id), copyOf)
		}
		switch {
		case err == nil && isLibrary(id):
			b.manifest.Libraries++
		case err == nil:
			b.manifest.Conversations++
		case errors.Is(err, state.ErrDamaged):
			b.manifest.Unreadable = append(b.manifest.Unreadable, id)
		case !errors.Is(err, state.ErrNoConversation):
			return err
		}
	}
	return nil
}

func (b *backup) addServerFiles() error {
	return state.EachFile(b.store.files, func(name string) error {
		content, err := b.store.files.Read(name)
		if content == nil {
			return err
		}
		return state.AddToZip(b.archive, name, b.manifest.Time, bytes.NewReader(content))
	})
}

// DescribeBackup reads the manifest of a backup, and so finds one that is cut off.
func DescribeBackup(path string) (manifest BackupManifest, err error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, err
	}
	var raw []byte
	if err == nil {
		defer archive.Close()
		raw, err = fs.ReadFile(archive, backupManifestName)
	}
	if err != nil || json.Unmarshal(raw, &manifest) != nil {
		return manifest, fmt.Errorf("%s is not a Werkbank backup, or it is cut off", path)
	}
	if manifest.Format > backupFormat {
		return manifest, fmt.Errorf("%s has format %d, which a newer Werkbank wrote; upgrade to restore it", path, manifest.Format)
	}
	return manifest, nil
}

// Restore unpacks a backup into a folder that is new or empty. If it fails, the folder is left empty.
func Restore(path, dir string) error {
	if _, err := DescribeBackup(path); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); err != nil {
		return err
	} else if len(entries) > 1 || len(entries) == 1 && entries[0].Name() != "lost+found" {
		return fmt.Errorf("%s is not empty, and nothing is overwritten; move it away, or name a new folder with --data", dir)
	}
	aside := filepath.Join(dir, "restoring")
	defer os.RemoveAll(aside)
	if err := unpackBackup(path, state.Folder(aside)); err != nil {
		return err
	}
	entries, err := os.ReadDir(aside)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(aside, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return err
}

func unpackBackup(path string, into state.Folder) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	err = os.MkdirAll(into.Logs(), 0o700)
	for _, file := range archive.File {
		if err == nil && file.Name != backupManifestName && !file.FileInfo().IsDir() {
			if err = extract(file, into); err != nil {
				err = fmt.Errorf("cannot restore %q: %w", file.Name, err)
			}
		}
	}
	return err
}

func extract(file *zip.File, into state.Folder) error {
	if _, err := filepath.Localize(file.Name); err != nil { // it could lead out of the folder
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return into.Create(file.Name, content)
}

// Verify checks a data folder that no process is using: each file's pages, each log, and each content's hash.
// It reports every file that has a fault, and then builds the catalogue anew. It changes nothing else,
// but that it removes a damaged index.
func Verify(folder state.Folder, report func(file string, fault error)) (conversations int, err error) {
	if folder.InUse() {
		return 0, folder.ErrInUse()
	}
	ids, err := folder.LogIDs()
	if err != nil {
		return 0, fmt.Errorf("%s is not a data folder: %w", folder, err)
	}
	for _, name := range state.DBFiles {
		if fault := state.VerifyFile(folder.Path(name)); fault != nil && !errors.Is(fault, os.ErrNotExist) {
			report(name, fault)
		}
	}
	for _, id := range ids {
		if fault := logfile.Verify(folder.Log(id)); fault != nil {
			report(state.LogName(id), fault)
		}
		if index.Verify(folder.Index(id)) != nil { // it is built anew at its next use
			if err := index.Remove(folder.Index(id)); err != nil {
				return len(ids), err
			}
		}
	}
	if messages := folder.Index(messagesIndex); index.Verify(messages) != nil {
		if err := index.Remove(messages); err != nil {
			return len(ids), err
		}
	}
	s, err := open(Config{}, folder, true)
	if err != nil {
		return len(ids), err
	}
	return len(ids), s.Close()
}
