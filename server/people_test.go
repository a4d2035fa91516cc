package server_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

const password = "correct horse"

// as returns the program as the holder of another token sees it.
func (p *program) as(token string) *program {
	other := *p
	other.token = token
	return &other
}

// form posts as a browser that is not signed in.
func (p *program) form(path string, values url.Values, header ...string) response {
	p.t.Helper()
	return p.Do("POST", path, values.Encode(), stranger(append(header, "Content-Type", "application/x-www-form-urlencoded")...)...)
}

func (r response) cookie() []string {
	value, _, _ := strings.Cut(r.Header.Get("Set-Cookie"), ";")
	return stranger("Cookie", value)
}

func (p *program) invite(name string) url.Values {
	p.t.Helper()
	var invitation struct{ Link string }
	p.API("POST", "/people", `{"name": "`+name+`"}`, &invitation)
	_, secret, _ := strings.Cut(invitation.Link, "invitation=")
	return url.Values{"invitation": {secret}, "password": {password}}
}

// colleague makes a member, who has a token.
func (p *program) colleague(name string) *program {
	p.t.Helper()
	made := p.Do("POST", "/api/v1/me/tokens", `{"label": "tests"}`, p.form("/join", p.invite(name)).cookie()...)
	return p.as(decode[struct{ Token string }](p.t, made.Body).Token)
}

func TestInvitationsPasswordsAndRevocation(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	invitation := p.invite(" Member@Team.example")
	p.play(t, "", []scenario{
		{"the name again", "POST /api/v1/people", `{"name": "member@team.example"}`, nil, 409, "already"},
		{"the owner's name", "POST /api/v1/people", `{"name": "Owner"}`, nil, 409, "already"},
		{"no name", "POST /api/v1/people", `{"name": "*"}`, nil, 400, "cannot name"},
		{"no role", "POST /api/v1/people", `{"name": "b", "role": "king"}`, nil, 400, "king"},
		{"the owner stays", "PATCH /api/v1/people/owner", `{"disabled": true}`, nil, 409, "always an administrator"},
		{"an invitation is no token", "GET /api/v1/me", "", []string{"Authorization", "Bearer " + invitation.Get("invitation")}, 401, ""},
		{"looking does not use it up", "GET /join?invitation=" + invitation.Get("invitation"), "", stranger(), 200, "member@team.example"},
	})
	same(t, p.form("/join", url.Values{"invitation": invitation["invitation"], "password": {"short"}}).Status, 400)
	first := p.form("/join", invitation).cookie()
	same(t, p.form("/join", invitation).Status, 404)
	for then, want := range map[string]string{"/jobs?q=a": "/jobs?q=a", "//other.example": "/", `/\other.example`: "/", "https://other.example/": "/"} {
		same(t, p.form("/sign-in", url.Values{"name": {"MEMBER@team.example"}, "password": {password}, "then": {then}}).Header.Get("Location"), want)
	}
	second := p.form("/sign-in", url.Values{"name": {"member@team.example"}, "password": {password}}).cookie()
	newToken := func() (id string, holder *program) {
		made := decode[struct{ ID, Token string }](t, p.Do("POST", "/api/v1/me/tokens", `{"label": "script"}`, second...).Body)
		return made.ID, p.as(made.Token)
	}
	id, script := newToken()
	_, other := newToken()
	p.Do("PUT", "/api/v1/me/password", `{"current": "correct horse", "new": "battery staple"}`, second...).expect(t, 204, "")
	p.Do("GET", "/api/v1/me", "", first...).expect(t, 401, "")

	conversation := script.NewConversation()
	revoked, kept := script.connect(conversation, "after=1"), other.connect(conversation, "after=1")
	script.API("DELETE", "/me/tokens/"+id, "", nil)
	same(t, revoked.closeStatus(), 4401)
	script.Do("GET", "/api/v1/me", "").expect(t, 401, "")
	kept.send("Hello.")
	kept.until("run.finished")
	p.API("PATCH", "/people/member@team.example", `{"role": "administrator"}`, nil)
	other.Do("GET", "/api/v1/people", "").expect(t, 200, "")
	other.Do("GET", "/api/v1/backup", "").expect(t, 403, "owner")
	p.API("PATCH", "/people/member@team.example", `{"disabled": true}`, nil)
	same(t, kept.closeStatus(), 4401)
	signIn := url.Values{"name": {"member@team.example"}, "password": {"battery staple"}}
	same(t, p.form("/sign-in", signIn).Status, 401)
	p.API("PATCH", "/people/member@team.example", `{"disabled": false}`, nil)
	p.Do("GET", "/api/v1/me", "", second...).expect(t, 401, "")
	third := p.form("/sign-in", signIn).cookie()
	same(t, p.Do("POST", "/sign-out", "", third...).Status, 303)
	p.Do("GET", "/api/v1/me", "", third...).expect(t, 401, "")

	p.form("/sign-in", url.Values{"name": {"typed-a-password-here"}})
	holds(t, p.Do("GET", "/api/v1/audit", "").Body, `"sign-in"`, `"sign-in.failed"`, `"sign-out"`, `"person.invite"`, `"token.revoke"`, `"password.change"`, "disabled: false → true", `"127.0.0.1"`)
	holds(t, allFiles(t, os.DirFS(p.Data))+p.Output(), "!"+password, "!battery", "!"+other.token, "!"+invitation.Get("invitation"), "!typed-a-password")
}

