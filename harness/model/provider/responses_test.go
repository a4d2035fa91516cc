package provider_test

import (
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

const (
	reasoning = `{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"hm"}],"encrypted_content":"whole"}`
	message   = `{"type":"message","id":"msg_1","role":"assistant","status":"completed","phase":"commentary",` +
		`"content":[{"type":"output_text","text":"Looking.","annotations":[]}]}`
	responsesCall    = `{"type":"function_call","id":"fc_1","call_id":"a","name":"ls","arguments":"{\"n\":1}"}`
	responsesOutcome = `{"status":"completed","error":null,"output":[` + reasoning + `,` + message + `,` + responsesCall +
		`],"usage":{"input_tokens":100,"output_tokens":9,"input_tokens_details":{"cached_tokens":64}}}`
	completed = `{"type":"response.completed","response":` + responsesOutcome + `}`
)

var responsesStream = []string{
	`{"type":"response.created","response":{"status":"in_progress","usage":null}}`,
	`{"type":"response.output_item.added","item":{"type":"reasoning","id":"rs_1","encrypted_content":"part"}}`,
	`{"type":"response.reasoning_summary_text.delta","item_id":"rs_1","delta":"hm"}`,
	`{"type":"response.output_item.done","item":` + reasoning + `}`,
	`{"type":"response.output_item.added","item":{"type":"message","id":"msg_1"}}`,
	`{"type":"response.output_text.delta","item_id":"msg_1","delta":"Look"}`,
	`{"type":"response.output_text.delta","item_id":"msg_1","delta":"ing."}`,
	`{"type":"response.output_item.done","item":` + message + `}`,
	`{"type":"response.output_item.added","item":{"type":"function_call","id":"fc_1","call_id":"a","name":"ls","arguments":""}}`,
	`{"type":"response.function_call_arguments.delta","item_id":"fc_1","delta":"{\"n\":1}"}`,
	`{"type":"response.output_item.done","item":` + responsesCall + `}`,
	completed,
}

func TestResponsesReasoningGoesBackUnchanged(t *testing.T) {
	for name, server := range map[string]*providertest.Server{
		"streamed":            providertest.Serve(t, providertest.Events(responsesStream...)),
		"only the last event": providertest.Serve(t, providertest.Events(completed)),
		"not streamed":        providertest.Serve(t, providertest.Answer(200, responsesOutcome)),
	} {
		t.Run(name, func(t *testing.T) {
			client := provider.NewResponses(server.Config)
			reply := providertest.Complete(t, client, providertest.Ask())
			providertest.Equal(t, *reply,
				model.Reply{Text: "Looking.", Reasoning: "hm", Calls: []model.Call{{ID: "a", Name: "ls", Arguments: `{"n":1}`}},
					Native: reply.Native, Usage: model.Usage{Input: 100, Output: 9, Cached: 64}})

			next := providertest.Ask(providertest.Turn(reply)...)
			next.System, next.Conversation, next.Tools = "Be brief.", "c1", []*model.Tool{{Name: "ls"}}
			providertest.Complete(t, client, next)
			providertest.Equal(t, server.Last().URL, "/v1/responses")
			server.Last().Want(t, "@this", `{"model":"m","stream":true,"store":false,"prompt_cache_key":"c1","instructions":"Be brief.",
				"include":["reasoning.encrypted_content"],"reasoning":{"summary":"auto"},
				"tools":[{"type":"function","name":"ls","strict":false,"parameters":{"type":"object","properties":{}}}],
				"input":[{"type":"message","role":"user","content":"hi"},`+reasoning+`,`+message+`,`+responsesCall+`,
					{"type":"function_call_output","call_id":"a","output":"ok"}]}`)
		})
	}
}

func TestOutputLimitInsideACall(t *testing.T) {
	server := providertest.Serve(t,
		providertest.Events(responsesStream[8], `{"type":"response.function_call_arguments.delta","item_id":"fc_1","delta":"{\"n"}`,
			`{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}}}`))
	providertest.Equal(t, *providertest.Complete(t, provider.NewResponses(server.Config), providertest.Ask()),
		model.Reply{Calls: []model.Call{{ID: "a", Name: "ls", Arguments: `{"n`}}, Stop: model.Length})
}

func TestResponsesFailuresInAStream(t *testing.T) {
	for _, c := range []struct {
		last, says          string
		transient, overflow bool
	}{
		{responsesStream[2], "broke off", true, false},
		{`{"type":"response.failed","response":{"error":{"code":"server_error","message":"oops"}}}`, "oops", true, false},
		{`{"type":"response.failed","response":{"error":{"code":"invalid_prompt","message":"flagged"}}}`, "flagged", false, false},
		{`{"type":"error","code":"insufficient_quota","message":"x"}`, "no credit", false, false},
		{`{"type":"error","error":{"code":"context_length_exceeded","message":"Your input exceeds the context window of this model."}}`,
			"context window", false, true},
	} {
		failure := providertest.Fail(t,
			provider.NewResponses(providertest.Serve(t, providertest.Events(responsesStream[0], responsesStream[1], c.last)).Config))
		if failure.Transient != c.transient || failure.Overflow != c.overflow || !strings.Contains(failure.Message, c.says) {
			t.Errorf("%s: got %#v", c.last, failure)
		}
	}
}

func TestResponsesAwkwardHistory(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(completed))
	providertest.Complete(t, provider.NewResponses(server.Config), providertest.Ask(providertest.Awkward()...))
	const id = "call_dd50e5a0d88a2b9758e1a5f1" // the digest of functions.ls:0
	server.Last().Want(t, "input", `[{"type":"message","role":"user","content":"hi"},{"type":"message","role":"assistant",
		"content":"(no text)"},
		{"type":"message","role":"user","content":"go on"},
		{"type":"function_call","call_id":"`+id+`","name":"tools_ls","arguments":"{\"invalid_arguments\":\"{\\\"path\\\":\"}"},
		{"type":"function_call","call_id":"b","name":"unnamed","arguments":"{}"},
		{"type":"function_call_output","call_id":"`+id+`","output":"broken"},{"type":"function_call_output","call_id":"b",
			"output":"(no output)"},
		{"type":"message","role":"user","content":"stop"}]`)
}

