package viewer

import (
	"context"
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// Scope is the files that a page can show: a conversation's, or a library's if its Links name one.
type Scope struct {
	Files    Files
	Links    ui.Links
	ReadOnly bool
	// Mounted, which may be nil, finds the library that has a version of a path. Its name is empty if the version is among Files.
	Mounted func(path, hash string) (files Files, library string, err error)
}

// View is the viewer's content for a query. What is wrong with the file is a part of it, not an error.
func (s Scope) View(ctx context.Context, query url.Values) (templ.Component, error) {
	v := newView(s, query)
	ref := workspace.VersionRef{Path: query.Get(byPath), Hash: query.Get(byVersion)}
	ref.ID, _ = strconv.ParseUint(query.Get(byFile), 10, 64)
	if query.Has(byCite) {
		seq, err := v.findCitation()
		if err != nil {
			return nil, err
		}
		ref.Path, ref.Hash, ref.Seq = v.citation.Path, v.citation.Hash, seq
	}
	if name := workspace.LibraryOf(ref.Path); name != "" && s.Mounted != nil && ref.ID == 0 {
		files, library, err := s.Mounted(ref.Path, ref.Hash)
		if fault.Is(err, fault.NotFound) {
			v.path = ref.Path
			return v.unavailable(i18n.T(ctx, "This file is in the library “%s”. You may not read that library, or it has been deleted.", name)), nil
		} else if err != nil {
			return nil, err
		}
		if library != "" {
			v.files, v.links.Library, v.readOnly, v.mounted = files, library, true, true
			ref.Seq = 0 // it counts the conversation's events
		}
	}
	return v.show(ctx, ref)
}

func (v *view) inLibrary() bool { return v.links.Library != "" }

// whyGone explains a version, or a whole file, that is not stored.
func (v *view) whyGone(ctx context.Context, version bool) string {
	switch {
	case version:
		return i18n.T(ctx, "This version has been purged, so it can no longer be shown.")
	case v.inLibrary():
		return i18n.T(ctx, "The library has no such file. It may have been purged.")
	}
	return i18n.T(ctx, "The workspace has no such file. It may have been purged.")
}
