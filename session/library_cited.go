package session

import (
	"errors"
	"io"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// WorkspaceOf returns the files among which a version of a path is: the conversation's own, or a library's.
// The hash may be empty. The library is nil for the former.
func (c *Conversation) WorkspaceOf(path, hash string) (*Workspace, *Library, error) {
	name := workspace.LibraryOf(path)
	if name == "" {
		return c.Workspace, nil, nil
	}
	own, err := c.History(workspace.VersionRef{Path: path, Hash: hash})
	if err != nil || own.ID != 0 {
		return c.Workspace, nil, err
	}
	library, err := c.store.Library(name, c.actor)
	if err != nil {
		return nil, nil, err
	}
	return library.Workspace, library, nil
}

// OpenContent also finds the versions in the libraries that the conversation has worked with, as far as the actor may read them.
func (c *Conversation) OpenContent(hash string) (io.ReadSeekCloser, error) {
	content, missing := c.Workspace.OpenContent(hash)
	if !errors.Is(missing, logfile.ErrPurged) {
		return content, missing
	}
	summary, err := c.Summary()
	if err != nil {
		return nil, err
	}
	for _, name := range summary.UsedLibraries {
		library, err := c.store.Library(name, c.actor)
		if err == nil {
			content, err = library.OpenContent(hash)
		}
		if !fault.Is(err, fault.NotFound) {
			return content, err
		}
	}
	return nil, missing
}

// asCited returns a workspace with the libraries that some citations name. Each cited path has the version that was cited.
func (s *Store) asCited(own workspace.Workspace, actor string, citations []event.Citation) workspace.Workspace {
	files := workspace.Mounted{Workspace: own, Libraries: map[string]workspace.Library{}}
	for _, citation := range citations {
		if name := workspace.LibraryOf(citation.Path); name != "" {
			files.Libraries[name] = citedVersions{mount{s, name, actor}, citations}
		}
	}
	return files
}

type citedVersions struct {
	mount
	citations []event.Citation
}

func (c citedVersions) Stat(path string) (cited event.File, found bool, err error) {
	at := slices.IndexFunc(c.citations, func(citation event.Citation) bool { return citation.Path == path })
	if at < 0 {
		return cited, false, nil
	}
	ref := workspace.VersionRef{Path: path, Hash: c.citations[at].Hash}
	if cited, found, err = c.mount.Stat(path); err != nil || found && cited.Hash == ref.Hash {
		return cited, found, err // an earlier version takes a look through the whole log
	}
	cited, found = event.File{}, false
	err = c.with(func(_ *live, file *logfile.File) error {
		history, err := file.History(ref, func(index *workspace.History) *workspace.FileHistory { return index.Find(ref) })
		if version := VersionOf(history.Versions, ref.Hash); version != nil {
			cited, found = version.File, true
		}
		return err
	})
	return cited, found, err
}
