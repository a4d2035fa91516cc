package provider_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

const (
	done   = "[DONE]"
	lsCall = `{"index":0,"id":"a","function":{"name":"ls","arguments":"{}"}}`
)

func chatDelta(fields string) string {
	return `{"choices":[{"delta":{` + fields + `},"finish_reason":null}]}`
}
func chatCall(fragment string) string { return chatDelta(`"tool_calls":[` + fragment + `]`) }
func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func TestRequestAndReply(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(chatDelta(`"role":"assistant","content":null`), chatDelta(`"content":"Hel"`),
		chatDelta(`"content":"lo"`), finish("stop"),
		`{"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":2,"total_tokens":109,`+
			`"prompt_tokens_details":{"cached_tokens":64,"cache_write_tokens":8}}}`, done))
	request := providertest.Ask()
	request.System = "Be brief."
	request.Tools = []*model.Tool{{Name: "ls", Description: "Lists.", Schema: json.RawMessage(`{"type":"object"}`)}}
	reply := providertest.Complete(t, provider.NewChat(server.Config), request)

	providertest.Equal(t, *reply, model.Reply{Text: "Hello", Usage: model.Usage{Input: 100, Output: 9, Cached: 64, CacheWrite: 8}})
	providertest.Equal(t, server.Last().URL, "/v1/chat/completions")
	server.Last().Want(t, "@this", `{"model":"m","stream":true,"stream_options":{"include_usage":true},
		"tools":[{"type":"function","function":{"name":"ls","description":"Lists.","parameters":{"type":"object"}}}],
		"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"hi"}]}`)
}

func TestCallsArePutTogether(t *testing.T) {
	two := []model.Call{{ID: "a", Name: "ls", Arguments: "{}"}, {ID: "b", Name: "ls", Arguments: `{"n":1}`}}
	for name, c := range map[string]struct {
		fragments []string
		want      []model.Call
	}{
		"two ids at index 0": {[]string{lsCall, `{"index":0,"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`,
			`{"index":0,"function":{"arguments":"1}"}}`}, two},
		"interleaved": {[]string{`{"index":0,"id":"a","function":{"name":"ls","arguments":"{"}}`,
			`{"index":1,"id":"b","function":{"name":"ls"}}`,
			`{"index":0,"function":{"arguments":"}"}}`, `{"index":1,"function":{"arguments":"{\"n\":1}"}}`}, two},
		"arguments as an object": {[]string{lsCall, `{"index":1,"id":"b","function":{"name":"ls","arguments":{"n":1}}}`}, two},
		"neither index nor id": {[]string{`{"function":{"name":"ls","arguments":"{}"}}`, `{"function":{"name":"ls","arguments":"{}"}}`},
			[]model.Call{{Name: "ls", Arguments: "{}"}, {Name: "ls", Arguments: "{}"}}},
		"id and name in every fragment": {[]string{`{"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`,
			`{"id":"b","function":{"name":"ls","arguments":"1}"}}`,
			`{"id":"b","function":{"name":"ls","arguments":null}}`}, two[1:]},
		"a new id in every fragment": {[]string{`{"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`,
			`{"id":"c","function":{"arguments":"1}"}}`, `{"id":"d"}`}, two[1:]},
		"broken JSON stays broken": {[]string{`{"id":"a","function":{"name":"ls","arguments":"{'n"}}`},
			[]model.Call{{ID: "a", Name: "ls", Arguments: "{'n"}}},
	} {
		t.Run(name, func(t *testing.T) {
			var events []string
			for _, fragment := range c.fragments {
				events = append(events, chatCall(fragment))
			}
			server := providertest.Serve(t, providertest.Events(append(events, finish("tool_calls"), done)...))
			providertest.Equal(t, *providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask()),
				model.Reply{Calls: c.want})
		})
	}
}

func TestCompleteStreams(t *testing.T) {
	text := "data: " + chatDelta(`"content":"x"`) + "\n\n"
	for name, c := range map[string]struct {
		stream string
		stop   model.Stop
	}{
		"[DONE] without a finish reason": {text + "data: [DONE]\n\n", model.Whole},
		"a finish reason without [DONE]": {text + "data: " + finish("stop") + "\n\n", model.Whole},
		"no blank line at the end":       {text + "data:[DONE]", model.Whole},
		"comments and CRLF":              {strings.ReplaceAll(": wait\n\n"+text+"data: [DONE]\n\n", "\n", "\r\n"), model.Whole},
		"the output limit":               {text + "data: " + finish("length") + "\n\n", model.Length},
		"a filter":                       {text + "data: " + finish("content_filter") + "\n\n", model.Refusal},
	} {
		t.Run(name, func(t *testing.T) {
			server := providertest.Serve(t, providertest.Answer(200, c.stream))
			providertest.Equal(t, *providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask()),
				model.Reply{Text: "x", Stop: c.stop})
		})
	}
}