func TestModelWithoutReasoningIsAskedForItOnce(t *testing.T) {
	server := providertest.Serve(t,
		providertest.Answer(400, `{"error":{"message":"Unsupported parameter: 'reasoning.summary' is not supported with this model."}}`),
		providertest.Events(completed))
	client := provider.NewResponses(server.Config)
	providertest.Complete(t, client, providertest.Ask())
	providertest.Complete(t, client, providertest.Ask())
	providertest.Equal(t, len(server.Requests()), 3)
	server.Last().Want(t, "reasoning", "")
}

func TestEffortOutlastsARefusedSummary(t *testing.T) {
	server := providertest.Serve(t, providertest.Answer(400,
		providertest.Said("Your organization must be verified to generate reasoning summaries.")), providertest.Events(completed))
	request := providertest.Ask()
	request.Effort = "high"
	providertest.Complete(t, provider.NewResponses(server.Config), request)
	server.Last().Want(t, "reasoning", `{"effort":"high"}`)
}

func TestARateLimitInTheStreamNamesItsWait(t *testing.T) {
	failure := providertest.Fail(t, provider.NewResponses(providertest.Serve(t,
		providertest.Events(responsesStream[0], `{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded",`+
			`"message":"Rate limit reached on tokens per min (TPM): Limit 30000, Used 22999, Requested 12528. `+
			`Please try again in 11.054s."}}}`)).Config))
	if !failure.Transient || !failure.Busy || failure.Begun || failure.RetryAfter != 11054*time.Millisecond {
		t.Errorf("got %#v", failure)
	}
}

func TestReasoningOfAnotherAccountIsDropped(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(completed),
		providertest.Answer(400,
			`{"error":{"code":"invalid_encrypted_content","message":"The encrypted content gAAA could not be verified."}}`),
		providertest.Events(completed))
	client := provider.NewResponses(server.Config)
	providertest.Complete(t, client, providertest.Ask(providertest.Turn(providertest.Complete(t, client, providertest.Ask()))...))
	server.Last().Want(t, "input.#.type", `["message","message","function_call","function_call_output"]`)
	server.Last().Want(t, "input.#.id", `[]`)
}
