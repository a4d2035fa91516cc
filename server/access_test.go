package server_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/server"
	"github.com/werkbank/werkbank/server/servertest"
)

// The statuses that a stranger, another member and a read-only guest get. 0 is any success.
var (
	public   = [3]int{0, 0, 0}
	personal = [3]int{401, 0, 0}
	readable = [3]int{401, 404, 0}
	private  = [3]int{401, 404, 403}
	hidden   = [3]int{401, 404, 404}
	admins   = [3]int{401, 403, 403}
)

type walk struct {
	want [3]int
	body string
}

var walks = map[string]walk{
	"GET /healthz": {want: public}, "GET /readyz": {want: public}, "GET /api/v1/openapi.json": {want: public},
	"GET /static/": {want: [3]int{404, 404, 404}}, "GET /metrics": {want: admins},
	"GET /{$}": {want: personal}, "POST /sign-in": {want: [3]int{401, 401, 401}}, "POST /sign-out": {want: personal},
	"GET /sign-in":      {want: [3]int{303, 303, 303}},
	"GET /sign-in/oidc": {want: [3]int{404, 404, 404}}, "GET /sign-in/oidc/callback": {want: [3]int{404, 404, 404}},
	"GET /join": {want: [3]int{404, 404, 404}}, "POST /join": {want: [3]int{404, 404, 404}},

	"GET /c": {want: personal}, "GET /list": {want: personal}, "GET /shared": {want: personal}, "GET /inbox": {want: personal}, "GET /jobs": {want: personal},
	"GET /new-job": {want: personal}, "GET /memory": {want: personal}, "GET /usage": {want: personal}, "GET /account": {want: personal},
	"GET /agents": {want: personal}, "GET /agents/{name}/start": {want: personal}, "POST /tour": {want: personal},
	"GET /agents/{name}": {want: admins}, "GET /new-agent": {want: admins}, "GET /people": {want: admins}, "GET /audit": {want: admins}, "GET /setup": {want: admins},
	"POST /setup/models": {want: admins}, "POST /setup/test": {want: admins},
	"POST /agents/{name}": {want: admins}, "PUT /agents/{name}": {want: admins},
	"GET /c/{id}": {want: readable}, "GET /c/{id}/output/{seq}": {want: readable}, "GET /c/{id}/transcript.md": {want: readable},
	"GET /c/{id}/part": {want: readable}, "GET /c/{id}/message/{seq}": {want: readable}, "GET /c/{id}/ws": {want: readable},
	"GET /c/{id}/tree": {want: readable}, "GET /c/{id}/view": {want: readable}, "GET /c/{id}/picture/{hash}": {want: hidden},
	"GET /c/{id}/drawing/{hash}": {want: readable}, "GET /c/{id}/version/{hash}": {want: readable}, "GET /c/{id}/frame/{hash}": {want: readable},
	"GET /c/{id}/example/{run}": {want: private}, "GET /c/{id}/share": {want: hidden},

	"GET /c/{id}/reviews/{name}": {want: hidden}, "GET /c/{id}/reviews/{name}/rows": {want: hidden},
	"GET /c/{id}/reviews/{name}/cell": {want: hidden}, "GET /c/{id}/review-form": {want: hidden},
	"GET /c/{id}/review-documents": {want: hidden}, "GET /api/v1/question-sets": {want: personal},
	"PUT /api/v1/question-sets/{name}":    {personal, `{"columns": [{"name": "a", "question": "b"}]}`},
	"DELETE /api/v1/question-sets/{name}": {want: personal},

	"GET /libraries": {want: personal}, "GET /libraries/{name}": {want: readable}, "GET /libraries/{name}/view": {want: readable},
	"GET /libraries/{name}/picture/{hash}": {want: hidden}, "GET /libraries/{name}/drawing/{hash}": {want: readable},
	"GET /libraries/{name}/version/{hash}": {want: readable}, "GET /libraries/{name}/frame/{hash}": {want: readable},
	"POST /libraries/{name}/encoding": {private, `{"path": "/library/desk/uploads/wombat.txt", "encoding": "macintosh"}`},

	"POST /api/v1/conversations": {want: personal}, "GET /api/v1/conversations": {want: personal},
	"POST /api/v1/conversations/import": {want: [3]int{401, 400, 400}},
	"GET /api/v1/conversations/{id}":    {want: readable}, "GET /api/v1/conversations/{id}/events": {want: readable},
	"GET /api/v1/conversations/{id}/ws": {want: readable}, "GET /api/v1/conversations/{id}/usage": {want: readable},
	"GET /api/v1/conversations/{id}/reviews": {want: readable}, "GET /api/v1/conversations/{id}/reviews/{name}": {want: hidden},
	"POST /api/v1/conversations/{id}/review-plan": {private, `{"name": "a"}`},
	"GET /api/v1/conversations/{id}/archive":      {want: private},
	"GET /api/v1/conversations/{id}/workspace":    {want: readable}, "GET /api/v1/conversations/{id}/versions/{path...}": {want: readable},
	"GET /api/v1/conversations/{id}/contents/{hash}": {want: readable}, "GET /api/v1/conversations/{id}/files": {want: readable},
	"GET /api/v1/conversations/{id}/files/{path...}":       {want: readable},
	"PATCH /api/v1/conversations/{id}":                     {private, `{"title": "Mine"}`},
	"DELETE /api/v1/conversations/{id}":                    {want: private},
	"POST /api/v1/conversations/{id}/commands":             {private, `{"type": "cancel", "id": "x"}`},
	"POST /api/v1/conversations/{id}/fork":                 {want: private},
	"PUT /api/v1/conversations/{id}/readers":               {private, `{"readers": ["*"]}`},
	"PUT /api/v1/conversations/{id}/assignments/{request}": {private, `{"assignee": "guest"}`},
	"GET /api/v1/conversations/{id}/example/{run}":         {want: private},
	"PUT /api/v1/conversations/{id}/files/{path...}":       {private, "new"},
	"PATCH /api/v1/conversations/{id}/files/{path...}":     {private, `{"path": "/b.txt"}`},
	"DELETE /api/v1/conversations/{id}/files/{path...}":    {want: private},

	"GET /api/v1/libraries": {want: personal}, "GET /api/v1/libraries/{name}": {want: readable},
	"PUT /api/v1/libraries/{name}": {private, `{"readers": ["*"]}`}, "DELETE /api/v1/libraries/{name}": {want: private},
	"GET /api/v1/libraries/{name}/search": {want: readable}, "GET /api/v1/libraries/{name}/files": {want: readable},
	"GET /api/v1/libraries/{name}/files/{path...}": {want: readable}, "GET /api/v1/libraries/{name}/versions/{path...}": {want: readable},
	"GET /api/v1/libraries/{name}/contents/{hash}":    {want: readable},
	"PUT /api/v1/libraries/{name}/files/{path...}":    {private, "new"},
	"POST /api/v1/libraries/{name}/files/{path...}":   {private, `{"conversation": "{id}", "path": "/uploads/wombat.txt"}`},
	"PATCH /api/v1/libraries/{name}/files/{path...}":  {private, `{"hash": "{hash}"}`},
	"DELETE /api/v1/libraries/{name}/files/{path...}": {want: private},

	"GET /api/v1/inbox": {want: personal}, "POST /api/v1/inbox/{conversation}/{request}": {hidden, `{"decision": "respond", "text": "Yes."}`},
	"POST /api/v1/jobs": {want: personal}, "GET /api/v1/jobs": {want: personal}, "GET /api/v1/jobs/{id}": {want: readable},
	"GET /api/v1/usage": {want: personal}, "GET /api/v1/usage.csv": {want: personal},
	"POST /api/v1/ag-ui/{name}": {personal, `{"threadId": "{id}", "runId": "r", "messages": [{"id": "m", "role": "user", "content": "Hello."}]}`},
	"GET /v1/models":            {want: personal}, "GET /v1/models/{name}": {want: personal},
	"POST /v1/chat/completions": {personal, `{"model": "advanced", "messages": [{"role": "user", "content": "Hello."}]}`},

	"GET /api/v1/memory": {want: personal}, "GET /api/v1/memory/{space}": {want: personal},
	"POST /api/v1/memory/{space}":                   {private, `{"request": "a", "answer": "b", "conversation": "{id}", "run": "run-4"}`},
	"POST /api/v1/memory/{space}/{id}/confirmation": {hidden, `{}`},
	"PATCH /api/v1/memory/{space}/{id}":             {hidden, `{"answer": "b"}`}, "DELETE /api/v1/memory/{space}/{id}": {want: hidden},

	"GET /api/v1/models": {want: personal}, "PUT /api/v1/models/{name}": {admins, "{}"}, "DELETE /api/v1/models/{name}": {want: admins},

	"GET /api/v1/agents": {want: personal}, "GET /api/v1/agents/{name}": {want: admins}, "PUT /api/v1/agents/{name}": {admins, "{}"},
	"DELETE /api/v1/agents/{name}": {want: admins}, "POST /api/v1/agents/{name}/publish": {want: admins},
	"GET /api/v1/agents/{name}/versions/{n}": {want: admins}, "GET /api/v1/agents/{name}/clone": {want: admins},

	"GET /api/v1/me": {want: personal}, "PUT /api/v1/me/password": {[3]int{401, 400, 400}, `{"current": "a", "new": "b"}`},
	"GET /api/v1/me/tokens": {want: personal}, "POST /api/v1/me/tokens": {admins, `{"label": "x"}`}, "DELETE /api/v1/me/tokens/{id}": {want: hidden},
	"GET /api/v1/colleagues": {want: personal}, "GET /api/v1/people": {want: admins}, "POST /api/v1/people": {admins, `{"name": "x"}`},
	"PATCH /api/v1/people/{name}": {admins, `{"role": "administrator"}`}, "POST /api/v1/people/{name}/invitation": {want: admins},
	"GET /api/v1/audit": {want: admins}, "GET /api/v1/backup": {want: admins},
}

