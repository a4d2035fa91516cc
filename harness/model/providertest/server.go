// Package providertest is a provider on loopback for tests: it gives canned answers and records what it was asked.
package providertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
)

// Server gives its answers in order, and then repeats the last.
type Server struct {
	Config provider.Config // reaches it, for the model "m"

	recorder
}

type recorder struct {
	mu       sync.Mutex
	requests []Request
}

// Request is what a Server received.
type Request struct {
	URL    string
	Header http.Header
	Body   string
}

// Serve starts a Server that ends with the test. A body that is not JSON fails the test.
func Serve(t *testing.T, answers ...http.HandlerFunc) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if r.Method == http.MethodPost && (err != nil || !json.Valid(body)) {
			t.Errorf("the body is not JSON (%v): %s", err, body)
		}
		s.mu.Lock()
		answer := answers[min(len(s.requests), len(answers)-1)]
		s.requests = append(s.requests, Request{r.URL.String(), r.Header, string(body)})
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	s.Config = provider.Config{URL: server.URL + "/v1", Name: "m"}
	return s
}

// Requests returns what has arrived so far.
func (s *recorder) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// Last returns the latest request.
func (s *recorder) Last() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
}

// Want fails the test unless the body has this JSON at a gjson path. With "" it must have nothing there.
func (r Request) Want(t *testing.T, path, want string) {
	t.Helper()
	got := gjson.Get(r.Body, path)
	if want != "" && !json.Valid([]byte(want)) {
		t.Fatalf("the test's own JSON is broken: %s", want)
	}
	if got.Exists() != (want != "") || !reflect.DeepEqual(got.Value(), gjson.Parse(want).Value()) {
		t.Errorf("%s:\n got %s\nwant %s", path, got.Raw, want)
	}
}

// Events answers with one server-sent event for each piece of data.
func Events(data ...string) http.HandlerFunc {
	stream := "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"
	return Answer(http.StatusOK, stream, "Content-Type", "text/event-stream")
}

// Answer answers with a status, a body, and pairs of a header's name and value.
func Answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Ask returns a step's request with these messages after one from the user.
func Ask(messages ...*model.Message) *model.Request {
	return &model.Request{Purpose: "step", Messages: append([]*model.Message{{Role: model.User, Text: "hi"}}, messages...)}
}

// Turn returns the messages that the loop makes of a reply: the assistant's, and "ok" for each call.
func Turn(reply *model.Reply) []*model.Message {
	messages := []*model.Message{{Role: model.Assistant, Text: reply.Text, Calls: reply.Calls, Native: reply.Native}}
	for _, call := range reply.Calls {
		messages = append(messages, &model.Message{Role: model.Result, CallID: call.ID, Text: "ok"})
	}
	return messages
}

// Awkward returns a history that no provider would take as it is.
func Awkward() []*model.Message {
	return []*model.Message{
		{Role: model.Assistant, Native: json.RawMessage(`{"origin":"other m","data":[{"reasoning":{"type":"foreign"}}]}`)},
		{Role: model.User, Text: "go on"},
		{Role: model.Assistant, Text: "\n", Calls: []model.Call{
			{ID: "functions.ls:0", Name: "tools.ls", Arguments: `{"path":`}, {ID: "b"},
		}},
		{Role: model.Result, CallID: "functions.ls:0", Text: "broken", Failed: true},
		{Role: model.Result, CallID: "b"},
		{Role: model.User, Text: "stop"},
	}
}

// Complete returns the reply, and fails the test on an error or if the pieces do not add up to the reply.
func Complete(t *testing.T, client model.Client, request *model.Request) *model.Reply {
	t.Helper()
	var text, reasoning, streamedNames, names strings.Builder
	reply, err := client.Complete(t.Context(), request, func(piece model.Piece) {
		text.WriteString(piece.Text)
		reasoning.WriteString(piece.Reasoning)
		streamedNames.WriteString(piece.CallName)
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range reply.Calls {
		names.WriteString(call.Name)
	}
	if text.String() != reply.Text || reasoning.String() != reply.Reasoning || streamedNames.String() != names.String() {
		t.Errorf("pieces %q, %q and %q do not add up to %+v", &text, &reasoning, &streamedNames, reply)
	}
	return reply
}

// Fail returns the error, and fails the test if there is none or it is of another type.
func Fail(t *testing.T, client model.Client) *model.Error {
	t.Helper()
	reply, err := client.Complete(t.Context(), Ask(), func(model.Piece) {})
	failure, ok := err.(*model.Error) //nolint:errorlint // the contract is the type itself, not a wrapper
	if !ok || reply != nil {
		t.Fatalf("got %+v and %#v, want a *model.Error", reply, err)
	}
	return failure
}

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
