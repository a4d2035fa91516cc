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
	content, err := viewer.View(r.Context(), conversation, c.links(r), r.URL.Query())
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

// content serves something that a stranger or a model may have written.
func (c Config) content(serve conversationHandler) route.Handler {
	return c.within(func(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
		w.Header().Set("Content-Security-Policy", inert)
		return unlessGone(r, serve(w, r, conversation))
	})
}

func picture(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	mediaType, data, err := conversation.Picture(r.Context(), r.PathValue("hash"), max(page, 1))
	if err != nil {
		return err
	}
	return send(w, mediaType, data)
}

// asStored serves an attachment. An <img> shows that all the same, but a tab only saves it.
func asStored(mediaType string) conversationHandler {
	return func(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
		content, err := conversation.OpenContent(r.PathValue("hash"))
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
