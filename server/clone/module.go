package clone

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Module is a clone's files, by their paths.
type Module map[string][]byte

// Zip writes the files as an archive, within one folder.
func (m Module) Zip(w io.Writer, folder string) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(m)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = file.Write(m[name])
		}
		if err != nil {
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
