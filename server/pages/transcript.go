package pages

import (
	"io"
	"math"
	"net/http"

	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/markdown"
)

// transcript is the conversation as a Markdown download. The link that leads here names the file.
func transcript(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	summary, err := conversation.Summary()
	if err != nil {
		return err
	}
	var said markdown.Transcript
	if err := conversation.Scan(math.MaxUint64, said.Add); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	w.Header().Set("Content-Disposition", "attachment")
	_, _ = io.WriteString(w, said.Markdown(r.Context(), summary.Title)) // a client that has gone needs no answer
	return nil
}
