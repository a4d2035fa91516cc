package web

import (
	"context"
	"net/url"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/ui"
	"github.com/werkbank/werkbank/web/viewer"
)

// MaxWebPage is the size of the largest HTML deliverable that the viewer shows as a page.
const MaxWebPage = viewer.MaxWebPage

// Workspace is the files of a conversation. Its views read what they show from the Conversation.
type Workspace struct {
	Base         string // the path prefix, "" or such as "/chat"
	ID           string
	Conversation *session.Conversation
}

// Tree is the rows of the workspace's tree, unfolded as the page's query says.
func (w Workspace) Tree(_ context.Context, query url.Values) (templ.Component, error) {
	return viewer.TreeRows(w.Conversation, ui.Links{Base: w.Base, Conversation: w.ID}, query)
}

// View is the viewer's content for the file or citation that the page's query names.
func (w Workspace) View(ctx context.Context, query url.Values) (templ.Component, error) {
	return viewer.View(ctx, w.Conversation, ui.Links{Base: w.Base, Conversation: w.ID}, query)
}
