package clone

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/werkbank/werkbank/session/state"
)

// Module is a clone's files, by their paths.
type Module map[string][]byte

// Zip writes the files as an archive, within one folder.
func (m Module) Zip(w io.Writer, folder string) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if err := state.AddToZip(archive, folder+"/"+name, time.Now(), bytes.NewReader(m[name])); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Write puts the files into a folder that is new or empty.
func (m Module) Write(folder string) error {
	if present, err := os.ReadDir(folder); len(present) > 0 {
		return fmt.Errorf("%s is not empty; name a new or an empty folder", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot use %s; name a new or an empty folder: %w", folder, err)
	}
	for name, content := range m {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
