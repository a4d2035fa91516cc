package api

import (
	"cmp"
	"math"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// makesLibrary is the one route below a library that may name one which is not there.
const makesLibrary = "PUT /libraries/{name}"

// inner is the stored form of a request's path. A library's routes count paths from its own root.
func (r *call) inner(path string) string {
	if r.library == nil {
		return path
	}
	return r.library.Folder() + strings.TrimPrefix(path, "/")
}

// outerPath undoes inner.
func (r *call) outerPath(path string) string {
	if r.library == nil {
		return path
	}
	return strings.TrimPrefix(path, strings.TrimSuffix(r.library.Folder(), "/"))
}

func (r *call) outer(file event.File) event.File {
	file.Path, file.Within = r.outerPath(file.Path), r.outerPath(file.Within)
	return file
}

type libraryList struct {
	Libraries []session.LibraryEntry `json:"libraries"`
}

func (c Config) listLibraries(r *call, _ none) (libraryList, error) {
	libraries, err := c.Store.Libraries(r.who.Name)
	return libraryList{libraries}, err
}

type libraryAccess struct {
	Readers []string `json:"readers"`
	Writers []string `json:"writers"`
}

func (c Config) putLibrary(r *call, body session.LibrarySettings) (status session.LibraryStatus, err error) {
	for _, names := range []*[]string{body.Readers, body.Writers} {
		if names != nil && err == nil {
			err = c.checkPeople(*names)
		}
	}
	if err != nil {
		return status, err
	}
	name := r.PathValue("name")
	var before libraryAccess
	if library, err := c.Store.Library(name, r.who.Name); err == nil {
		before = libraryAccess{library.Readers, library.Writers}
	}
	isNew, err := c.Store.PutLibrary(name, r.who.Name, body)
	if err != nil {
		return status, err
	}
	if isNew {
		r.status = created
	}
	library, err := c.Store.Library(name, r.who.Name)
	if err != nil {
		return status, err
	}
	route.Changes(r.Request, before, libraryAccess{library.Readers, library.Writers})
	return library.Status()
}

func describeLibrary(r *call, _ none) (session.LibraryStatus, error) { return r.library.Status() }

func deleteLibrary(r *call, _ none) (none, error) { return none{}, r.library.Delete() }

type filePage struct {
	Files []event.File `json:"files"`
	Next  string       `json:"next,omitempty"` // the after of the next page
}

// listLibraryFiles lists them all, unless it is given a limit.
func listLibraryFiles(r *call, _ none) (page filePage, err error) {
	limit, err := r.limit()
	if err != nil {
		return page, err
	}
	page.Files, err = r.library.FilesAfter("/", r.inner(r.URL.Query().Get("after")), cmp.Or(limit, math.MaxInt))
	for i, file := range page.Files {
		page.Files[i] = r.outer(file)
	}
	if limit > 0 && len(page.Files) == limit {
		page.Next = page.Files[limit-1].Path
	}
	return page, err
}

const (
	usualHits = 10
	maxHits   = 100
)

func searchLibrary(r *call, _ none) (found workspace.Found, err error) {
	query := r.URL.Query()
	limit, err := r.limit()
	if err != nil {
		return found, err
	}
	if strings.TrimSpace(query.Get("q")) == "" {
		return found, fault.New(fault.Invalid, "The search has no words. Give them as the parameter q.")
	}
	found, err = r.library.Search(r.Context(), workspace.Query{
		Words: query.Get("q"), Path: r.inner(query.Get("path")), Limit: min(cmp.Or(limit, usualHits), maxHits),
	})
	found.Hits = orEmpty(found.Hits)
	for i := range found.Hits {
		hit := &found.Hits[i]
		hit.Path = r.outerPath(hit.Path)
		for n, path := range hit.Similar {
			hit.Similar[n] = r.outerPath(path)
		}
	}
	return found, err
}

// savedFile names a conversation's file.
type savedFile struct {
	Conversation string `json:"conversation"`
	Path         string `json:"path"`
	// Replace allows a new version of a file that the library has with other content.
	Replace bool `json:"replace,omitempty"`
}

func (c Config) saveToLibrary(r *call, body savedFile) (saved event.File, err error) {
	conversation, err := c.Store.Conversation(body.Conversation, r.who.Name)
	if err != nil {
		return saved, err
	}
	file, content, err := conversation.OpenFile(body.Path)
	if err != nil {
		return saved, err
	}
	defer content.Close()
	if present, old, err := r.library.OpenFile(r.file.Path); err == nil {
		_ = old.Close()
		if present.Hash != file.Hash && !body.Replace {
			return saved, fault.New(fault.Conflict, "The library has another file at %s. Replace it, or choose another name.",
				r.outerPath(present.Path))
		}
	}
	saved, err = r.library.PutFile(r.file.Path, content, file.Encoding)
	return r.outer(saved), err
}
