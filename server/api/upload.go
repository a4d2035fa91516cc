package api

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/route"
)

const lingerTime = 3 * time.Second

func (c Config) upload(r *call, _ none) (event.File, error) {
	if r.ContentLength > c.MaxUpload {
		return event.File{}, fault.New(fault.TooLarge,
			"An upload may be %s, and this one is larger. Split the file, or raise --max-upload.", humanize.IBytes(uint64(c.MaxUpload)))
	}
	return r.conversation.PutFile(r.filePath(), r.Body, cmp.Or(r.URL.Query().Get("encoding"), charsetOf(r.Header.Get("Content-Type"))))
}

// charsetOf is empty for a type that cannot be read, and for the names by which file(1) says that there is none.
func charsetOf(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if charset := parameters["charset"]; charset != "binary" && charset != "unknown-8bit" {
		return charset
	}
	return ""
}

// refuseUpload answers at once, and then reads on for a moment. Many clients send the whole
// body before they look for an answer, and would otherwise see only a broken connection.
func refuseUpload(w http.ResponseWriter, r *http.Request, err error) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // without it, the reading below merely ends early
	w.Header().Set("Connection", "close")
	route.WriteProblem(w, r, err)
	if control.Flush() != nil {
		return
	}
	for end := time.Now().Add(lingerTime); time.Now().Before(end); {
		if _, err := io.CopyN(io.Discard, r.Body, 32<<10); err != nil {
			return
		}
	}
}
