package chat_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/chat"
	"github.com/werkbank/werkbank/harness/model/wire"
	wt "github.com/werkbank/werkbank/harness/model/wiretest"
)

const (
	done   = "[DONE]"
	lsCall = `{"index":0,"id":"a","function":{"name":"ls","arguments":"{}"}}`
)

func delta(fields string) string {
	return `{"choices":[{"delta":{` + fields + `},"finish_reason":null}]}`
}
func call(fragment string) string { return delta(`"tool_calls":[` + fragment + `]`) }
func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func TestRequestAndReply(t *testing.T) {
	server := wt.Serve(t, wt.Events(delta(`"role":"assistant","content":null`), delta(`"content":"Hel"`), delta(`"content":"lo"`), finish("stop"),
		`{"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":2,"total_tokens":109,"prompt_tokens_details":{"cached_tokens":64,"cache_write_tokens":8}}}`, done))
	request := wt.Ask()
	request.System = "Be brief."
	request.Tools = []*model.Tool{{Name: "ls", Description: "Lists.", Schema: json.RawMessage(`{"type":"object"}`)}}
	reply := wt.Complete(t, chat.New(server.Config), request)

	wt.Equal(t, *reply, model.Reply{Text: "Hello", Usage: model.Usage{Input: 100, Output: 9, Cached: 64, CacheWrite: 8}})
	wt.Equal(t, server.Last().URL, "/v1/chat/completions")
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
		"two ids at index 0": {[]string{lsCall, `{"index":0,"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`, `{"index":0,"function":{"arguments":"1}"}}`}, two},
		"interleaved": {[]string{`{"index":0,"id":"a","function":{"name":"ls","arguments":"{"}}`, `{"index":1,"id":"b","function":{"name":"ls"}}`,
			`{"index":0,"function":{"arguments":"}"}}`, `{"index":1,"function":{"arguments":"{\"n\":1}"}}`}, two},
		"arguments as an object": {[]string{lsCall, `{"index":1,"id":"b","function":{"name":"ls","arguments":{"n":1}}}`}, two},
		"neither index nor id": {[]string{`{"function":{"name":"ls","arguments":"{}"}}`, `{"function":{"name":"ls","arguments":"{}"}}`},
			[]model.Call{{Name: "ls", Arguments: "{}"}, {Name: "ls", Arguments: "{}"}}},
		"id and name in every fragment": {[]string{`{"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`, `{"id":"b","function":{"name":"ls","arguments":"1}"}}`,
			`{"id":"b","function":{"name":"ls","arguments":null}}`}, two[1:]},
		"a new id in every fragment": {[]string{`{"id":"b","function":{"name":"ls","arguments":"{\"n\":"}}`, `{"id":"c","function":{"arguments":"1}"}}`, `{"id":"d"}`}, two[1:]},
		"broken JSON stays broken":   {[]string{`{"id":"a","function":{"name":"ls","arguments":"{'n"}}`}, []model.Call{{ID: "a", Name: "ls", Arguments: "{'n"}}},
	} {
		t.Run(name, func(t *testing.T) {
			var events []string
			for _, fragment := range c.fragments {
				events = append(events, call(fragment))
			}
			server := wt.Serve(t, wt.Events(append(events, finish("tool_calls"), done)...))
			wt.Equal(t, *wt.Complete(t, chat.New(server.Config), wt.Ask()), model.Reply{Calls: c.want})
		})
	}
}

func TestCompleteStreams(t *testing.T) {
	text := "data: " + delta(`"content":"x"`) + "\n\n"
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
			server := wt.Serve(t, wt.Answer(200, c.stream))
			wt.Equal(t, *wt.Complete(t, chat.New(server.Config), wt.Ask()), model.Reply{Text: "x", Stop: c.stop})
		})
	}
}

func TestBrokenStreamsAreTransient(t *testing.T) {
	text := delta(`"content":"x"`)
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
			failure := wt.Fail(t, chat.New(wt.Serve(t, wt.Events(c.events...)).Config))
			if !failure.Transient || !strings.Contains(failure.Message, c.says) {
				t.Errorf("got %#v", failure)
			}
		})
	}
}

