package harness

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/spec"
)

// nextRequest waits for the first request after an event. It is nil if the run ends first.
func (f *fixture) nextRequest(after uint64) (*event.InputRequested, uint64) {
	for ; ; after++ {
		e := f.Await(after, "")
		switch data := e.Data.(type) {
		case *event.InputRequested:
			return data, e.Seq
		case *event.RunFinished:
			return nil, e.Seq
		}
	}
}

// canonical writes a JSON object with its keys in order, and its numbers as they are.
func canonical(t *testing.T, objects ...string) string {
	t.Helper()
	all := map[string]any{}
	for _, object := range objects {
		decoder := json.NewDecoder(strings.NewReader(object))
		decoder.UseNumber()
		if err := decoder.Decode(&all); err != nil {
			t.Fatalf("%q: %v", object, err)
		}
	}
	written, _ := json.Marshal(all)
	return string(written)
}

// fixedOn is the part of a card that is marked as fixed.
func fixedOn(card *event.InputRequested) string {
	var shown map[string]json.RawMessage
	_ = json.Unmarshal(card.Arguments, &shown)
	fixed := map[string]json.RawMessage{}
	for _, name := range card.Fixed {
		fixed[name] = shown[name]
	}
	written, _ := json.Marshal(fixed)
	return string(written)
}

func TestTheServiceGetsWhatTheCardShowed(t *testing.T) {
	askedAgain := map[string]int{}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 14))
		pick := func(among ...string) string { return among[random.IntN(len(among))] }
		value := func() string { return pick(`"EU"`, `"US"`, `"a@firm.example"`, `"urgent"`, `"<b> & ü"`, `""`) }
		arguments := func() string {
			return `{"name":` + value() + pick("", `,"region":`+value(), `,"REGION":`+value(), `,"name":`+value()) +
				pick("", `,"tenant":`+value(), `,"tenant":null`, `,"amount":12345678901234567890.10`) + "}"
		}
		binding := func() string {
			return pick("", "region: {input: region}", "region: {input: absent}", "region: {static: "+value()+"}",
				`region: {template: "in {{input.region}}"}, tenant: {static: `+value()+"}", "extra: {static: [1, {a: 2}]}")
		}
		guardrails := pick("", "{scope: tool, stage: input, rule: {pii: [email]}, action: filter},") +
			pick("", "{scope: tool, stage: input, rule: {words: [urgent]}, action: escalate},")
		definition := fmt.Sprintf("tools: [{name: lookup, LOOKUP, approval: true, bind: {%s}}]\nguardrails: [%s]", binding(), guardrails)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			written := use("lookup")
			written.Arguments = arguments()
			f, s := designed(t, definition, `{"region":`+value()+`}`, calls(written))
			var agreed string
			card, at := f.nextRequest(f.send("Go."))
			for round := 0; card != nil; round++ {
				askedAgain[card.Again]++
				wantEqual(t, s.calls(), "")
				if round < 3 && random.IntN(3) == 0 { // the agent is another after a restart
					other, err := spec.Parse([]byte(`tools: [{name: x, type: escalation, bind: {` + binding() + `}}]`))
					f.must(err)
					f.close()
					f.agent.Definition.Tools[0].Bind = other.Tools[0].Bind
					f = f.restart()
				}
				answer := loop.Command{Type: "answer", Request: card.Request, Decision: "approve"}
				agreed = canonical(t, string(card.Arguments))
				if round < 3 && random.IntN(2) == 0 {
					answer.Decision, answer.Arguments = "edit", json.RawMessage(arguments())
					agreed = canonical(t, fixedOn(card), string(answer.Arguments))
				}
				if err := f.runner.Do("owner", answer); err != nil {
					wantEqual(t, answer.Decision, "edit") // which is refused, and leaves the request open
					continue
				}
				card, at = f.nextRequest(at)
			}
			wantEqual(t, canonical(t, s.calls()), agreed)
			wantEqual(t, strings.Count(s.calls(), `"name"`), 1)
			wantEqual(t, canonical(t, string(dataOf[*event.ToolReleased](f.Events())[0].Arguments)), agreed)
			if strings.Contains(guardrails, "filter") {
				wantNotIn(t, s.calls(), "@")
			}
		})
	}
	for _, why := range []string{event.Filtered, event.Escalated, event.Changed} {
		if askedAgain[why] == 0 {
			t.Errorf("no seed was asked again as %s", why)
		}
	}
}