func TestNothingOutlastsTheRightThatMadeIt(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	p.publish("desk", "{prompt: Help.}")
	admin, member := p.colleague("admin"), p.colleague("member")
	p.API("PATCH", "/people/admin", `{"role": "administrator"}`, nil)
	var draft struct{ ID string }
	admin.API("POST", "/conversations", `{"agent": "desk", "draft": true}`, &draft)
	admin.API("PUT", "/conversations/"+draft.ID+"/readers", `{"readers": ["*"]}`, nil)
	invitation := admin.invite("newcomer")
	p.Do("GET", "/api/v1/usage?everybody=true&conversation="+draft.ID, "").expect(t, 403, "private")
	p.API("PATCH", "/people/admin", `{"role": "member"}`, nil)
	same(t, p.form("/join", invitation).Status, 404)
	admin.Do("POST", conversationPath(draft.ID)+"/commands", sendCommand("1", "Hello.")).expect(t, 403, "draft")
	member.Do("GET", conversationPath(draft.ID), "").expect(t, 200, "")
	p.API("PATCH", "/people/admin", `{"disabled": true}`, nil)
	member.Do("GET", conversationPath(draft.ID), "").expect(t, 404, "")
	holds(t, member.Do("GET", "/shared", "").Body, "!"+draft.ID)

	_, reset, _ := strings.Cut(decode[struct{ Link string }](t, p.Do("POST", "/api/v1/people/member/invitation", "{}").Body).Link, "invitation=")
	p.form("/join", url.Values{"invitation": {reset}, "password": {password}})
	member.Do("GET", "/api/v1/me", "").expect(t, 401, "")

	browser := p.form("/sign-in", url.Values{"token": {ownerToken}}).cookie()
	script := p.as(decode[struct{ Token string }](t, p.Do("POST", "/api/v1/me/tokens", `{"label": "cron"}`, browser...).Body).Token)
	p.Do("POST", "/sign-out", "", browser...)
	p.Do("GET", "/api/v1/me", "", browser...).expect(t, 401, "")
	script.Do("GET", "/api/v1/me", "").expect(t, 200, "")
	p.Kill()
	p.Env = append(p.Env, "WERKBANK_TOKEN=another token of the owner's")
	p.Start()
	p.as(script.token).Do("GET", "/api/v1/me", "").expect(t, 401, "")
}

func TestGuessingIsThrottled(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	member := p.colleague("member")
	try := func(name, password, from string) int {
		return p.form("/sign-in", url.Values{"name": {name}, "password": {password}}, "X-Forwarded-For", from).Status
	}
	for i := range 10 {
		same(t, try("member", "wrong", fmt.Sprint("192.0.2.", i)), 401)
	}
	same(t, try("member", password, "192.0.2.99"), 429)

	guess := func(token, from string) int {
		return p.Do("GET", "/api/v1/me", "", "Authorization", "Bearer "+token, "X-Forwarded-For", from).Status
	}
	for range 40 {
		same(t, guess("an old token", "198.51.100.1"), 401)
	}
	for i := 0; guess(fmt.Sprint("guess", i), fmt.Sprintf("10.0.0.%d, 198.51.100.1", i)) != 429; i++ { // what stands before the proxy's entry is not believed
		if i > 40 {
			t.Fatal("there is no end to guessing")
		}
	}
	same(t, guess(ownerToken, "198.51.100.1"), 429)
	same(t, guess(member.token, "198.51.100.1"), 200)
	same(t, guess(ownerToken, "198.51.100.2"), 200)
}

