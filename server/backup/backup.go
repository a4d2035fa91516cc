// Package backup owns the backup of a data folder: a ZIP of its files, with a manifest at its end.
package backup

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
	"strings"
	"time"

	"github.com/werkbank/werkbank/server/shelf"
	"github.com/werkbank/werkbank/session"
)

const (
	format       = 1
	manifestName = "backup.json"
)

// Manifest describes a backup.
type Manifest struct {
	Format        int       `json:"format"`
	Time          time.Time `json:"time"`
	Conversations int       `json:"conversations"`
	// Unreadable are the ids of the conversations whose files are damaged, and which the backup lacks.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Write backs up a store and the server's own files, while work goes on.
func Write(w io.Writer, store *session.Store, files shelf.Shelf) error {
	archive, manifest := zip.NewWriter(w), Manifest{Format: format, Time: time.Now().UTC()}
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, content io.Reader) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: manifest.Time})
		if err == nil {
			_, err = io.Copy(entry, content)
		}
		if strings.HasPrefix(name, "conversations/") {
			manifest.Conversations++
		}
		return err
	}
	var err error
	if manifest.Unreadable, err = store.Snapshot(add); err != nil {
		return err
	}
	err = shelf.Names(files, func(name string) error {
		content, err := files.Read(name)
		if content == nil {
			return err
		}
		return add(name, bytes.NewReader(content))
	})
	if err != nil {
		return err
	}
	raw, err := json.Marshal(manifest)
	if err == nil {
		err = add(manifestName, bytes.NewReader(raw))
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// Describe reads the manifest of a backup, and so finds one that is cut off.
func Describe(path string) (manifest Manifest, err error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, err
	}
	var raw []byte
	if err == nil {
		defer archive.Close()
		raw, err = fs.ReadFile(archive, manifestName)
	}
	if err != nil || json.Unmarshal(raw, &manifest) != nil {
		return manifest, fmt.Errorf("%s is not a Werkbank backup, or it is cut off", path)
	}
	if manifest.Format > format {
		return manifest, fmt.Errorf("%s has format %d, which a newer Werkbank wrote; upgrade to restore it", path, manifest.Format)
	}
	return manifest, nil
}

// Restore unpacks a backup into a folder that is new or empty. If it fails, the folder is left empty.
func Restore(path, dir string) error {
	if _, err := Describe(path); err != nil {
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
	if err := unpack(path, aside); err != nil {
		return err
	}
	entries, err := os.ReadDir(aside)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(aside, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return err
}

func unpack(path, dir string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	err = os.MkdirAll(filepath.Join(dir, "conversations"), 0o700)
	for _, file := range archive.File {
		if err == nil && file.Name != manifestName && !file.FileInfo().IsDir() {
			if err = extract(file, dir); err != nil {
				err = fmt.Errorf("cannot restore %q: %w", file.Name, err)
			}
		}
	}
	return err
}

func extract(file *zip.File, dir string) error {
	name, err := filepath.Localize(file.Name)
	if err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Sync(), out.Close())
}
