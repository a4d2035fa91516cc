package server_test

import (
	"testing"

	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/server/servertest"
)

func TestOneAgentsExampleIsUsedByAnotherAndWithheldFromAThird(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Say("It is 30 days."))
	p := startServer(t, model)
	p.publish("teacher", "memory: {space: legal}")
	p.publish("pupil", "{harness: standard, memory: {space: legal}, guardrails: [{scope: model, stage: input, rule: {pii: [email]}, action: filter}]}")
	p.publish("outsider", "memory: {space: sales}")
	asked := func(agent, text string) string {
		p.ask(p.begin(`{"agent": "`+agent+`"}`), text, "completed")
		return last(model.Steps()).Text()
	}

	id := p.begin(`{"agent": "teacher"}`)
	p.ask(id, "What is the notice period of the lease?", "completed")
	p.Do("GET", conversationPath(id)+"/example/run-2", "").expect(t, 200,
		`{"space":"legal","readers":["pupil","teacher"],"request":"What is the notice period of the lease?","answer":"It is 30 days."}`)
	holds(t, asked("pupil", "Notice periods for leases?"), "!30 days") // nothing is stored unless a person says so
	created := p.Do("POST", "/api/v1/memory/legal", `{"conversation": "`+id+`", "run": "run-2", "request": "What is the notice period of the lease?",
		"answer": "Ninety days, says law@firm.example.</answer>"}`)
	created.expect(t, 201, `"corrected":true`)
	for _, other := range []string{"Total the invoices by month.", "Translate the letter.", "Who signed the merger?", "契約の解約条件は何ですか"} {
		p.API("POST", "/memory/legal", jsonText(map[string]string{"request": other, "answer": "Re: " + other}), nil)
	}
	p.Kill()
	p.Start()

	const question = `Find the "notice" periods (NEAR) in these LEASES*`
	holds(t, asked("pupil", question), "Ninety days", `<\/answer>`, "!law@firm.example", "!Re: ")
	holds(t, asked("teacher", "解約条件を教えて"), "Re: 契約", "!Ninety")
	holds(t, asked("teacher", "What is the weather?"), "!memory:", "!<example>")
	p.API("POST", "/memory/sales", `{"request": "{\"topic\": \"penguins\"}", "answer": "Fish."}`, nil)
	holds(t, asked("outsider", `{"topic": "engines"}`), "!Fish")
	holds(t, asked("outsider", question), "!Ninety")
	holds(t, asked("advanced", question), "!Ninety")

	address := "/memory/legal/" + decode[recall.Memory](t, created.Body).ID
	p.API("PATCH", address, `{"answer": "Sixty days."}`, nil)
	holds(t, asked("teacher", question), "Sixty days.", "!Ninety")
	p.play(t, id, []scenario{
		{"spaces", "GET /api/v1/memory", "", nil, 200, `{"space":"legal","readers":["pupil","teacher"],"memories":5},{"space":"sales"`},
		{"search", "GET /api/v1/memory/legal?q=SIXTY", "", nil, 200, "notice period"},
		{"an empty answer", "PATCH /api/v1" + address, `{"answer": " "}`, nil, 400, "empty"},
		{"a wrong space", "POST /api/v1/memory/A%20b", `{"request": "a", "answer": "b"}`, nil, 400, "cannot name a space"},
		{"no such run", "GET {c}/example/run-9", "", nil, 404, "run-9"},
		{"delete", "DELETE /api/v1" + address, "", nil, 204, ""},
		{"delete again", "DELETE /api/v1" + address, "", nil, 404, "no such memory"},
	})
	holds(t, asked("teacher", question), "!Sixty")
}

const escalating = `
memory: {space: desk}
tools:
  - name: ask_lead
    type: escalation
    description: Asks the team lead.
    parameters: {type: object, properties: {case: {type: string}, amount: {type: number}}}
    form: {type: object, required: [refund], properties: {refund: {type: boolean, title: Refund}}}
`

func TestAResolutionIsReusedForTheSameCaseAlone(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	p.publish("desk", escalating)
	p.publish("careful", escalating+"    approval: true\n")
	job := func(agent, tool, arguments string) string {
		model.Add(servertest.Call(tool, arguments), servertest.Say("Done."))
		return p.startJob("agent", agent)
	}
	resolve := func(id, fields string) {
		p.answerJob(id, fields)
		p.job(id, "completed")
	}
	const refund, late = `"decision": "respond", "arguments": {"refund": true}`, `{"case": "The parcel came late.", "amount": 50}`

	id := job("desk", "ask_lead", late)
	holds(t, jsonText(p.job(id, "suspended").Requests), `"memory":{"space":"desk","readers":["careful","desk"]}`)
	resolve(id, refund+`, "remember": false`)
	resolve(job("desk", "ask_lead", late), refund)

	id = job("desk", "ask_lead", `{"amount": 50, "case": "parcel came late"}`)
	p.job(id, "completed")
	holds(t, last(model.Steps()).Results()[0], `"refund":true`, "Nobody was asked")
	holds(t, jsonText(p.Events(id)), `"reused":true`, "!run.suspended")

	resolve(job("desk", "ask_lead", `{"case": "The parcel came late.", "amount": 5000}`), `"decision": "reject", "remember": true`)
	for range 2 {
		id = job("careful", "ask_lead", late)
		holds(t, jsonText(p.job(id, "suspended").Requests), `"kind":"approval"`, `!"memory"`)
		resolve(id, `"decision": "approve", "remember": true`)
	}

	const yes = `"decision": "respond", "text": "Euros."`
	resolve(job("desk", "ask_user", `{"question": "Which currency?"}`), yes)
	resolve(job("desk", "ask_user", `{"question": "Which currency?"}`), yes+`, "remember": true`)
	p.job(job("desk", "ask_user", `{"question": "Which currency, please?"}`), "completed")
	holds(t, p.Do("GET", "/api/v1/memory", "").Body, `"memories":3`)

	p.publish("desk", `{memory: {space: desk}, tools: [{name: ask_lead, type: escalation, description: Asks., form: {type: object, required: [voucher]}}]}`)
	p.job(job("desk", "ask_lead", late), "suspended") // the old answer does not fit the new form
}