func TestQuotas(t *testing.T) {
	t.Parallel()
	list := func(n int) servertest.Reply { return servertest.Call("glob", fmt.Sprintf(`{"pattern": "/%d"}`, n)) }
	model := servertest.NewModel(t, list(1), list(2), list(3))
	p := startServer(t, model)
	member := p.colleague("member")
	p.API("PATCH", "/people/member", `{"quota": {"units": 1, "bytes": 1000}}`, nil)
	id := member.startJob("file@a.txt", strings.Repeat("a", 600))
	holds(t, member.job(id, "failed").Error, "quota of 1 units")
	same(t, len(model.Steps()), 2)
	member.Do("PUT", conversationPath(member.NewConversation())+"/files/b.txt", strings.Repeat("b", 600)).expect(t, 413, "quota")
	member.Do("POST", conversationPath(id)+"/fork", "").expect(t, 413, "quota")
	member.API("DELETE", "/conversations/"+id, "", nil)
	p.Kill()
	p.Start()
	id = member.NewConversation()
	member.Upload(id, "/b.txt", strings.Repeat("b", 600))
	member.Do("POST", conversationPath(id)+"/commands", sendCommand("1", "More.")).expect(t, 429, "quota")
	member.Do("GET", "/api/v1/me", "").expect(t, 200, `"bytes":600`)
	p.API("PATCH", "/people/member", `{"quota": {}}`, nil)
	member.ask(id, "More.", "completed")
}

func TestAnAssigneeSeesTheRequestAlone(t *testing.T) {
	t.Parallel()
	ask := servertest.Call("ask_lead", `{"case": "It came late."}`)
	model := servertest.NewModel(t, ask, servertest.Call("ask_user", `{"question": "A wombat?"}`))
	p := startServer(t, model)
	p.publish("desk", escalating+"    assignee: Lead\n")
	lead, deputy := p.colleague("lead"), p.colleague("deputy")
	id := p.startJob("agent", "desk", "input.animal", "wombat")
	request := p.job(id, "suspended").Requests[0].Data.(*event.InputRequested).Request
	holds(t, lead.Do("GET", "/api/v1/inbox", "").Body+lead.Do("GET", "/inbox", "").Body, "It came late.", "!wombat")
	lead.Do("GET", conversationPath(id)+"/events", "").expect(t, 404, "")

	const decision = `{"decision": "respond", "arguments": {"refund": true}}`
	p.Do("PUT", conversationPath(id)+"/assignments/"+request, `{"assignee": "nobody"}`).expect(t, 400, "no person")
	p.API("PUT", "/conversations/"+id+"/assignments/"+request, `{"assignee": "deputy"}`, nil)
	p.Kill()
	p.Start()
	lead.Do("POST", "/api/v1/inbox/"+id+"/"+request, decision).expect(t, 404, "somebody else")
	deputy.Do("POST", "/api/v1/inbox/"+id+"/"+request, `{"decision": "respond", "arguments": {}}`).expect(t, 400, "refund")
	deputy.API("POST", "/inbox/"+id+"/"+request, decision, nil)
	eventually(t, "the next request", func() bool { return strings.Contains(p.Do("GET", "/api/v1/inbox", "").Body, "A wombat?") })
	same(t, deputy.Do("GET", "/api/v1/inbox", "").Body, `{"waiting":[]}`+"\n")
	holds(t, p.Do("GET", "/api/v1/audit", "").Body, `"actor":"deputy","action":"escalation.respond"`, `"agent.publish"`, `"request.assign"`, "!late")
}

func TestSignInAtAnIdentityProvider(t *testing.T) {
	t.Parallel()
	provider, err := mockoidc.Run() // on 127.0.0.1
	must(t, err)
	defer func() { _ = provider.Shutdown() }()
	p := startServer(t, nil, "--oidc-issuer", provider.Issuer(), "--oidc-client-id", provider.ClientID, "--oidc-client-secret", provider.ClientSecret, "--oidc-join", "team.example")
	visit := func(address string) (status int, body string) {
		jar, _ := cookiejar.New(nil)
		answer, err := (&http.Client{Jar: jar, Timeout: patience}).Get(address)
		must(t, err)
		defer answer.Body.Close()
		return answer.StatusCode, bodyOf(t, answer)
	}
	signIn := func(subject, email string, verified bool, status int, part string) {
		t.Helper()
		provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: email, EmailVerified: verified})
		got, body := visit(p.URL + "/sign-in/oidc?then=/api/v1/me")
		same(t, got, status)
		holds(t, body, part)
	}
	signIn("1", "First@team.example", true, 200, `"name":"first@team.example","role":"member"`)
	signIn("1", "renamed@elsewhere.example", true, 200, `"name":"first@team.example"`)
	signIn("2", "first@team.example", true, 403, "not yours")
	signIn("3", "unverified@team.example", false, 403, "no account")
	signIn("4", "visitor@elsewhere.example", true, 403, "no account")
	invitation := p.invite("visitor@elsewhere.example")
	signIn("4", "visitor@elsewhere.example", false, 403, "not yours")
	signIn("4", "visitor@elsewhere.example", true, 200, `"oidc":true`)
	same(t, p.form("/join", invitation).Status, 404)
	p.API("PATCH", "/people/first@team.example", `{"disabled": true}`, nil)
	signIn("1", "first@team.example", true, 403, "disabled")
	status, body := visit(p.URL + "/sign-in/oidc/callback?code=x&state=")
	same(t, status, 400)
	holds(t, body, "not begun in this browser")
}
