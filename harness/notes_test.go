package harness

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// ledger offers a service that gives the first of several pages, and repeats what is posted to it.
func ledger(t *testing.T, next, more string, steps ...step) *fixture {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.Contains(r.Header.Get("Accept"), "json"):
			w.WriteHeader(http.StatusNotAcceptable)
		case r.Method == http.MethodPost:
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "got %s", body)
		case r.URL.Query().Has("page"):
			fmt.Fprint(w, `[{"id": 2, "amount": 7}]`)
		default:
			w.Header().Set("Link", "<"+next+`>; rel="next"`)
			w.Header().Set("X-Total-Count", "263")
			fmt.Fprint(w, `[{"id": 1234567890123456789, "amount": 5}]`)
		}
	}))
	t.Cleanup(server.Close)
	f, _ := designed(t, fmt.Sprintf(`tools:
  - {name: entries, type: http, method: GET, url: "%s/entries", description: Lists entries.}
  - {name: book, type: http, url: "%[1]s/book", description: Books one., parameters: {type: object, properties: {id: {type: integer}}}}
%s`, server.URL, more), "", steps...)
	return f
}

func TestAServiceIsHeardWhole(t *testing.T) {
	f := ledger(t, "/entries?page=2", "", calls(
		use("entries"),
		eval(`await tools.entries({}); String((await tools.entries({}))[0].id)`),
		eval(`await tools.book({id: (await tools.entries({}))[0].id})`),
		eval(`(await tools.entries({all_pages: true})).map(entry => entry.amount)`),
	))
	f.ask("Go.")
	results := f.results()
	wantIn(t, results[0], "1234567890123456789", "page=2", "263", "all_pages")
	wantIn(t, results[1], "1234567890123456789\n[entries: This is one page", "263")
	wantEqual(t, strings.Count(results[1], "page=2"), 1)
	wantIn(t, results[2], `got {"id":1234567890123456789}`)
	wantIn(t, results[3], "[5,7]", "may not be the whole")
}

func TestGuardrailsSeeNotes(t *testing.T) {
	const filter = "guardrails: [{rule: {pii: [iban]}, scope: tool, tools: [entries], stage: output, action: filter}]"
	f := ledger(t, "/entries?page=2&account="+strings.ReplaceAll(iban, " ", ""), filter, calls(use("entries"), eval(`await tools.entries({})`)))
	f.ask("Go.")
	for _, result := range f.results() {
		wantIn(t, result, "page=2", "removed")
		wantNotIn(t, result, strings.ReplaceAll(iban, " ", ""))
	}
}

func TestNotesOnATableFollowTheCellThatReadIt(t *testing.T) {
	const sum = `await tools.query_tables({sql: "select sum(net) n from t", tables: {t: "/uploads/a.csv"}});`
	f := newFixture(t, calls(
		eval(sum+`await tools.read_table({file_path: "/uploads/a.csv"});`+sum),
		eval(sum+`throw new Error("later")`),
		eval(sum+`"x".repeat(1e6)`),
		eval(`await tools.write_table({file_path: "/outputs/b.csv", sql: "select net from t", tables: {t: "/uploads/a.csv"}}); 1`),
		eval(`(await tools.read_table({file_path: "/uploads/plain.csv"})).length`),
	))
	f.upload("/uploads/a.csv", "item,net\na,€10\nb,€20\nc,n/a\nd,€5\nTotal,€35\n")
	f.upload("/uploads/plain.csv", "item,net\na,1\n")
	f.ask("Go.")
	results := f.results()
	for _, result := range results[:4] {
		wantIn(t, result, `[/uploads/a.csv: Column "net" is in €`, "n/a")
		wantEqual(t, strings.Count(result, "Left out as a total"), 1)
	}
	wantEqual(t, results[4], "1")
}
