package provider_test

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

const (
	mark    = `"cache_control":{"type":"ephemeral"}`
	content = `[{"type":"thinking","thinking":"a < b","signature":"sig"},{"type":"text","text":"Größe"},{"type":"redacted_thinking",
		"data":"xx"},
		{"type":"tool_use","id":"a","name":"ls","input":{"n":1}},{"type":"tool_use","id":"b","name":"ls","input":{}}]`
)

var messagesStream = []string{
	`{"type":"message_start","message":{"content":[],"stop_reason":null,"usage":{"input_tokens":10,"cache_read_input_tokens":64,` +
		`"cache_creation_input_tokens":26,"output_tokens":1}}}`,
	`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
	`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"a < b"}}`,
	`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
	`{"type":"content_block_stop","index":0}`,
	`{"type":"ping"}`,
	`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`,
	`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"Größe"}}`,
	`{"type":"content_block_start","index":2,"content_block":{"type":"redacted_thinking","data":"xx"}}`,
	`{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"a","name":"ls","input":{}}}`,
	`{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"{\"n\""}}`,
	`{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":":1}"}}`,
	`{"type":"content_block_start","index":4,"content_block":{"type":"tool_use","id":"b","name":"ls","input":{}}}`,
	`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":9}}`,
	`{"type":"message_stop"}`,
}

func TestThinkingGoesBackUnchanged(t *testing.T) {
	for name, server := range map[string]*providertest.Server{
		"streamed": providertest.Serve(t, providertest.Events(messagesStream...)),
		"not streamed": providertest.Serve(t, providertest.Answer(200, `{"content":`+content+`,"stop_reason":"tool_use",
			"usage":{"input_tokens":10,"cache_read_input_tokens":64,"cache_creation_input_tokens":26,"output_tokens":9}}`)),
	} {
		t.Run(name, func(t *testing.T) {
			client := provider.NewMessages(server.Config)
			reply := providertest.Complete(t, client, providertest.Ask())
			providertest.Equal(t, *reply, model.Reply{Text: "Größe", Reasoning: "a < b", Native: reply.Native,
				Calls: []model.Call{{ID: "a", Name: "ls", Arguments: `{"n":1}`}, {ID: "b", Name: "ls", Arguments: "{}"}},
				Usage: model.Usage{Input: 100, Output: 9, Cached: 64, CacheWrite: 26}})

			next := providertest.Ask(providertest.Turn(reply)...)
			next.System, next.Tools = "Be brief.", []*model.Tool{{Name: "ls"}, {Name: "glob"}}
			providertest.Complete(t, client, next)
			providertest.Equal(t, server.Last().URL, "/v1/messages")
			// Whoever changes the version must check the body against the new one.
			providertest.Equal(t, server.Last().Header.Get("Anthropic-Version"), "2026-10-21")
			server.Last().Want(t, "@this", `{"model":"m","stream":true,"max_tokens":32000,"thinking":{"type":"adaptive",
				"display":"summarized"},
				"tools":[{"name":"ls","input_schema":{"type":"object","properties":{}}},{"name":"glob","input_schema":{"type":"object",
					"properties":{}},`+mark+`}],
				"system":[{"type":"text","text":"Be brief.",`+mark+`}],
				"messages":[{"role":"user","content":[{"type":"text","text":"hi",`+mark+`}]},{"role":"assistant","content":`+content+`},
					{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"ok"}]},
						{"type":"tool_result","tool_use_id":"b","content":[{"type":"text","text":"ok"}],`+mark+`}]}]}`)

			next.Messages = append(next.Messages, providertest.Turn(reply)...)
			providertest.Complete(t, client, next)
			providertest.Equal(t, strings.Count(server.Last().Body, mark), 4)
			server.Last().Want(t, "messages.#.content.#.cache_control.type", `[[],[],["ephemeral"],[],["ephemeral"]]`)
		})
	}
}

func TestUnsignedThinkingIsNotKept(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(messagesStream[1], messagesStream[2],
		`{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`, `{"type":"message_stop"}`))
	providertest.Equal(t, *providertest.Complete(t, provider.NewMessages(server.Config), providertest.Ask()),
		model.Reply{Reasoning: "a < b", Stop: model.Length})
}