func TestBrokenStreamsAreTransient(t *testing.T) {
	text := chatDelta(`"content":"x"`)
	for name, c := range map[string]struct {
		events []string
		says   string
	}{
		"cut off between events": {[]string{text}, "broke off"},
		"cut off in an event":    {[]string{text, text[:20]}, "broke off"},
		"nothing but [DONE]":     {[]string{done}, "broke off"},
		"an error event":         {[]string{text, `{"error":{"code":502,"message":"upstream died"}}`, done}, "upstream died"},
		"finished by an error":   {[]string{text, finish("error"), done}, "failed while"},
	} {
		t.Run(name, func(t *testing.T) {
			failure := providertest.Fail(t, provider.NewChat(providertest.Serve(t, providertest.Events(c.events...)).Config))
			if !failure.Transient || !strings.Contains(failure.Message, c.says) {
				t.Errorf("got %#v", failure)
			}
		})
	}
}

func TestCutOffStreamIsRetried(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(chatDelta(`"content":"ha"`)),
		providertest.Events(chatDelta(`"content":"whole"`), done))
	client := provider.NewChat(server.Config)
	reply, err := new(model.Queue).Retry(t.Context(), 0, func() (*model.Reply, error) {
		return client.Complete(t.Context(), providertest.Ask(), func(model.Piece) {})
	}, func(string) {})
	if err != nil || reply.Text != "whole" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestChatReasoningGoesBackUnchanged(t *testing.T) {
	signed := `{"google":{"thought_signature":"c2ln"}}`
	for name, c := range map[string]struct {
		events     []string
		path, want string
	}{
		"reasoning_content": {[]string{chatDelta(`"reasoning_content":"a <"`), chatDelta(`"reasoning_content":"b\n"`), chatCall(lsCall)},
			"reasoning_content", `"a <b\n"`},
		"reasoning": {[]string{chatDelta(`"reasoning":"hm"`), chatCall(lsCall)}, "reasoning", `"hm"`},
		"reasoning_details": {[]string{
			chatDelta(`"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a","signature":"","index":0,"format":"f"}]`),
			chatDelta(`"reasoning":"b","reasoning_details":[{"type":"reasoning.text","text":"b","index":0}]`),
			chatDelta(`"reasoning_details":[{"type":"reasoning.text","signature":"s","index":0}]`),
			chatDelta(`"reasoning_details":[{"type":"reasoning.encrypted","data":"1","new":[1]},{"type":"reasoning.encrypted",` +
				`"data":"2"}]`), chatCall(lsCall),
		}, "reasoning_details", `[{"type":"reasoning.text","text":"ab","signature":"s","index":0,"format":"f"},
			{"type":"reasoning.encrypted","data":"1","new":[1]},{"type":"reasoning.encrypted","data":"2"}]`},
		"a thought signature": {[]string{chatCall(`{"function":{"name":"ls","arguments":"{}"},"extra_content":` + signed + `}`)},
			"tool_calls.0.extra_content", signed},
	} {
		t.Run(name, func(t *testing.T) {
			server := providertest.Serve(t, providertest.Events(append(c.events, done)...))
			client := provider.NewChat(server.Config)
			reply := providertest.Complete(t, client, providertest.Ask())
			reply.Calls[0].ID = "replaced"
			next := providertest.Ask(providertest.Turn(reply)...)
			providertest.Complete(t, client, next)
			server.Last().Want(t, "messages.1."+c.path, c.want)

			server.Config.Name = "another"
			providertest.Complete(t, provider.NewChat(server.Config), next)
			server.Last().Want(t, "messages.1."+c.path, "")
		})
	}
}

