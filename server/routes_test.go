package server_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestRoutes(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	p.Do("GET", "/api/v1/conversations", "").expect(t, 200, `"conversations":[]`)
	p.play(t, p.NewConversation(), []scenario{
		{"create with no body", "POST /api/v1/conversations", "", nil, 201, `"agent":"advanced"`},
		{"create a tour", "POST /api/v1/conversations", `{"agent":"tour"}`, nil, 201, `"agent":"tour"`},
		{"describe", "GET {c}", "", nil, 200, `"status":"idle"`},
		{"last_seq", "GET {c}", "", nil, 200, `"last_seq":1`},
		{"rename", "PATCH {c}", `{"title":"Mietvertrag <b>"}`, nil, 200, `"title":"Mietvertrag \u003cb\u003e"`},
		{"search finds", "GET /api/v1/conversations?q=miet", "", nil, 200, "Mietvertrag"},
		{"search misses", "GET /api/v1/conversations?q=nowhere", "", nil, 200, `"conversations":[]`},
		{"events", "GET {c}/events", "", nil, 200, `"type":"conversation.created"`},
		{"events at the end", "GET {c}/events?after=2", "", nil, 200, `{"events":[]}`},
		{"usage", "GET {c}/usage", "", nil, 200, `"model_calls":0`},
		{"no files", "GET {c}/files", "", nil, 200, `{"files":[]}`},
		{"upload", "PUT {c}/files/uploads/a.txt", "0123456789", nil, 201, `"path":"/uploads/a.txt","size":10`},
		{"upload nothing", "PUT {c}/files/empty.txt", "", nil, 201, `"size":0`},
		{"encoding by charset", "PUT {c}/files/b.csv", "caf\xe9", []string{"Content-Type", "text/csv; charset=windows-1252"}, 201, `"encoding":"windows-1252"`},
		{"encoding by query wins", "PUT {c}/files/c.csv?encoding=windows-1250", "a", []string{"Content-Type", "text/csv; charset=utf-8"}, 201, `"encoding":"windows-1250"`},
		{"list files", "GET {c}/files", "", nil, 200, `"path":"/uploads/a.txt","size":10`},
		{"download", "GET {c}/files/uploads/a.txt", "", nil, 200, "0123456789"},
		{"range", "GET {c}/files/uploads/a.txt", "", []string{"Range", "bytes=3-5"}, 206, "345"},
		{"range past the end", "GET {c}/files/uploads/a.txt", "", []string{"Range", "bytes=50-"}, 416, "range"},
		{"another version expected", "GET {c}/files/uploads/a.txt", "", []string{"If-Match", `"other"`}, 412, ""},
		{"delete a file", "DELETE {c}/files/uploads/a.txt", "", nil, 204, ""},
		{"the file is gone", "GET {c}/files/uploads/a.txt", "", nil, 404, "a.txt"},
		{"purge a file", "DELETE {c}/files/b.csv?purge=true", "", nil, 204, ""},
		{"the purge is logged", "GET {c}/events", "", nil, 200, `"purged":true`},
		{"socket", "GET {c}/ws", "", handshake(), 101, ""},
		{"command", "POST {c}/commands", sendCommand("one", "Hello."), nil, 202, ""},
		{"it is durable by then", "GET {c}/events", "", nil, 200, `"text":"Hello."`},
		{"delete", "DELETE {c}", "", nil, 204, ""},
		{"it is gone", "GET {c}", "", nil, 404, ""},
	})
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t), "--max-message", "1KB", "--max-json", "4KB")
	id := p.NewConversation()
	p.play(t, id, []scenario{
		{"unknown route", "GET /api/v1/nothing", "", nil, 404, "/api/v1/nothing"},
		{"unknown asset", "GET /static/nothing.js", "", nil, 404, "nothing.js"},
		{"unknown method", "PUT {c}", "", nil, 405, "DELETE, GET, HEAD, PATCH"},
		{"unknown conversation", "GET /api/v1/conversations/nobody/events", "", nil, 404, ""},
		{"unknown agent", "POST /api/v1/conversations", `{"agent":"oracle"}`, nil, 400, `"oracle"`},
		{"broken JSON", "POST {c}/commands", `{"type":"send"`, nil, 400, "not valid JSON"},
		{"not an object", "POST {c}/commands", `["send"]`, nil, 400, "must be an object"},
		{"two objects", "PATCH {c}", `{"title":"a"}{"title":"b"}`, nil, 400, "one object"},
		{"wrong type", "PATCH {c}", `{"title":7}`, nil, 400, `"title" takes a string`},
		{"unknown field", "PATCH {c}", `{"titel":"a"}`, nil, 400, `"titel"`},
		{"not UTF-8", "PATCH {c}", "{\"title\":\"caf\xe9\"}", nil, 400, "UTF-8"},
		{"nothing to change", "PATCH {c}", `{}`, nil, 400, "title"},
		{"unknown command", "POST {c}/commands", `{"type":"dance","id":"1"}`, nil, 400, "dance"},
		{"message past its limit", "POST {c}/commands", sendCommand("2", strings.Repeat("a", 1025)), nil, 413, ""},
		{"JSON past its limit", "POST {c}/commands", sendCommand("3", strings.Repeat("a", 5000)), nil, 413, "--max-json"},
		{"bad cursor", "GET {c}/events?after=-1", "", nil, 400, "after"},
		{"bad page size", "GET /api/v1/conversations?limit=all", "", nil, 400, "limit"},
		{"bad page", "GET /api/v1/conversations?cursor=%21", "", nil, 400, "cursor"},
		{"socket past the end", "GET {c}/ws?after=99", "", handshake(), 400, ""},
		{"socket without a handshake", "GET {c}/ws", "", nil, 426, "WebSocket"},
		{"path climbs out", "PUT {c}/files/../../x.txt", "x", nil, 400, `".."`},
		{"path climbs out, encoded", "PUT {c}/files/a/%2e%2E/%2e%2e/x.txt", "x", nil, 400, `".."`},
		{"path climbs out, slashes encoded", "PUT {c}/files/a%2f..%2f..%2fx.txt", "x", nil, 400, `".."`},
		{"path ends by climbing", "DELETE {c}/files/..", "", nil, 400, `".."`},
		{"empty segment", "PUT {c}/files//x.txt", "x", nil, 400, "empty"},
		{"no path", "PUT {c}/files/", "x", nil, 400, ""},
		{"NUL in a path", "PUT {c}/files/a%00.txt", "x", nil, 400, ""},
		{"unknown encoding", "PUT {c}/files/a.txt?encoding=morse", "x", nil, 400, "morse"},
		{"purge misspelt", "DELETE {c}/files/a.txt?purge=yes", "", nil, 400, "true or false"},
	})
	if events := p.Events(id); len(events) != 1 {
		t.Errorf("refused requests left events: %s", jsonText(events))
	}
}

func TestListIsPaged(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	var want, got []string
	for range 5 {
		want = append(want, p.NewConversation())
	}
	slices.Reverse(want)
	for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
		var page struct {
			Conversations []struct{ ID string }
			Next          string
		}
		p.API("GET", fmt.Sprint("/conversations?limit=2&cursor=", url.QueryEscape(cursor)), "", &page)
		if len(page.Conversations) > 2 || pages > len(want) {
			t.Fatalf("page %d is %+v", pages, page)
		}
		for _, conversation := range page.Conversations {
			got = append(got, conversation.ID)
		}
		cursor = page.Next
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want the newest first: %v", got, want)
	}
}