func TestMessagesFailuresInAStream(t *testing.T) {
	for last, says := range map[string]string{
		messagesStream[2]: "broke off",
		`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`: "Overloaded",
	} {
		failure := providertest.Fail(t,
			provider.NewMessages(providertest.Serve(t, providertest.Events(messagesStream[0], messagesStream[1], last)).Config))
		if !failure.Transient || !strings.Contains(failure.Message, says) {
			t.Errorf("%s: got %#v", last, failure)
		}
	}
}

func TestMessagesAwkwardHistory(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(messagesStream...))
	providertest.Complete(t, provider.NewMessages(server.Config), providertest.Ask(providertest.Awkward()...))
	const id = "call_dd50e5a0d88a2b9758e1a5f1" // the digest of functions.ls:0
	server.Last().Want(t, "messages", `[{"role":"user","content":[{"type":"text","text":"hi"}]},{"role":"assistant",
		"content":[{"type":"text","text":"(no text)"}]},
		{"role":"user","content":[{"type":"text","text":"go on"}]},
		{"role":"assistant","content":[{"type":"tool_use","id":"`+id+`","name":"tools_ls","input":{"invalid_arguments":"{\"path\":"}},
			{"type":"tool_use","id":"b","name":"unnamed","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"`+id+`","content":[{"type":"text","text":"broken"}],"is_error":true},
			{"type":"tool_result","tool_use_id":"b","content":[{"type":"text","text":"(no output)"}]},{"type":"text","text":"stop"}]}]`)
}

func TestRefusedThinkingIsDroppedOnce(t *testing.T) {
	refusal := "{\"error\":{\"message\":\"messages.1.content.0: Invalid `signature` in `thinking` block. " +
		"The block is bound to a different conversation.\"}}"
	server := providertest.Serve(t, providertest.Events(messagesStream...), providertest.Answer(400, refusal),
		providertest.Events(messagesStream...))
	client := provider.NewMessages(server.Config)
	request := providertest.Ask(providertest.Turn(providertest.Complete(t, client, providertest.Ask()))...)
	request.Messages = append(request.Messages, providertest.Turn(providertest.Complete(t, client, request))...)
	providertest.Complete(t, client, request)

	providertest.Equal(t, len(server.Requests()), 4)
	server.Last().Want(t, "messages.1.content.#.type", `["text","tool_use","tool_use"]`)
	server.Last().Want(t, "messages.3.content", content)
}

func TestOutputLimitFollowsTheModel(t *testing.T) {
	server := providertest.Serve(t,
		providertest.Answer(400,
			`{"error":{"message":"max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for m"}}`),
		providertest.Events(messagesStream...))
	providertest.Complete(t, provider.NewMessages(server.Config), providertest.Ask())
	server.Last().Want(t, "max_tokens", "8192")
}

func TestAnOlderModelIsAskedForThinkingAndEffortOnce(t *testing.T) {
	server := providertest.Serve(t, providertest.Answer(400, providertest.Said("adaptive thinking is not supported on this model")),
		providertest.Answer(400, providertest.Said("This model does not support the effort parameter.")),
		providertest.Events(messagesStream...))
	client, request := provider.NewMessages(server.Config), providertest.Ask()
	request.Effort = "low"
	providertest.Complete(t, client, request)
	providertest.Complete(t, client, request)
	server.Requests()[0].Want(t, "[thinking,output_config]", `[{"type":"adaptive","display":"summarized"},{"effort":"low"}]`)
	server.Last().Want(t, "[thinking,output_config]", `[]`)
	providertest.Equal(t, len(server.Requests()), 4)
}

func TestListFollowsPages(t *testing.T) {
	server := providertest.Serve(t, providertest.Answer(200, `{"data":[{"id":"a","max_input_tokens":5}],"has_more":true,"last_id":"a"}`),
		providertest.Answer(200, `{"data":[{"id":"b"}]}`))
	server.Config.URL = strings.TrimSuffix(server.Config.URL, "/v1")
	infos, err := provider.NewMessages(server.Config).List(t.Context())
	providertest.Equal(t, err, nil)
	providertest.Equal(t, infos, []model.Info{{Name: "a", ContextWindow: 5}, {Name: "b"}})
	providertest.Equal(t, server.Last().URL, "/v1/models?after_id=a&limit=1000")
}