func TestBoundValuesAreShownAsFixedAndKeysNever(t *testing.T) {
	f, s := designed(t, `tools: [{name: lookup, LOOKUP, approval: true, bind: {region: {input: region}, api_key: {static: k1}, tenant: {static: s3cr3t-value}}}]`,
		`{"region":"EU"}`, call("lookup", "name", "a", "region", "US"))
	f.agent.Connections = NewConnections(map[string]outside.Secret{"erp": {Value: "s3cr3t-value"}}, nil)
	t.Cleanup(f.agent.Connections.Close)
	card, _ := f.nextRequest(f.send("Go."))
	const shown = `{"api_key":"[secret]","name":"a","region":"EU","tenant":"[secret]"}`
	wantEqual(t, fmt.Sprint(string(card.Arguments), card.Fixed), shown+"[api_key region tenant]")
	wantEqual(t, string(dataOf[*event.ToolStarted](f.Events())[0].Arguments), shown)
	edit := loop.Command{Type: "answer", Request: card.Request, Decision: "edit", Arguments: []byte(`{"name":"a","region":"UK"}`)}
	wantIn(t, fmt.Sprint(f.runner.Do("owner", edit)), "fixes region")
	f.decide(0, "edit", strings.Replace(shown, `"a"`, `"b"`, 1))
	f.end(0, event.Completed)
	wantEqual(t, s.calls(), `{"api_key":"k1","name":"b","region":"EU","tenant":"s3cr3t-value"}`)
	log, err := json.Marshal(f.Events())
	f.must(err)
	wantNotIn(t, string(log), "s3cr3t")
	wantNotIn(t, textOf(f.lastRequest()), "EU")
}

func TestAnEditThatEscalatesIsHeldBackOnce(t *testing.T) {
	f, s := designed(t, "tools: [{name: lookup, LOOKUP, approval: true}]\nguardrails: [{scope: tool, rule: {words: [urgent]}, action: escalate}]",
		"", call("lookup", "name", "a"))
	f.send("Go.")
	card, _ := f.nextRequest(f.decide(0, "edit", `{"name":"urgent"}`))
	if card == nil {
		t.Fatalf("nobody was asked again, and the service got %s", s.calls())
	}
	wantIn(t, card.Question, "a listed word")
	f = f.restart()
	f.do(loop.Command{Type: "answer", Request: card.Request, Decision: "approve"})
	f.end(0, event.Completed)
	wantEqual(t, s.calls(), `{"name":"urgent"}`)
	wantEqual(t, len(dataOf[*event.GuardrailTripped](f.Events())), 1)
}

func TestAnApprovalDoesNotCoverAnotherFileOrAddress(t *testing.T) {
	f, s := designed(t, `tools: [{name: lookup, LOOKUP, approval: true}]`, "", call("lookup", "name", "/uploads/a.txt"))
	f.agent.Definition.Tools[0].Parameters = []byte(`{"type":"object","properties":{"name":{"type":"string","format":"file"}}}`)
	f.upload("/uploads/a.txt", "one")
	f.nextRequest(f.send("Go."))
	f.upload("/uploads/a.txt", "two")
	first := f.decide(0, "approve", "")
	card, _ := f.nextRequest(first)
	wantEqual(t, card.Again+s.calls(), event.Changed)

	f.close()
	f.agent.Definition.Tools[0].URL += "/elsewhere"
	f = f.restart()
	second := f.decide(first, "approve", "")
	card, _ = f.nextRequest(second)
	wantEqual(t, card.Again+s.calls(), event.Changed)
	f.decide(second, "approve", "")
	f.end(0, event.Completed)
	wantEqual(t, s.calls(), `{"name":"dHdv"}`)
}

// Earlier releases put the model's arguments into a request, without the bound ones.
func TestAnOlderRequestIsAskedAgainOnlyIfItMisled(t *testing.T) {
	for bind, wantRequests := range map[string]int{"": 1, "region: {static: US}": 1, "region: {static: EU}": 2, "tenant: {static: acme}": 2} {
		f, s := designed(t, `tools: [{name: lookup, LOOKUP, approval: true, bind: {`+bind+`}}]`, "", call("lookup", "name", "a", "region", "US"))
		old, _ := f.nextRequest(f.send("Go."))
		f.close()
		old.Arguments, old.Fixed, old.Destination, old.Files = []byte(`{"name":"a","region":"US"}`), nil, "", nil
		f = f.restart()
		var last *event.InputRequested
		for card, at := f.nextRequest(0); card != nil; card, at = f.nextRequest(at) {
			last = card
			f.do(loop.Command{Type: "answer", Request: card.Request, Decision: "approve"})
		}
		wantEqual(t, len(dataOf[*event.InputRequested](f.Events())), wantRequests)
		wantEqual(t, s.calls(), string(last.Arguments))
	}
}

func TestMistakenBindingsAreRefused(t *testing.T) {
	for bind, want := range map[string]string{
		`regoin: {static: EU}`:                 "the model would set region",
		`Region: {static: EU}`:                 "the model would set region",
		`region: {static: "{{input.region}}"}`: "use template",
		`region: {template: "{{region}}"}`:     "with its braces",
		`tenant: {static: acme}`:               "<nil>",
	} {
		_, err := spec.Parse([]byte(`tools: [{name: a, type: escalation, parameters: {type: object, properties: {region: {}}}, bind: {` + bind + `}}]`))
		wantIn(t, fmt.Sprint(err), want)
	}
}

func TestALimitBelowOneStepDoesNotInviteToGoOn(t *testing.T) {
	f := openFixture(t, harnesstest.NewStore(), 200_000, say("Hello."), limited(spec.Limits{Tokens: 50}))
	finished := f.end(f.send("Go."), event.Failed)
	wantEqual(t, finished.TooLow, true)
	wantIn(t, finished.Error, "limits.tokens")
	wantNotIn(t, finished.Error, "Send a message")
}
