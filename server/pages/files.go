package pages

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/viewer"
)

// inert is the policy of a file's content. Whoever opens its address gets a document that can run and fetch nothing.
const inert = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; media-src data:; " +
	"form-action 'none'; base-uri 'none'; frame-ancestors 'self'"

func (c Config) tree(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	rows, err := viewer.TreeRows(conversation, c.links(r), r.URL.Query())
	if err != nil {
		return unlessGone(r, err)
	}
	return render(w, r, http.StatusOK, rows)
}

func (c Config) view(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	mounted := func(path, hash string) (viewer.Files, string, error) {
		files, library, err := conversation.WorkspaceOf(path, hash)
		if library == nil {
			return files, "", err
		}
		return files, library.Name, nil
	}
	return show(w, r, viewer.Scope{Files: conversation, Links: c.links(r), ReadOnly: conversation.ReadOnly(), Mounted: mounted})
}

func show(w http.ResponseWriter, r *http.Request, scope viewer.Scope) error {
	content, err := scope.View(r.Context(), r.URL.Query())
	if err != nil {
		return unlessGone(r, err)
	}
	return render(w, r, http.StatusOK, content)
}

// unlessGone drops the error of a request that the browser gave up, as it does when somebody pages on quickly.
func unlessGone(r *http.Request, err error) error {
	if errors.Is(r.Context().Err(), context.Canceled) {
		return nil
	}
	return err
}

// A contentHandler serves something that a stranger or a model may have written.
type contentHandler func(http.ResponseWriter, *http.Request, *session.Workspace) error

func (serve contentHandler) inertly(w http.ResponseWriter, r *http.Request, files *session.Workspace) error {
	w.Header().Set("Content-Security-Policy", inert)
	return unlessGone(r, serve(w, r, files))
}

func (c Config) content(serve contentHandler) route.Handler {
	return c.within(func(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
		return serve.inertly(w, r, conversation.Workspace)
	})
}

func (c Config) libraryContent(serve contentHandler) route.Handler {
	return c.inLibrary(func(w http.ResponseWriter, r *http.Request, library *session.Library) error {
		return serve.inertly(w, r, library.Workspace)
	})
}

func picture(w http.ResponseWriter, r *http.Request, files *session.Workspace) error {
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	mediaType, data, err := files.Picture(r.Context(), r.PathValue("hash"), max(page, 1))
	if err != nil {
		return err
	}
	return send(w, mediaType, data)
}

// asStored serves an attachment. An <img> shows that all the same, but a tab only saves it.
func asStored(mediaType string) contentHandler {
	return func(w http.ResponseWriter, r *http.Request, files *session.Workspace) error {
		content, err := files.OpenContent(r.PathValue("hash"))
		if err != nil {
			return err
		}
		defer content.Close()
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.Copy(w, content) // the status has been sent
		return nil
	}
}
