package pages

import (
	"io"
	"net/http"

	"github.com/werkbank/werkbank/web"
)

// transcript is the conversation as a Markdown download. The link that leads here names the file.
func (c Config) transcript(w http.ResponseWriter, r *http.Request) error {
	conversation, err := c.find(r)
	if err != nil {
		return err
	}
	summary, err := conversation.Summary()
	if err != nil {
		return err
	}
	text, err := web.Transcript(r.Context(), summary.Title, conversation.Events)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	w.Header().Set("Content-Disposition", "attachment")
	_, _ = io.WriteString(w, text) // a client that has gone needs no answer
	return nil
}
