package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session/state"
)

// Each request goes to another node than the one before.
func TestClusterActsAsOne(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	c := startTeam(t, 3, nil, "--max-jobs", "1")
	a, b, third := c.nodes[0], c.nodes[1], c.nodes[2]
	a.addModel("default", model, "")
	browser := third.form("/join", b.invite("member")).cookie()
	made := decode[struct{ ID, Token string }](t, a.Do("POST", "/api/v1/me/tokens", `{"label": "x"}`, browser...).Body)
	b.publish("desk", "{prompt: Mind the numbat., memory: {space: team}}")
	third.API("POST", "/memory/team", `{"request": "the wombat lease", "answer": "Ninety days."}`, nil)
	id := a.as(made.Token).begin(`{"agent": "desk"}`)
	b.as(made.Token).Upload(id, "/a.txt", "a secret")
	third.as(made.Token).ask(id, "The wombat lease?", "completed")
	holds(t, last(model.Steps()).Text(), "numbat", "Ninety days.", "/a.txt")
	a.as(made.Token).Do("GET", "/api/v1/conversations?q=wombat", "").expect(t, 200, id)
	careful := servertest.NewModel(t)
	b.addModel("careful", careful, "")
	a.as(made.Token).API("PATCH", "/conversations/"+id, `{"model": "careful"}`, nil)
	b.as(made.Token).Do("PATCH", conversationPath(id), `{"effort": "low"}`).expect(t, 200, `"model":"careful","effort":"low"`)
	third.as(made.Token).ask(id, "And now?", "completed")
	same(t, last(careful.Steps()).Effort, "low")
	a.API("DELETE", "/models/careful", "", nil)
	b.as(made.Token).Do("POST", conversationPath(id)+"/commands", sendCommand("late", "Hello?")).refuses(t, "careful")
	b.Do("GET", "/api/v1/usage?everybody=true&by=person", "").expect(t, 200, `"member"`)
	third.Do("GET", "/api/v1/audit", "").expect(t, 200, "person.invite")

	revoked := third.as(made.Token).connect(id, "")
	a.as(made.Token).API("PUT", "/conversations/"+id+"/readers", `{"readers": ["owner"]}`, nil)
	guest := third.connect(id, "")
	a.Do("DELETE", "/api/v1/me/tokens/"+made.ID, "", browser...).expect(t, 204, "")
	same(t, revoked.closeStatus(), 4401)
	third.Do("DELETE", conversationPath(id), "", browser...).expect(t, 204, "")
	same(t, guest.closeStatus(), 4404)
	same(t, c.stream("WERKBANK_LOG").State.Msgs+c.stream("WERKBANK_CONTENT").State.Msgs, 0)
	for _, p := range c.nodes {
		p.Do("GET", conversationPath(id), "", browser...).expect(t, 404, "")
		eventually(t, "the replica to go", func() bool {
			replicas, _ := filepath.Glob(filepath.Join(p.Data, "*", "conversations", "*"))
			return len(replicas) == 0
		})
	}

	// Each node has one place, so three jobs at work at once are on three nodes.
	var holding []*servertest.Hold
	var jobs []string
	for n := range 3 {
		holding = append(holding, servertest.NewHold())
		model.Add(servertest.Reply{Text: "Done.", Hold: holding[n]})
		jobs = append(jobs, a.startJob("input.n", fmt.Sprint(n)))
		receive(t, holding[n].Reached(), "the job")
	}
	var starts sync.WaitGroup
	keyed := make([]string, 3)
	for i, p := range c.nodes {
		starts.Go(func() {
			keyed[i] = p.Do("POST", "/api/v1/jobs", `{"input": {"n": 3}}`, "Idempotency-Key", "k").Header.Get("Location")
		})
	}
	starts.Wait()
	same(t, keyed[1]+keyed[2], keyed[0]+keyed[0])
	same(t, b.job(filepath.Base(keyed[0]), "running").Queued, true)
	for _, hold := range holding {
		hold.Release()
	}
	for _, job := range append(jobs, filepath.Base(keyed[0])) {
		third.job(job, "completed")
	}
}

func TestMoveCarriesAllIntoAClusterAndABackupOut(t *testing.T) {
	t.Parallel()
	hold, large := servertest.NewHold(), strings.Repeat("A long line of text.\n", 50_000)
	model := servertest.NewModel(t, servertest.Say("First."), servertest.Reply{Hold: hold})
	single := startServer(t, model)
	single.publish("desk", "{prompt: Mind the numbat., memory: {space: team}}")
	single.API("POST", "/memory/team", `{"request": "lease", "answer": "Ninety days."}`, nil)
	member := single.colleague("member")
	id := member.begin(`{"agent": "desk"}`)
	member.Upload(id, "/large.txt", large)
	member.Upload(id, "/purged.txt", "a secret")
	member.API("DELETE", "/conversations/"+id+"/files/purged.txt?purge=true", "", nil)
	member.ask(id, "One.", "completed")
	member.API("POST", "/conversations/"+id+"/commands", sendCommand("2", "Two."), nil)
	receive(t, hold.Reached(), "the second run")
	events := jsonText(member.Events(id))
	c := startTeam(t, 0, nil)
	move := func() *program { return command(t, single.Data, "move", "--nats", c.url) }
	move().exits(1, "in use")
	single.Kill()
	before := allFiles(t, os.DirFS(single.Data))
	move().exits(0, "conversations in the cluster: 1")
	move().exits(1, "has conversations already")
	same(t, allFiles(t, os.DirFS(single.Data)) == before, true)

	whole := func(p *program) {
		m := p.as(member.token)
		eventually(t, "the run to end", func() bool { return strings.Contains(m.Do("GET", conversationPath(id), "").Body, `"idle"`) })
		m.API("POST", "/conversations/"+id+"/commands", sendCommand("2", "Two."), nil) // it is known, and does nothing
		same(t, strings.HasPrefix(jsonText(m.Events(id)), strings.TrimSuffix(events, "]")), true)
		same(t, strings.Count(jsonText(m.Events(id)), `"text":"Two."`), 1)
		same(t, m.Do("GET", conversationPath(id)+"/files/large.txt", "").Body == large, true)
		same(t, m.consumption("").Total.ModelCalls, decode[state.Usage](t, m.Do("GET", conversationPath(id)+"/usage", "").Body).ModelCalls)
		p.Do("GET", "/api/v1/memory/team", "").expect(t, 200, "Ninety days.")
		p.Do("GET", "/api/v1/agents/desk", "").expect(t, 200, "numbat")
		same(t, p.form("/sign-in", url.Values{"name": {"member"}, "password": {password}}).Status, http.StatusSeeOther)
	}
	node := c.add(model)
	node.URL = node.Await(`listening on (http://\S+)\n`)
	whole(node)

	archive, back := filepath.Join(t.TempDir(), "backup.zip"), newProgram(t, single.Args...)
	command(t, t.TempDir(), "backup", archive, "--server", node.URL).exits(0, "conversations: 1")
	command(t, back.Data, "restore", archive).exits(0, "conversations checked: 1; damaged files: 0")
	back.Start()
	whole(back)
}
