package workspace

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
)

// FileHistory is a file from its first version on, under all its names.
type FileHistory struct {
	ID      uint64 // the seq of the event that created it
	Path    string // its latest
	Present bool   // it is in the workspace
	Purged  bool
	// Versions are oldest first. A purged file keeps them, so that what refers to it finds no other file instead.
	Versions []Version

	members []*FileHistory // what was unpacked from it
}

// Version is an event that stored a file.
type Version struct {
	Seq        uint64
	Path, Hash string
}

// Latest is the file's last version.
func (f *FileHistory) Latest() Version { return f.Versions[len(f.Versions)-1] }

// Has reports whether some version has this content.
func (f *FileHistory) Has(hash string) bool {
	return slices.ContainsFunc(f.Versions, func(v Version) bool { return v.Hash == hash })
}

// Unpacked returns the unpurged files that came out of this one, also by way of an archive within it.
func (f *FileHistory) Unpacked() (files []*FileHistory) {
	for _, member := range f.members {
		if !member.Purged {
			files = append(files, member)
		}
		files = append(files, member.Unpacked()...)
	}
	return files
}

// History is all files after some number of events. It is not safe for concurrent use.
type History struct {
	files   []*FileHistory // by ID
	present map[string]*FileHistory
	named   map[string][]*FileHistory // all that have had a path, the latest last
	// vacated are the paths that a rewind has taken a file from, and has yet to say something about.
	vacated map[string]Version
}

// NewHistory returns the index of an empty log.
func NewHistory() *History {
	return &History{present: map[string]*FileHistory{}, named: map[string][]*FileHistory{}, vacated: map[string]Version{}}
}

// Apply folds in the next event, and returns the files that it has changed. The one that the event is about comes first.
func (x *History) Apply(e event.Event) []*FileHistory {
	switch data := e.Data.(type) {
	case *event.FileChanged:
		delete(x.vacated, data.Path)
		if data.Deleted {
			return x.remove(data)
		}
		return x.store(x.identify(e, data), Version{e.Seq, data.Path, data.Hash})
	case *event.FilePurged:
		if file := x.ByID(data.ID); file != nil && !file.Present {
			file.Purged = true
			return []*FileHistory{file}
		}
	case *event.ConversationRewound:
		x.refill()
	}
	return nil
}

func (x *History) remove(change *event.FileChanged) (changed []*FileHistory) {
	if file := x.present[change.Path]; file != nil {
		file.Present = false
		delete(x.present, change.Path)
		changed = append(changed, file)
	}
	if !change.Purged {
		return changed
	}
	// Without an ID, a purge is of all that was last at the path.
	for _, file := range x.named[change.Path] {
		if file.Path != change.Path || file.Purged || change.ID != 0 && change.ID != file.ID {
			continue
		}
		file.Purged = true
		if !slices.Contains(changed, file) {
			changed = append(changed, file)
		}
	}
	return changed
}

// identify finds the file that a new version belongs to, or creates it.
func (x *History) identify(e event.Event, change *event.FileChanged) *FileHistory {
	if file := x.ByID(change.ID); file != nil && !file.Purged {
		return file
	}
	if change.From != "" {
		if file := x.lastDeleted(change.From, ""); file != nil {
			return file
		}
	}
	if e.Command != "" { // a rewind that does not say which file it puts back
		if file := x.lastAt(VersionRef{Path: change.Path, Hash: change.Hash}, false); file != nil {
			return file
		}
	}
	if file := x.present[change.Path]; file != nil {
		return file
	}
	if file := x.lastDeleted(change.Path, change.Hash); file != nil { // the same bytes under the same name
		return file
	}
	file := &FileHistory{ID: e.Seq}
	if change.Unpacked && len(change.Sources) > 0 {
		if archive := x.lastAt(VersionRef{Path: change.Sources[0].Path, Hash: change.Sources[0].Hash}, false); archive != nil {
			archive.members = append(archive.members, file)
		}
	}
	x.add(file)
	return file
}

func (x *History) add(file *FileHistory) {
	at, _ := x.position(file.ID)
	x.files = slices.Insert(x.files, at, file)
}

func (x *History) store(file *FileHistory, version Version) []*FileHistory {
	changed := []*FileHistory{file}
	if file.Present && file.Path != version.Path {
		x.vacated[file.Path] = Version{version.Seq, file.Path, file.Latest().Hash}
		delete(x.present, file.Path)
	}
	if displaced := x.present[version.Path]; displaced != nil && displaced != file {
		displaced.Present = false
		changed = append(changed, displaced)
	}
	file.Path, file.Present = version.Path, true
	file.Versions = append(file.Versions, version)
	x.present[version.Path] = file
	others := slices.DeleteFunc(x.named[version.Path], func(other *FileHistory) bool { return other == file })
	x.named[version.Path] = append(others, file)
	return changed
}

// refill ends a rewind whose events had no IDs. It has passed over a path at which it found the right bytes,
// though they were another file's.
func (x *History) refill() {
	for path, version := range x.vacated {
		file := x.lastDeleted(path, version.Hash)
		if file == nil {
			file = &FileHistory{ID: version.Seq}
			x.add(file)
		} else {
			version.Seq = file.Latest().Seq
		}
		x.store(file, version)
	}
	clear(x.vacated)
}

// Tombstone is the event that purges a file and no other.
func (x *History) Tombstone(file *FileHistory) event.Data {
	if other := x.present[file.Path]; other != nil && other != file {
		return &event.FilePurged{ID: file.ID, Path: file.Path}
	}
	return &event.FileChanged{File: event.File{Path: file.Path}, ID: file.ID, Deleted: true, Purged: true}
}
