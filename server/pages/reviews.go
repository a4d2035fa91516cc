package pages

import (
	"cmp"
	"net/http"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web"
)

// A review that was started a moment ago is waited for so long, and looked for so often.
const (
	startPatience = 5 * time.Second
	startPause    = 50 * time.Millisecond
)

// review leads to the conversation if one that was just started does not come about, since that says why.
func (c Config) review(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	starting := r.URL.Query().Has("starting")
	for end := time.Now().Add(startPatience); ; time.Sleep(startPause) {
		shown, err := c.shownReview(r, conversation)
		switch {
		case err == nil:
			return render(w, r, http.StatusOK, web.ReviewPage(shown))
		case !starting || !fault.Is(err, fault.NotFound):
			return err
		case shown.Conversation.Status != "running" || time.Now().After(end):
			http.Redirect(w, r, c.links(r).Page(), http.StatusSeeOther)
			return nil
		}
	}
}

func (c Config) shownReview(r *http.Request, conversation *session.Conversation) (shown web.Review, err error) {
	shown = web.Review{Links: c.links(r), Owns: !conversation.ReadOnly(), Checks: conversation.MayCheck()}
	if shown.Conversation, err = conversation.Summary(); err != nil {
		return shown, err
	}
	if shown.ShownReview, err = conversation.ShownReview(r.PathValue("name")); err != nil {
		return shown, err
	}
	shown.Query = web.ReadReviewQuery(r.URL.Query(), shown.Columns)
	if shown.Conversation.Status != "idle" {
		return shown, nil
	}
	latest, err := conversation.Events(shown.Conversation.LastSeq - min(shown.Conversation.LastSeq, runsEnd))
	shown.Failure = whyUnfinished(latest)
	return shown, err
}

// runsEnd is how many events hold the end of a run, with what may follow it at once.
const runsEnd = 8

// whyUnfinished says why the last run among the events has failed, or has left rows out.
func whyUnfinished(events []event.Event) (reason string) {
	for _, e := range events {
		switch data := e.Data.(type) {
		case *event.RunStarted, *event.ConversationRewound:
			reason = ""
		case *event.ToolFinished:
			if data.Name == tool.ReviewName {
				reason = cmp.Or(data.Error, review.WhyStopped(data.Output))
			}
		case *event.RunFinished:
			if data.Status == event.Cancelled {
				reason = ""
			} else {
				reason = cmp.Or(data.Error, reason)
			}
		}
	}
	return reason
}

// reviewRows is the parts of the page that change, with some rows of the table. It is empty if the page has seen them as they are.
func (c Config) reviewRows(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	shown, err := c.shownReview(r, conversation)
	if err != nil {
		return err
	} else if r.URL.Query().Get("seen") == shown.Seen() {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return render(w, r, http.StatusOK, web.ReviewParts(shown))
}

func (c Config) reviewCell(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	shown, err := c.shownReview(r, conversation)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	cell, err := web.ReviewCell(r.Context(), shown, query.Get("path"), query.Get("column"), query.Has("unchecked"))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, cell)
}

func (c Config) reviewForm(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) (err error) {
	if conversation.ReadOnly() {
		return nowhere(w, r)
	}
	form := web.ReviewForm{Links: c.links(r), Name: r.URL.Query().Get("review")}
	if form.Name != "" {
		table, rows, err := conversation.Review(form.Name, 0, 0)
		if err != nil {
			return err
		}
		form.Columns, form.Rows = table.Columns, rows
	} else if form.Taken, err = conversation.ReviewNames(); err != nil {
		return err
	}
	if form.Libraries, err = c.Store.Libraries(auth.Actor(r)); err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.ReviewFormPage(form))
}

// reviewDocuments offers the folders and files of the workspace, or of a library.
func (c Config) reviewDocuments(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	if conversation.ReadOnly() {
		return nowhere(w, r)
	}
	search, err := searchOf(r)
	if err != nil {
		return err
	}
	source := conversation.Workspace
	if name := r.URL.Query().Get("library"); name != "" {
		library, err := c.Store.Library(name, auth.Actor(r))
		if err != nil {
			return err
		}
		source = library.Workspace
	}
	files, err := source.Files()
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.ReviewDocuments(files, search))
}