func TestEveryRouteAsAStrangerAMemberAndAGuest(t *testing.T) {
	t.Parallel()
	const secret = "wombat"
	model := servertest.NewModel(t, servertest.Call("ls", `{"path": "/"}`), servertest.Say(secret), servertest.Call("ask_user", `{"question": "A wombat?"}`))
	p := startServer(t, model)
	p.publish("desk", "{prompt: Mind the numbat., memory: {space: team}}")
	author, member, guest := p.colleague("author"), p.colleague("member"), p.colleague("guest")
	id := author.startJob("agent", "desk", "file@"+secret+".txt", secret)
	author.job(id, "completed")
	memory := decode[recall.Memory](t, author.Do("POST", "/api/v1/memory/team", `{"request": "zzz", "answer": "wombat", "conversation": "`+id+`", "run": "run-4"}`).Body).ID
	token := decode[struct{ Tokens []struct{ ID string } }](t, author.Do("GET", "/api/v1/me/tokens", "").Body).Tokens[0].ID
	author.API("POST", "/conversations/"+id+"/commands", sendCommand("more", secret), nil)
	request := author.job(id, "suspended").Requests[0].Data.(*event.InputRequested).Request
	author.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["Guest"]}`, nil)
	author.API("PUT", "/libraries/desk", `{"description": "wombat", "readers": ["guest"]}`, nil)
	author.shelve("desk", "/uploads/wombat.txt", secret)
	before := author.Events(id)
	finished := 1 + slices.IndexFunc(before, func(e event.Event) bool { return e.Type() == "tool.finished" })

	patterns := server.Patterns()
	same(t, strings.Join(slices.Sorted(maps.Keys(walks)), "\n"), strings.Join(slices.Sorted(slices.Values(patterns)), "\n"))
	fill := strings.NewReplacer("{space}/{id}", "team/"+memory, "tokens/{id}", "tokens/"+token, "people/{name}", "people/guest", "{id}", id, "{conversation}", id,
		"{request}", request, "{run}", "run-4", "{name}", "desk", "{n}", "1", "{space}", "team", "{$}", "", "{path...}", "uploads/wombat.txt",
		"{hash}", fmt.Sprintf("%x", sha256.Sum256([]byte(secret))), "output/{seq}", fmt.Sprint("output/", finished), "{seq}", "4")
	api := loadOpenAPI(t, p)
	for _, pattern := range patterns {
		method, path, _ := strings.Cut(fill.Replace(pattern), " ")
		path += "?agent=desk&path=/uploads/wombat.txt"
		if strings.HasSuffix(pattern, "/search") {
			path += "&q=wombat.txt"
		}
		var header []string
		if strings.HasSuffix(pattern, "/ws") {
			header = handshake()
		}
		for i, who := range []*program{p.as("-"), member, guest} {
			got, want := who.Do(method, path, fill.Replace(walks[pattern].body), header...), walks[pattern].want[i]
			if got.Status != want && (want != 0 || got.Status >= 400) {
				t.Errorf("%s gives person %d the status %d, not %d: %.200s", pattern, i, got.Status, want, got.Body)
			}
			body := strings.ReplaceAll(got.Body, "wombat.txt", "") // the sign-in form leads back to the address
			if i == 2 && (pattern == "GET /{$}" || pattern == "GET /c") {
				body = strings.Replace(body, "description&#34;:&#34;wombat", "", 1) // the composer offers the guest the library
			}
			if mayRead := i == 2 && (walks[pattern].want == readable || pattern == "GET /shared" || strings.HasSuffix(pattern, "/libraries")); !mayRead && strings.Contains(body, secret) || strings.Contains(body, "numbat") {
				t.Errorf("%s shows person %d what is not theirs: %.2000s", pattern, i, got.Body)
			}
			api.check(t, pattern, got)
		}
		if method == "GET" && walks[pattern].want == admins {
			got := p.Do(method, path, "")
			got.expect(t, 200, "")
			api.check(t, pattern, got)
		}
	}
	for pattern := range api.unseen {
		t.Errorf("the OpenAPI document has %s, which is no route", pattern)
	}

	ws := guest.connect(id, fmt.Sprint("after=", len(before)))
	for _, command := range []string{sendCommand("1", "Mine."), `{"type": "cancel", "id": "2"}`, `{"type": "rewind", "id": "3", "seq": 1}`,
		`{"type": "answer", "id": "4", "request": "` + request + `", "decision": "respond", "text": "Yes."}`} {
		ws.write(command)
		holds(t, ws.next().Raw, `"status":403`)
	}
	same(t, jsonText(author.Events(id)), jsonText(before))
	p.Do("GET", conversationPath(id), "").expect(t, 404, "") // an administrator is nobody special here
	holds(t, member.Do("GET", "/api/v1/conversations?q=wombat&shared=true", "").Body, "!"+id)
	holds(t, guest.Do("GET", "/api/v1/conversations?shared=true", "").Body, id)
	member.Do("GET", "/api/v1/usage?everybody=true", "").expect(t, 403, "administrators")
	member.Do("POST", "/api/v1/conversations", `{"agent": "desk", "draft": true}`).expect(t, 403, "draft")
	p.Do("GET", "/api/v1/usage?everybody=true&by=person", "").expect(t, 200, `"author"`)
	p.Do("GET", "/api/v1/usage?everybody=true&by=run", "").expect(t, 403, "private")

	author.API("PUT", "/conversations/"+id+"/readers", `{"readers": []}`, nil)
	same(t, ws.closeStatus(), 4404)
	guest.Do("GET", conversationPath(id), "").expect(t, 404, "")
}

type openAPI struct {
	*openapi3.T
	unseen map[string]bool
}

func loadOpenAPI(t *testing.T, p *program) openAPI {
	document, err := openapi3.NewLoader().LoadFromData([]byte(p.Do("GET", "/api/v1/openapi.json", "").Body))
	must(t, err)
	must(t, document.Validate(t.Context()))
	api := openAPI{document, map[string]bool{}}
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			api.unseen[method+" "+path] = true
		}
	}
	return api
}

// check holds a response to what the document says of it.
func (api openAPI) check(t *testing.T, pattern string, got response) {
	t.Helper()
	method, path, inAPI := strings.Cut(strings.ReplaceAll(pattern, "...", ""), " /api/v1")
	if !inAPI {
		return
	}
	delete(api.unseen, method+" "+path)
	responses := api.Paths.Value(path).GetOperation(method).Responses
	described := responses.Status(got.Status)
	if got.Status >= 400 {
		described = responses.Default()
	}
	if described == nil {
		t.Errorf("%s answers %d, which is not described", pattern, got.Status)
	} else if content := described.Value.Content.Get(got.Header.Get("Content-Type")); content != nil && content.Schema != nil {
		var value any
		must(t, json.Unmarshal([]byte(got.Body), &value))
		if err := content.Schema.Value.VisitJSON(value); err != nil {
			t.Errorf("%s does not answer as described: %.500v", pattern, err)
		}
	} else if content == nil && got.Body != "" && got.Header.Get("Content-Disposition") == "" {
		t.Errorf("%s answers with %s, which is not described", pattern, got.Header.Get("Content-Type"))
	}
}
