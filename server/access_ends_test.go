package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

// paying returns an agent whose tool pay needs approval, and the bodies that its service gets.
func paying(t *testing.T, more string) (definition string, bodies chan string) {
	bodies = make(chan string, 10)
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- strings.TrimSpace(string(body))
	}))
	t.Cleanup(service.Close)
	return `
input: {type: object, properties: {region: {type: string}}}
tools:
  - name: pay
    type: http
    url: ` + service.URL + `
    approval: true
    parameters: {type: object, properties: {amount: {type: number}, note: {type: string}, region: {type: string}}}
    bind: {region: {input: region}}
` + more, bodies
}

// awaitRequest sends a message, and returns the id of the request that suspends its run.
func (p *program) awaitRequest(id string) string {
	p.t.Helper()
	socket := p.connect(id, "after=0")
	socket.send("Go.")
	socket.until("run.suspended")
	var request string
	for _, e := range p.Events(id) {
		if asked, ok := e.Data.(*event.InputRequested); ok {
			request = asked.Request
		}
	}
	return request
}

// disableWithWorkInHand has a member work on one node, and disables them on another, which may be the same.
func disableWithWorkInHand(t *testing.T, model *servertest.Model, node, other *program, between func()) {
	definition, bodies := paying(t, "")
	node.publish("payer", definition)
	member, lead := node.colleague("member"), node.colleague("lead")
	id := member.begin(`{"agent": "payer", "input": {"region": "EU"}}`)
	model.Add(servertest.Call("pay", `{"amount": 1}`))
	request := member.awaitRequest(id)
	member.API("PUT", "/conversations/"+id+"/assignments/"+request, `{"assignee": "lead"}`, nil)
	between()

	idle := member.NewConversation()
	member.API("PUT", "/conversations/"+idle+"/readers", `{"readers": ["lead"]}`, nil)
	reader := lead.connect(idle, "after=2")
	thinking := servertest.NewHold()
	model.Add(servertest.Call("task", `{"description": "Think."}`), servertest.Reply{Text: "Thinking", Hold: thinking})
	running := member.NewConversation()
	socket := member.connect(running, "after=0")
	socket.send("Go.")
	receive(t, thinking.Reached(), "the sub-agent's reply")

	other.API("PATCH", "/people/member", `{"disabled": true}`, nil)
	same(t, socket.closeStatus(), 4401)
	same(t, reader.closeStatus(), 4404)
	holds(t, lead.Do("GET", "/api/v1/inbox", "").Body, "!"+request)
	lead.Do("POST", "/api/v1/inbox/"+id+"/"+request, `{"decision": "approve"}`).expect(t, 404, "")
	signIn := func(password string) string {
		return node.form("/sign-in", url.Values{"name": {"member"}, "password": {password}}).Body
	}
	holds(t, signIn(password), "account is disabled")
	holds(t, signIn("not the password"), "is wrong", "!is disabled")

	other.API("PATCH", "/people/member", `{"disabled": false}`, nil)
	cookie := other.form("/sign-in", url.Values{"name": {"member"}, "password": {password}}).cookie()
	for _, stopped := range []string{id, running} {
		holds(t, other.Do("GET", conversationPath(stopped)+"/events", "", cookie...).Body, `"status":"cancelled","error":"The account member is disabled."`)
	}
	holds(t, other.Do("GET", conversationPath(running)+"/events", "", cookie...).Body, "subagent.finished")
	same(t, len(bodies), 0)
}

func TestDisablingEndsRunsRequestsAndSockets(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model, "--addr", fixedAddress(t))
	disableWithWorkInHand(t, model, p, p, func() {
		p.Kill()
		p.Start()
	})
}

func TestDisablingReachesEveryNode(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	team := startTeam(t, 2, model)
	disableWithWorkInHand(t, model, team.nodes[0], team.nodes[1], func() {})
}

func TestDisablingEmptiesAPersonsQueue(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Reply{Text: "Working", Hold: servertest.NewHold()})
	p := startServer(t, model, "--max-jobs", "1")
	first, member := p.startJob("agent", "advanced"), p.colleague("member")
	p.connect(first, "after=0").untilText("Working")
	queued := member.startJob("agent", "advanced")
	p.API("PATCH", "/people/member", `{"disabled": true}`, nil)
	p.API("PATCH", "/people/member", `{"disabled": false}`, nil)
	cookie := p.form("/sign-in", url.Values{"name": {"member"}, "password": {password}}).cookie()
	p.Do("GET", "/api/v1/jobs/"+queued, "", cookie...).expect(t, 200, `"status":"cancelled"`)
}

func TestResetLinksQuotasOnCostAndOnesOwnRole(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	admin, member := p.colleague("admin"), p.colleague("member")
	p.API("PATCH", "/people/admin", `{"role": "administrator"}`, nil)
	admin.Do("PATCH", "/api/v1/people/Admin", `{"role": "member"}`).expect(t, 409, "yourself")
	admin.Do("PATCH", "/api/v1/people/admin", `{"disabled": true}`).expect(t, 409, "yourself")
	admin.Do("PATCH", "/api/v1/people/member", `{"quota": {"cost": 5}}`).expect(t, 400, "No model has prices")
	admin.Do("PATCH", "/api/v1/people/member", `{"quota_changes": {"cost": 5}}`).expect(t, 400, "No model has prices")
	holds(t, admin.Do("GET", "/people", "").Body, "or 0, means no limit", "have no prices")

	signIn := url.Values{"name": {"member"}, "password": {password}}
	browser, socket := p.form("/sign-in", signIn).cookie(), member.connect(member.NewConversation(), "after=1")
	admin.API("POST", "/people/member/invitation", "{}", nil)
	same(t, socket.closeStatus(), 4401)
	p.Do("GET", "/api/v1/me", "", browser...).expect(t, 401, "")
	same(t, p.form("/sign-in", signIn).Status, 401)
	admin.API("POST", "/people/admin/invitation", "{}", nil)
	admin.Do("GET", "/api/v1/me", "").expect(t, 200, "")
}