func TestCutOffStreamIsRetried(t *testing.T) {
	server := wt.Serve(t, wt.Events(delta(`"content":"ha"`)), wt.Events(delta(`"content":"whole"`), done))
	client := chat.New(server.Config)
	reply, err := new(model.Queue).Retry(t.Context(), 0, func() (*model.Reply, error) {
		return client.Complete(t.Context(), wt.Ask(), func(model.Piece) {})
	}, func(string) {})
	if err != nil || reply.Text != "whole" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestReasoningGoesBackUnchanged(t *testing.T) {
	signed := `{"google":{"thought_signature":"c2ln"}}`
	for name, c := range map[string]struct {
		events     []string
		path, want string
	}{
		"reasoning_content": {[]string{delta(`"reasoning_content":"a <"`), delta(`"reasoning_content":"b\n"`), call(lsCall)}, "reasoning_content", `"a <b\n"`},
		"reasoning":         {[]string{delta(`"reasoning":"hm"`), call(lsCall)}, "reasoning", `"hm"`},
		"reasoning_details": {[]string{
			delta(`"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a","signature":"","index":0,"format":"f"}]`),
			delta(`"reasoning":"b","reasoning_details":[{"type":"reasoning.text","text":"b","index":0}]`),
			delta(`"reasoning_details":[{"type":"reasoning.text","signature":"s","index":0}]`),
			delta(`"reasoning_details":[{"type":"reasoning.encrypted","data":"1","new":[1]},{"type":"reasoning.encrypted","data":"2"}]`), call(lsCall),
		}, "reasoning_details", `[{"type":"reasoning.text","text":"ab","signature":"s","index":0,"format":"f"},
			{"type":"reasoning.encrypted","data":"1","new":[1]},{"type":"reasoning.encrypted","data":"2"}]`},
		"a thought signature": {[]string{call(`{"function":{"name":"ls","arguments":"{}"},"extra_content":` + signed + `}`)}, "tool_calls.0.extra_content", signed},
	} {
		t.Run(name, func(t *testing.T) {
			server := wt.Serve(t, wt.Events(append(c.events, done)...))
			client := chat.New(server.Config)
			reply := wt.Complete(t, client, wt.Ask())
			reply.Calls[0].ID = "replaced"
			next := wt.Ask(wt.Turn(reply)...)
			wt.Complete(t, client, next)
			server.Last().Want(t, "messages.1."+c.path, c.want)

			server.Config.Name = "another"
			wt.Complete(t, chat.New(server.Config), next)
			server.Last().Want(t, "messages.1."+c.path, "")
		})
	}
}

func TestAwkwardHistory(t *testing.T) {
	server := wt.Serve(t, wt.Events(finish("stop")))
	wt.Complete(t, chat.New(server.Config), wt.Ask(wt.Awkward()...))
	server.Last().Want(t, "messages", `[{"role":"user","content":"hi"},{"role":"assistant","content":"(no text)"},{"role":"user","content":"go on"},
		{"role":"assistant","content":null,"tool_calls":[
			{"id":"functions.ls:0","type":"function","function":{"name":"tools_ls","arguments":"{\"invalid_arguments\":\"{\\\"path\\\":\"}"}},
			{"id":"b","type":"function","function":{"name":"unnamed","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"functions.ls:0","content":"broken"},{"role":"tool","tool_call_id":"b","content":"(no output)"},{"role":"user","content":"stop"}]`)

	server.Config.Name = "models/gemini-3-pro"
	wt.Complete(t, chat.New(server.Config), wt.Ask(wt.Awkward()...))
	server.Last().Want(t, "messages.3.tool_calls.#.extra_content.google.thought_signature", `["skip_thought_signature_validator"]`)
}

func TestServerThatDoesNotStream(t *testing.T) {
	server := wt.Serve(t, wt.Answer(200, `
		{"choices":[{"message":{"content":"x","tool_calls":[{"id":"a","function":{"name":"ls","arguments":""}},{"id":"a","function":{"name":"ls","arguments":{}}}]}}],"usage":{"prompt_tokens":3}}`))
	wt.Equal(t, *wt.Complete(t, chat.New(server.Config), wt.Ask()),
		model.Reply{Text: "x", Calls: []model.Call{{ID: "a", Name: "ls"}, {ID: "a", Name: "ls", Arguments: "{}"}}, Usage: model.Usage{Input: 3}})
}

func TestEffortIsSentOnlyIfChosenAndTaken(t *testing.T) {
	stop := wt.Events(finish("stop"))
	server := wt.Serve(t, stop, stop, wt.Answer(400, wt.Said("Unrecognized request argument supplied: reasoning_effort")), stop)
	client, request := chat.New(server.Config), wt.Ask()
	for _, c := range [][2]string{{"", ""}, {"high", `"high"`}, {"low", ""}, {"low", ""}, {"high", `"high"`}} {
		request.Effort = c[0]
		wt.Complete(t, client, request)
		server.Last().Want(t, "reasoning_effort", c[1])
	}
	wt.Equal(t, len(server.Requests()), 6)
}

func TestAMisreadRefusalChangesNothingForGood(t *testing.T) {
	refusal := wt.Answer(400, wt.Said("Something is wrong near stream_options."))
	server := wt.Serve(t, refusal, refusal, wt.Events(finish("stop")))
	client := chat.New(server.Config)
	wt.Equal(t, wt.Fail(t, client).Transient, false)
	wt.Complete(t, client, wt.Ask())
	server.Last().Want(t, "stream_options", `{"include_usage":true}`)
}

func TestMistralTakesAnAwkwardHistory(t *testing.T) {
	mistral := wt.Mistral(t, 0, 99_000)
	wt.Complete(t, chat.New(wire.Config{URL: mistral.URL + "/v1", Name: "m"}), wt.Ask(wt.Awkward()...))
	mistral.Last().Want(t, "messages.#.role", `["user","assistant","user","assistant","tool","tool","assistant","user"]`)
	mistral.Last().Want(t, "messages.4.tool_call_id", `"`+wire.NineCharacterID("functions.ls:0")+`"`)
}

func TestContentInParts(t *testing.T) {
	server := wt.Serve(t, wt.Events(delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"h"},{"type":"text","text":"m"}]}]`),
		delta(`"content":[{"type":"text","text":"4"},{"type":"reference","reference_ids":[1]}]`), delta(`"content":"2"`), finish("model_length")))
	reply := wt.Complete(t, chat.New(server.Config), wt.Ask())
	wt.Equal(t, *reply, model.Reply{Text: "42", Reasoning: "hm", Stop: model.Length, Native: reply.Native})
}

func TestList(t *testing.T) {
	server := wt.Serve(t, wt.Answer(200, `{"data":[{"id":"a","meta":{"n_ctx":1,"n_ctx_train":9}},{"id":"b","max_model_len":2},{"id":"c","context_length":3},{"id":"d","meta":null}]}`))
	infos, err := chat.New(server.Config).List(t.Context())
	wt.Equal(t, err, nil)
	wt.Equal(t, infos, []model.Info{{Name: "a", ContextWindow: 1}, {Name: "b", ContextWindow: 2}, {Name: "c", ContextWindow: 3}, {Name: "d"}})
}
