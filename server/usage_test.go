package server_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
)

func (p *program) consumption(query string) (c session.Consumption) {
	p.t.Helper()
	p.API("GET", "/usage?"+query, "", &c)
	return c
}

func counted(u state.Usage) servertest.Count {
	return servertest.Count{Calls: u.ModelCalls, Refused: u.RefusedCalls, Input: u.InputTokens, Output: u.OutputTokens}
}

func TestMeteredTotalsEqualWhatTheModelServerCounted(t *testing.T) {
	t.Parallel()
	busy := servertest.Reply{Status: 503, Text: "Busy."}
	delegation := servertest.Call("task", `{"description": "First part."}`)
	delegation.Calls = append(delegation.Calls, servertest.Call("task", `{"description": "Second part."}`).Calls...)
	model := servertest.NewModel(t, busy, delegation, servertest.Reply{Text: "Half a rep", Break: true})
	model.AddSubagent("First", busy, servertest.Call("ls", `{"path": "/"}`), servertest.Say("One."))
	for i := range 12 {
		step := servertest.Call("glob", fmt.Sprintf(`{"pattern": "/%d"}`, i))
		step.Text = strings.Repeat("A long finding. ", 400)
		model.Add(step)
	}
	p := startServer(t, model, "--context-window", "16000", "--model-prices", "2,1,10", "--model-tier", "premium", "--config", configFile(t, "tiers: {premium: 3}"))
	id := p.NewConversation()
	p.ask(id, "=SUM(A1) and go.", "completed")
	var usage state.Usage
	p.API("GET", "/conversations/"+id+"/usage", "", &usage)
	want := model.Counted()
	same(t, counted(usage), want)
	same(t, want.Calls+want.Refused, len(model.Requests()))
	same(t, usage.Units, 1.5*float64(want.Calls))
	same(t, math.Round(usage.Cost*1e6), float64(2*want.Input+10*want.Output))
	holds(t, jsonText(p.consumption("by=purpose")), `"step"`, `"subagent"`, `"summary"`, `"title"`)
	p.API("PATCH", "/conversations/"+id, `{"title": "=SUM(A1)"}`, nil)
	holds(t, p.Do("GET", "/api/v1/usage.csv?by=run", "").Body, "run,title,agent,model_calls", fmt.Sprintf("%s/run-2,'=SUM(A1),advanced,%d,2,", id, want.Calls))

	// A fork and a rewind change nothing, a crash loses nothing that was in the log, and neither does a deletion.
	p.API("POST", "/conversations/"+id+"/fork", "", nil)
	p.API("POST", "/conversations/"+id+"/commands", `{"type": "rewind", "id": "r", "seq": 1}`, nil)
	hold := servertest.NewHold()
	model.Add(servertest.Call("analyze_files", `{"file_paths": ["/uploads/a.txt"], "question": "What?"}`), servertest.Reply{Hold: hold})
	job := p.startJob("agent", "standard", "file@a.txt", "Text.")
	receive(t, hold.Reached(), "the job's last step")
	want = model.Counted()
	p.Kill()
	eventually(t, "the held reply to end", func() bool { return model.Counted() != want })
	lost := model.Counted()
	p.Start()
	p.job(job, "completed")
	p.API("DELETE", "/conversations/"+job, "", nil)
	p.API("DELETE", "/conversations/"+id, "", nil)
	p.Kill()
	p.Start()
	all := model.Counted()
	want.Calls, want.Input, want.Output = want.Calls+all.Calls-lost.Calls, want.Input+all.Input-lost.Input, want.Output+all.Output-lost.Output
	for by, rows := range map[string]int{"person": 1, "agent": 2, "conversation": 2, "run": 2} {
		c := p.consumption("by=" + by)
		same(t, counted(c.Total), want)
		same(t, len(c.Rows), rows)
	}
	same(t, p.consumption("agent=standard").Total.Units, 9)
	same(t, p.consumption("by=conversation").Rows[0].Deleted, true)
	same(t, len(p.consumption("from=2020-01-01&to=2020-12-31").Rows), 0)
	p.play(t, id, []scenario{
		{"a wrong grouping", "GET /api/v1/usage?by=colour", "", nil, 400, "agent, conversation, day"},
		{"a wrong day", "GET /api/v1/usage?from=03/04/2025", "", nil, 400, "such as 2026-03-31"},
		{"days the wrong way round", "GET /api/v1/usage?from=2026-02-01&to=2026-01-01", "", nil, 400, "Swap"},
	})
}
