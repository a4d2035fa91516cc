package session

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// A library is a log without runs, and its id says so before it is opened.
const libraryPrefix = "library-"

func isLibrary(id string) bool { return strings.HasPrefix(id, libraryPrefix) }

// Library is one actor's handle on a library, for one request. Its files have the paths at which conversations see them.
type Library struct {
	*Workspace
	LibraryEntry
}

// LibraryEntry is what a list says of a library.
type LibraryEntry struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Owner       string   `json:"owner"`
	Readers     []string `json:"readers"`
	Writers     []string `json:"writers"`
	// MayWrite and MayManage are the rights of the one who asks. To manage is to change the above, or to delete the library.
	MayWrite  bool `json:"may_write"`
	MayManage bool `json:"may_manage"`
}

// entryFor reports false if actor may not read the library. While its owner is disabled, its writers manage it.
func (s *Store) entryFor(summary state.Summary, actor string) (LibraryEntry, bool) {
	library := summary.Library
	e := LibraryEntry{
		Name: library.Name, Description: library.Description, Owner: summary.Owner,
		Readers: append([]string{}, summary.Readers...), Writers: append([]string{}, library.Writers...),
	}
	e.MayWrite = actor == e.Owner || slices.Contains(e.Writers, actor) || slices.Contains(e.Writers, state.Everybody)
	e.MayManage = actor == e.Owner
	if e.MayWrite && !e.MayManage {
		owner, _ := s.allowance(e.Owner) // in doubt, they are not disabled
		e.MayManage = owner.Disabled
	}
	return e, e.MayWrite || summary.SharedWith(actor)
}

// Libraries lists those that actor may read, by name. It opens none.
func (s *Store) Libraries(actor string) ([]LibraryEntry, error) {
	all, err := s.db.Catalogue.Libraries()
	entries := []LibraryEntry{}
	for _, summary := range all {
		if entry, readable := s.entryFor(summary, actor); readable {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b LibraryEntry) int {
		return strings.Compare(state.LibraryName(a.Name), state.LibraryName(b.Name))
	})
	return entries, err
}

// Library returns a handle on the one that has a name, in any case. One that actor may not read is not found.
func (s *Store) Library(name, actor string) (*Library, error) {
	id, err := s.db.Catalogue.ByName("", state.LibraryName(name))
	if id == "" {
		return nil, cmp.Or(err, workspace.ErrNoLibrary)
	}
	summary, found, err := s.db.Catalogue.Get(id)
	if !found {
		return nil, cmp.Or(err, workspace.ErrNoLibrary)
	}
	entry, readable := s.entryFor(summary, actor)
	if !readable {
		return nil, workspace.ErrNoLibrary
	}
	return &Library{&Workspace{store: s, id: id, actor: actor, guest: !entry.MayWrite}, entry}, nil
}

// LibrarySettings change a library. A nil field stays as it is.
type LibrarySettings struct {
	Description *string   `json:"description,omitempty"`
	Readers     *[]string `json:"readers,omitempty"`
	Writers     *[]string `json:"writers,omitempty"`
}

const maxDescription = 500

func (c LibrarySettings) over(head logfile.Head) *event.LibraryChanged {
	names := func(given *[]string, present []string) []string {
		sorted := slices.Compact(slices.Sorted(slices.Values(*cmp.Or(given, &present))))
		return append([]string{}, slices.DeleteFunc(sorted, func(name string) bool { return name == head.Owner })...)
	}
	return &event.LibraryChanged{
		Description: strings.Join(strings.Fields(*cmp.Or(c.Description, &head.Library.Description)), " "),
		Readers:     names(c.Readers, head.Readers), Writers: names(c.Writers, head.Library.Writers),
	}
}

// PutLibrary makes a library of actor's, or changes the one of that name.
func (s *Store) PutLibrary(name, actor string, settings LibrarySettings) (created bool, err error) {
	name = norm.NFC.String(name)
	if !workspace.IsPlainName(name) {
		return false, fault.New(fault.Invalid,
			"A library's name has up to 64 letters and digits, with spaces, dots, hyphens and underscores between them.")
	}
	if settings.Description != nil && utf8.RuneCountInString(*settings.Description) > maxDescription {
		return false, fault.New(fault.Invalid, "A library's description has at most %d characters.", maxDescription)
	}
	release, err := s.home.lock("\x00" + state.LibraryName(name))
	if err != nil {
		return false, err
	}
	defer release()
	if id, err := s.db.Catalogue.ByName("", state.LibraryName(name)); err != nil {
		return false, err
	} else if id == "" {
		return true, s.createLibrary(name, actor, settings)
	}
	library, err := s.Library(name, actor)
	if err != nil || settings == (LibrarySettings{}) {
		return false, err
	}
	if !library.MayManage {
		return false, errNotManager
	}
	return false, library.write(change{Settle: &settings})
}

var errNotManager = fault.New(fault.Forbidden, "Only a library's owner can change who may use it, describe it, or delete it.")

func (s *Store) createLibrary(name, owner string, settings LibrarySettings) error {
	id := libraryPrefix + newID()
	created := &event.LibraryCreated{Owner: owner, Name: name}
	events := []event.Event{{Seq: 1, Time: state.Now(), Thread: event.Main, Actor: owner, Data: created}}
	events = followedBy(events, settings.over(logfile.Head{Owner: owner}))
	events = followedBy(events, &event.LibraryReread{Reader: s.sandbox.Programs.Reader()})
	defer os.Remove(s.folder.Aside(id))
	head, err := logfile.Create(s.folder.Aside(id), events...)
	if err != nil {
		return err
	}
	return s.home.moveIn(id, head)
}

// Delete removes the library with all its files and their versions. What conversations have read from it stays there.
func (l *Library) Delete() error {
	if !l.MayManage {
		return errNotManager
	}
	return l.store.delete(l.id)
}
