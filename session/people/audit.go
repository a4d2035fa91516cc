package people

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// Entry is a line of the audit log. It holds no content and no secret.
type Entry struct {
	Time    time.Time `json:"time"`
	Actor   string    `json:"actor"`
	Action  string    `json:"action"`
	Subject string    `json:"subject,omitempty"`
	Detail  string    `json:"detail,omitempty"`
	Address string    `json:"address,omitempty"`
}

// Record adds an entry, durably. What has happened cannot be undone if that fails, so the server's log gets it in any case.
func (d *Directory) Record(entry Entry) {
	at := time.Now()
	entry.Time = at.UTC().Truncate(time.Millisecond)
	slog.Info("audit", "actor", entry.Actor, "action", entry.Action,
		"subject", entry.Subject, "detail", entry.Detail, "address", entry.Address)
	key := fmt.Sprintf("%016x%s", math.MaxInt64-at.UnixNano(), rand.Text()[:6]) // the latest sorts first
	if err := d.audit.Put(key, &entry); err != nil {
		slog.Error("cannot write the audit log", "error", err)
	}
}

// Observe records the decisions that people make in conversations, whichever way those came in.
func (d *Directory) Observe(conversation state.Summary, events []event.Event) {
	for _, e := range events {
		if answer, ok := e.Data.(*event.InputAnswered); ok && e.Actor != "" && answer.Kind != "question" {
			action, subject := answer.Kind+"."+answer.Decision, conversation.ID+" "+answer.Request
			d.Record(Entry{Actor: e.Actor, Action: action, Subject: subject, Detail: answer.Name})
		}
	}
}

// AuditPage is a part of the audit log, the latest first.
type AuditPage struct {
	Entries []Entry `json:"entries"`
	Next    string  `json:"next,omitempty"` // the cursor of the page after
}

const auditPageSize = 100

// AuditQuery selects entries. An empty field selects all.
type AuditQuery struct {
	Cursor string
	Actor  string
	Action string // such as person.change, or person for all that begin so
	Text   string // a part of the subject, the detail or the address, in any case
}

// ReadAuditQuery reads the parameters that the route and the page of the audit log share.
func ReadAuditQuery(given url.Values) AuditQuery {
	actor, text := Normal(given.Get("actor")), strings.TrimSpace(given.Get("q"))
	return AuditQuery{Cursor: given.Get("cursor"), Actor: actor, Action: given.Get("action"), Text: text}
}

func (q AuditQuery) selects(e Entry) bool {
	if q.Actor != "" && e.Actor != q.Actor || q.Action != "" && !strings.HasPrefix(e.Action+".", q.Action+".") {
		return false
	}
	return strings.Contains(strings.ToLower(e.Subject+"\n"+e.Detail+"\n"+e.Address), strings.ToLower(q.Text))
}

// Audit returns a page of the entries that a query selects.
func (d *Directory) Audit(query AuditQuery) (AuditPage, error) {
	cursor := query.Cursor
	page := AuditPage{Entries: []Entry{}}
	err := d.audit.Scan(cursor, func(key string, entry Entry) bool {
		if !query.selects(entry) {
			return true
		}
		if len(page.Entries) == auditPageSize {
			page.Next = cursor
			return false
		}
		page.Entries, cursor = append(page.Entries, entry), key
		return true
	})
	return page, err
}
