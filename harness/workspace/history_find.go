package workspace

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// VersionRef is what somebody knows of a file: its ID, or else a path that it has had.
type VersionRef struct {
	ID   uint64 `json:"id,omitempty"`
	Path string `json:"path,omitempty"`
	Hash string `json:"hash,omitempty"` // of a version that it had at Path
	Seq  uint64 `json:"seq,omitempty"`  // an event by which it had come to Path
}

// Files returns all files, the oldest first. The caller must not change them.
func (x *History) Files() []*FileHistory { return x.files }

// ByID returns a file, purged or not, or nil.
func (x *History) ByID(id uint64) *FileHistory {
	if at, found := x.position(id); found {
		return x.files[at]
	}
	return nil
}

func (x *History) position(id uint64) (int, bool) {
	return slices.BinarySearchFunc(x.files, id, func(file *FileHistory, id uint64) int { return cmp.Compare(file.ID, id) })
}

// At returns the file that the workspace has at a path, or nil.
func (x *History) At(path string) *FileHistory { return x.present[path] }

// Named returns the file at a path, or else the last that was deleted there, or nil. Accents may be composed or not.
func (x *History) Named(path string) *FileHistory {
	spellings := []string{path, norm.NFC.String(path), norm.NFD.String(path)}
	for _, spelling := range spellings {
		if file := x.present[spelling]; file != nil {
			return file
		}
	}
	for _, spelling := range spellings {
		if file := x.lastDeleted(spelling, ""); file != nil {
			return file
		}
	}
	return nil
}

// Find follows a reference to its file, whatever that is called now. The file may be purged, or nil.
func (x *History) Find(ref VersionRef) *FileHistory {
	if ref.ID != 0 {
		return x.ByID(ref.ID)
	}
	if ref.Seq != 0 {
		return x.lastAt(ref, true)
	}
	if file := x.Named(ref.Path); file != nil && (ref.Hash == "" || file.Has(ref.Hash)) {
		return file
	}
	return x.lastAt(ref, false)
}

// lastDeleted returns the last unpurged file that was deleted at a path, and has a version with the hash if there is one.
func (x *History) lastDeleted(path, hash string) *FileHistory {
	for _, file := range slices.Backward(x.named[path]) {
		if file.Path == path && !file.Present && !file.Purged && (hash == "" || file.Has(hash)) {
			return file
		}
	}
	return nil
}

// lastAt returns the file with the latest version that fits a reference.
func (x *History) lastAt(ref VersionRef, orPurged bool) (found *FileHistory) {
	var latest uint64
	for _, file := range x.named[ref.Path] {
		if file.Purged && !orPurged {
			continue
		}
		for _, v := range file.Versions {
			fits := v.Path == ref.Path && (ref.Hash == "" || v.Hash == ref.Hash) && (ref.Seq == 0 || v.Seq <= ref.Seq)
			if fits && v.Seq > latest {
				found, latest = file, v.Seq
			}
		}
	}
	return found
}
