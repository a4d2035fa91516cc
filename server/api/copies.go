package api

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/werkbank/werkbank/session/state"
)

type forkPoint struct {
	Seq uint64 `json:"seq,omitempty"`
}

func fork(r *call, body forkPoint) (state.Summary, error) { return r.conversation.Fork(body.Seq) }

func (c Config) importArchive(r *call, _ none) (state.Summary, error) {
	return c.Store.Import(r.who.Name, r.Body)
}

func exportArchive(r *call) error { return sendZip(r, ".werkbank.zip", r.conversation.Export) }

func (c Config) backup(r *call) error {
	return sendLate(r, "werkbank-"+time.Now().UTC().Format("20060102-150405")+".zip", c.Store.Backup)
}

// lateDownload sets a download's headers at its first byte, so that a refusal before that is an ordinary error.
type lateDownload struct {
	w     http.ResponseWriter
	name  string
	begun bool
}

func (d *lateDownload) Write(b []byte) (int, error) {
	if !d.begun {
		d.begun = true
		asDownload(d.w, d.name)
	}
	return d.w.Write(b)
}

func sendZip(r *call, suffix string, write func(io.Writer) error) error {
	summary, err := r.conversation.Summary()
	if err != nil {
		return err
	}
	return sendLate(r, cmp.Or(summary.Title, summary.ID)+suffix, write)
}

func sendLate(r *call, name string, write func(io.Writer) error) error {
	out := &lateDownload{w: r.w, name: name}
	err := write(out)
	if err != nil && out.begun {
		slog.Warn("a download was cut off", "route", r.Pattern, "error", err)
		panic(http.ErrAbortHandler) // so that the client does not take a part for the whole
	}
	return err
}
