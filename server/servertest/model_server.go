// Package servertest owns the fixtures of the server's tests: a scripted Chat Completions server on loopback, and HTTP
// in memory. The model is strict: a request that a hosted provider would refuse fails the test.
package servertest

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// ModelName is the one model that a Server lists, unless SetModels names others.
const ModelName = "scripted"

// Model answers the main loop's requests from a script, in order, and then with "done".
// Other requests get a short text and use up nothing, unless AddSubagent has a script for them.
type Model struct {
	URL string // the base URL, ending in /v1

	t         testing.TB
	listener  *httptest.Server
	mu        sync.Mutex
	script    []Reply
	tasks     []task
	requests  []Request
	models    []string
	key       string
	counted   Count
	number    int // of the last request
	improvise func(Request) Reply
	delegated func(Request) Reply
}

// Count is what a provider would bill, and the requests that it has refused.
type Count struct{ Calls, Refused, Input, Output int }

// Counted is the Count so far.
func (s *Model) Counted() Count {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counted
}

func (s *Model) count(more Count) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.counted
	s.counted = Count{c.Calls + more.Calls, c.Refused + more.Refused, c.Input + more.Input, c.Output + more.Output}
}

// NewModel starts a Server that lasts as long as the test.
func NewModel(t testing.TB, script ...Reply) *Model {
	s := &Model{t: t, script: script, models: []string{ModelName}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", s.list)
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	s.listener = httptest.NewServer(mux)
	t.Cleanup(func() {
		s.HangUp() // ends held replies
		s.listener.Close()
	})
	s.URL = s.listener.URL + "/v1"
	return s
}

// HangUp closes all connections, also those that a client keeps for later.
func (s *Model) HangUp() { s.listener.CloseClientConnections() }

// Add appends to the script.
func (s *Model) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

type task struct {
	description string
	script      []Reply
}

// AddSubagent scripts the sub-agent whose description begins with the given text.
func (s *Model) AddSubagent(description string, replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, task{description, replies})
}

// Delegated answers the requests of the sub-agents that have no script. From then on, those are not kept.
func (s *Model) Delegated(reply func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.delegated = reply
}

// Improvise answers the main loop's requests once the script is used up. From then on, requests are not kept.
func (s *Model) Improvise(reply func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.improvise = reply
}

// SetModels sets the names that the server lists.
func (s *Model) SetModels(names ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models = names
}

// RequireKey makes the server answer 401 to any other key.
func (s *Model) RequireKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = key
}

// Requests are the completion requests so far, of every purpose.
func (s *Model) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Steps are the main loop's requests so far.
func (s *Model) Steps() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Purpose() != "step" })
}

func (s *Model) admits(w http.ResponseWriter, r *http.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.key != "" && r.Header.Get("Authorization") != "Bearer "+s.key {
		writeError(w, http.StatusUnauthorized, "Incorrect API key provided.")
		return false
	}
	return true
}

func (s *Model) list(w http.ResponseWriter, r *http.Request) {
	if !s.admits(w, r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	models := []object{}
	for _, name := range s.models {
		models = append(models, object{"id": name, "object": "model"})
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": models})
}

func (s *Model) complete(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	if err != nil || !s.admits(w, r) { // a killed client may leave half a request
		return
	}
	request := Request{Header: r.Header, Body: string(raw)}
	err = errors.Join(json.Unmarshal(raw, &request), request.checkPairing())
	if err == nil && !request.Stream {
		err = errors.New("the request does not ask for a stream")
	}
	if err != nil {
		s.t.Errorf("the model refused a request: %v", err)
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	reply, number := s.next(request)
	if reply.From != nil {
		reply = reply.From(request)
	}
	if reply.Status != 0 {
		s.count(Count{Refused: 1})
		w.Header().Set("Retry-After-Ms", "1")
		writeError(w, reply.Status, reply.Text)
		return
	}
	count := func(input, output int) { s.count(Count{Calls: 1, Input: input, Output: output}) }
	stream{w, number}.reply(reply, len(raw), r.Context().Done(), count)
}

func (s *Model) next(request Request) (reply Reply, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.number++
	if s.improvise == nil && (s.delegated == nil || request.Purpose() != "subagent") {
		s.requests = append(s.requests, request)
	}
	at := slices.IndexFunc(s.tasks, func(t task) bool {
		return len(t.script) > 0 && slices.ContainsFunc(request.Messages, func(m Message) bool {
			return m.Role == "user" && strings.HasPrefix(string(m.Content), t.description)
		})
	})
	switch {
	case request.Purpose() == "subagent" && at >= 0:
		reply, s.tasks[at].script = s.tasks[at].script[0], s.tasks[at].script[1:]
	case request.Purpose() == "subagent" && s.delegated != nil:
		reply = Reply{From: s.delegated}
	case request.Purpose() == "check" && len(request.Results()) == 0:
		reply = Call("ready", `{"word": "ready"}`)
	case request.Purpose() != "step":
		reply = Say("A short " + request.Purpose() + ".")
	case len(s.script) == 0:
		reply = Reply{Text: "done", From: s.improvise}
	default:
		reply, s.script = s.script[0], s.script[1:]
	}
	return reply, s.number
}
