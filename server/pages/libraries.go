package pages

import (
	"net/http"

	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web"
	"github.com/werkbank/werkbank/web/ui"
	"github.com/werkbank/werkbank/web/viewer"
)

const shownHits = 30

// A libraryHandler is a handler below /libraries/{name}.
type libraryHandler func(http.ResponseWriter, *http.Request, *session.Library) error

// inLibrary finds the library for a handler.
func (c Config) inLibrary(handle libraryHandler) route.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		library, err := c.Store.Library(r.PathValue("name"), auth.Actor(r))
		if err != nil {
			return err
		}
		return handle(w, r, library)
	}
}

func (c Config) libraries(w http.ResponseWriter, r *http.Request) error {
	readable, err := c.Store.Libraries(auth.Actor(r))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.LibrariesPage(c.Base, readable))
}

func (c Config) library(w http.ResponseWriter, r *http.Request, library *session.Library) (err error) {
	page := web.Library{Base: c.Base, MaxUpload: c.MaxUpload}
	if page.Search, err = searchOf(r); err != nil {
		return err
	}
	// The counts come first, so that a page which lists a pending file also asks to be refreshed.
	if page.LibraryStatus, err = library.Status(); err != nil {
		return err
	}
	if page.Search != "" {
		page.Found, err = library.Search(r.Context(), workspace.Query{Words: page.Search, Path: library.Folder(), Limit: shownHits})
	} else {
		page.Listing, err = listingOf(library, r.URL.Query())
	}
	if err != nil {
		return unlessGone(r, err)
	}
	if library.MayManage {
		if page.Colleagues, err = c.People.Colleagues(auth.Actor(r)); err != nil {
			return err
		}
	}
	return render(w, r, http.StatusOK, web.LibraryPage(page))
}

func (c Config) libraryView(w http.ResponseWriter, r *http.Request, library *session.Library) error {
	return show(w, r, viewer.Scope{Files: library, Links: ui.Links{Base: c.Base, Library: library.Name}, ReadOnly: library.ReadOnly()})
}

func setEncoding(w http.ResponseWriter, r *http.Request, library *session.Library) error {
	var asked struct {
		Path     string `json:"path"` // as a conversation sees it
		Encoding string `json:"encoding"`
	}
	if err := route.ReadJSON(w, r, &asked); err != nil {
		return err
	}
	if err := library.SetEncoding(asked.Path, asked.Encoding); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
