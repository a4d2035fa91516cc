package loop

import (
	"slices"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

// recordFile commits a person's change to a file.
func (r *Runner) recordFile(actor string, change *event.FileChanged) error {
	if change.Purged {
		r.reader.Abort(change.Path)
	}
	return r.exclusively(func() error {
		before, _, err := r.Files.Stat(change.Path)
		if err != nil {
			return err
		}
		if err := r.commit(origin{actor: actor}, change); err != nil {
			return err
		}
		if !change.Deleted {
			r.reader.NoticeUpload(change.File, before.Hash == change.Hash)
		}
		return nil
	})
}

// Restore commits the version that choose returns, unless that is nil. Nothing is written between the two, and all before is synced.
func (r *Runner) Restore(actor string, choose func() (*event.FileChanged, error)) error {
	return r.exclusively(func() error {
		if err := r.sync(); err != nil {
			return err
		}
		version, err := choose()
		if version == nil || err != nil {
			return err
		}
		if err := r.commit(origin{actor: actor}, version); err != nil {
			return err
		}
		r.reader.Notice(version.File)
		return nil
	})
}

// Move renames a file. It replaces none.
func (r *Runner) Move(actor, from, to string) error {
	return r.exclusively(func() error {
		file, err := workspace.Find(r.Files, from)
		if err != nil {
			return err
		}
		target, taken, err := workspace.Lookup(r.Files, to)
		switch {
		case err != nil:
			return err
		case taken:
			return fault.New(fault.Conflict, "There is a file %s already. Choose another name, or delete that one first.", target.Path)
		case slices.ContainsFunc(strings.Split(target.Path[1:], "/"), isInvisible):
			return fault.New(fault.Invalid, "A name cannot be only spaces. Give the file and its folders names that can be seen.")
		}
		moved := &event.FileChanged{File: file, From: file.Path}
		moved.Path = target.Path
		if err := r.commit(origin{actor: actor}, &event.FileChanged{File: event.File{Path: file.Path}, Deleted: true}, moved); err != nil {
			return err
		}
		r.reader.NoticeRename(moved.File)
		return nil
	})
}

func isInvisible(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// leaveOut takes back the news of some files, as far as the model has not heard it. The caller holds mu.
func (r *Runner) leaveOut(from origin, names []string) error {
	left := &event.FilesLeftOut{}
	for _, name := range names {
		file, found, err := workspace.Lookup(r.Files, name)
		if err != nil {
			return err
		}
		if found {
			left.Paths = append(left.Paths, file.Path)
		}
	}
	if len(left.Paths) == 0 {
		return nil
	}
	return r.commit(from, left)
}