func TestChatAwkwardHistory(t *testing.T) {
	server := providertest.Serve(t, providertest.Events(finish("stop")))
	providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask(providertest.Awkward()...))
	server.Last().Want(t, "messages", `[{"role":"user","content":"hi"},{"role":"assistant","content":"(no text)"},{"role":"user",
		"content":"go on"},
		{"role":"assistant","content":null,"tool_calls":[
			{"id":"functions.ls:0","type":"function","function":{"name":"tools_ls",
				"arguments":"{\"invalid_arguments\":\"{\\\"path\\\":\"}"}},
			{"id":"b","type":"function","function":{"name":"unnamed","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"functions.ls:0","content":"broken"},{"role":"tool","tool_call_id":"b","content":"(no output)"},
			{"role":"user","content":"stop"}]`)

	server.Config.Name = "models/gemini-3-pro"
	providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask(providertest.Awkward()...))
	server.Last().Want(t, "messages.3.tool_calls.#.extra_content.google.thought_signature", `["skip_thought_signature_validator"]`)
}

func TestServerThatDoesNotStream(t *testing.T) {
	server := providertest.Serve(t, providertest.Answer(200, `
		{"choices":[{"message":{"content":"x","tool_calls":[{"id":"a","function":{"name":"ls","arguments":""}},{"id":"a",
			"function":{"name":"ls","arguments":{}}}]}}],"usage":{"prompt_tokens":3}}`))
	providertest.Equal(t, *providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask()),
		model.Reply{Text: "x", Calls: []model.Call{{ID: "a", Name: "ls"}, {ID: "a", Name: "ls", Arguments: "{}"}},
			Usage: model.Usage{Input: 3}})
}

func TestEffortIsSentOnlyIfChosenAndTaken(t *testing.T) {
	stop := providertest.Events(finish("stop"))
	server := providertest.Serve(t, stop, stop,
		providertest.Answer(400, providertest.Said("Unrecognized request argument supplied: reasoning_effort")), stop)
	client, request := provider.NewChat(server.Config), providertest.Ask()
	for _, c := range [][2]string{{"", ""}, {"high", `"high"`}, {"low", ""}, {"low", ""}, {"high", `"high"`}} {
		request.Effort = c[0]
		providertest.Complete(t, client, request)
		server.Last().Want(t, "reasoning_effort", c[1])
	}
	providertest.Equal(t, len(server.Requests()), 6)
}

func TestAMisreadRefusalChangesNothingForGood(t *testing.T) {
	refusal := providertest.Answer(400, providertest.Said("Something is wrong near stream_options."))
	server := providertest.Serve(t, refusal, refusal, providertest.Events(finish("stop")))
	client := provider.NewChat(server.Config)
	providertest.Equal(t, providertest.Fail(t, client).Transient, false)
	providertest.Complete(t, client, providertest.Ask())
	server.Last().Want(t, "stream_options", `{"include_usage":true}`)
}

func TestMistralTakesAnAwkwardHistory(t *testing.T) {
	mistral := providertest.Mistral(t, 0, 99_000)
	providertest.Complete(t, provider.NewChat(provider.Config{URL: mistral.URL + "/v1", Name: "m"}),
		providertest.Ask(providertest.Awkward()...))
	mistral.Last().Want(t, "messages.#.role", `["user","assistant","user","assistant","tool","tool","assistant","user"]`)
	mistral.Last().Want(t, "messages.4.tool_call_id", `"3VIOLIGYR"`) // the digest of functions.ls:0
}

func TestContentInParts(t *testing.T) {
	server := providertest.Serve(t,
		providertest.Events(chatDelta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"h"},{"type":"text","text":"m"}]}]`),
			chatDelta(`"content":[{"type":"text","text":"4"},{"type":"reference","reference_ids":[1]}]`), chatDelta(`"content":"2"`),
			finish("model_length")))
	reply := providertest.Complete(t, provider.NewChat(server.Config), providertest.Ask())
	providertest.Equal(t, *reply, model.Reply{Text: "42", Reasoning: "hm", Stop: model.Length, Native: reply.Native})
}

func TestList(t *testing.T) {
	server := providertest.Serve(t,
		providertest.Answer(200,
			`{"data":[{"id":"a","meta":{"n_ctx":1,"n_ctx_train":9}},{"id":"b","max_model_len":2},{"id":"c","context_length":3},{"id":"d",`+
				`"meta":null}]}`))
	infos, err := provider.NewChat(server.Config).List(t.Context())
	providertest.Equal(t, err, nil)
	providertest.Equal(t, infos,
		[]model.Info{{Name: "a", ContextWindow: 1}, {Name: "b", ContextWindow: 2}, {Name: "c", ContextWindow: 3}, {Name: "d"}})
}
