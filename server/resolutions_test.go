package server_test

import (
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session"
)

func TestOnlyWhatSomebodyChoseDecidesOtherCases(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	p.publish("desk", escalating)
	const refund = `"decision": "respond", "arguments": {"refund": true}`
	answer := func(start, name, fields string) string {
		model.Add(servertest.Call("ask_lead", `{"case": "`+name+`"}`), servertest.Say("Done."))
		id := p.begin(start)
		p.API("POST", "/inbox/"+id+"/"+p.awaitRequest(id), "{"+fields+"}", nil)
		p.connect(id, "after=0").until("run.finished")
		return id
	}
	published := answer(`{"agent": "desk"}`, "rejected", `"decision": "reject", "text": "On holiday, ask later."`)
	draft := answer(`{"agent": "desk", "draft": true}`, "tried", refund)
	p.Do("GET", "/api/v1/memory/desk", "").expect(t, 200, `"memories":[]`)
	answer(`{"agent": "desk"}`, "chosen", `"decision": "reject", "remember": true`)

	// Earlier releases stored every resolution, and marked none as confirmed.
	p.Kill()
	store, err := session.Open(session.Config{Dir: p.Data, Agent: func(loop.AgentRef) (*harness.Agent, error) { return &harness.Agent{}, nil }})
	must(t, err)
	address := map[string]string{}
	for name, from := range map[string]string{"rejected": published, "tried": draft, "orphaned": "gone", "real": published} {
		old := recall.Memory{
			Space: "desk", Kind: "escalation", Tool: "ask_lead", Agent: "desk", Author: "owner", Conversation: from,
			Request: `{"case": "` + name + `"}`, Decision: "respond", Arguments: []byte(`{"refund":true}`),
		}
		if name == "rejected" {
			old.Decision, old.Arguments = "reject", nil
		}
		old, err = store.Remember(old)
		must(t, err)
		address[name] = "/api/v1/memory/desk/" + old.ID
	}
	must(t, store.Close())
	p.Start()

	member := p.colleague("member")
	job := func(name, status string) string {
		model.Add(servertest.Call("ask_lead", `{"case": "`+name+`"}`))
		if status == "completed" {
			model.Add(servertest.Say("Done."))
		}
		id := member.startJob("agent", "desk")
		member.job(id, status)
		return id
	}
	for _, dormant := range []string{"rejected", "tried", "orphaned"} {
		job(dormant, "suspended")
	}
	job("chosen", "completed")
	for _, e := range member.Events(job("real", "completed")) {
		if reused, ok := e.Data.(*event.InputAnswered); ok {
			holds(t, member.Do("GET", "/memory?space=desk&q="+reused.Memory, "").Body, "refund", "Only its author", "!data-method")
		}
	}
	holds(t, member.Do("GET", "/memory?space=desk&q=real", "").Body, "!refund")
	holds(t, p.Do("GET", "/memory?space=desk&q=orphaned", "").Body, "Not in use")
	p.play(t, "", []scenario{
		{"confirm", "POST " + address["orphaned"] + "/confirmation", "{}", nil, 200, `"confirmed":true`},
		{"values that the form refuses", "PATCH " + address["real"], `{"arguments": {"refund": "yes"}}`, nil, 400, "never be used"},
		{"a case that cannot come", "PATCH " + address["real"], `{"request": "{\"amount\": \"many\"}"}`, nil, 400, "would ever match"},
		{"nothing to find it by", "POST /api/v1/memory/desk", `{"request": "What is it?", "answer": "That."}`, nil, 400, "found by"},
	})
	job("orphaned", "completed")
}
