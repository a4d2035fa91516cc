package route

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

// MediaType is that of a Problem.
const MediaType = "application/problem+json"

// Problem has no "type", which RFC 9457 reads as about:blank: the status says what kind of problem it is.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Error says the same where clients of OpenAI's protocol look for it, on its routes.
	Error *openAIError `json:"error,omitempty"`
}

type openAIError struct {
	Message string `json:"message"`
	Type    string `json:"type"`
}

var statuses = map[fault.Code]int{
	fault.Invalid:     http.StatusBadRequest,
	fault.NotFound:    http.StatusNotFound,
	fault.Forbidden:   http.StatusForbidden,
	fault.Exhausted:   http.StatusTooManyRequests,
	fault.Conflict:    http.StatusConflict,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
	fault.NoSpace:     http.StatusInsufficientStorage,
	fault.Unavailable: http.StatusServiceUnavailable,
}

// Refusal is an error that is safe to show, for the statuses that no fault.Code stands for.
type Refusal struct {
	Status int
	Detail string
}

func (f *Refusal) Error() string { return f.Detail }

// Translated is a copy with the detail in another language.
func (f *Refusal) Translated(translate func(string) string) *Refusal {
	return &Refusal{f.Status, translate(f.Detail)}
}

// ProblemOf gives what a client may be told of err. An error that is not safe to show is logged, and hidden.
// The log gets the route's pattern, since a path may hold a file's name.
func ProblemOf(err error, route string) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if shown, ok := errors.AsType[*fault.Error](err); ok && statuses[shown.Code] != 0 {
		return &Refusal{statuses[shown.Code], shown.Message}
	}
	slog.Error("request failed", "route", route, "error", err)
	return &Refusal{http.StatusInternalServerError, "Something went wrong on the server. Try again; the server's log has the cause."}
}

// Document is the refusal as the answer to r, which may be nil.
func (f *Refusal) Document(r *http.Request) Problem {
	document := Problem{Title: http.StatusText(f.Status), Status: f.Status, Detail: f.Detail}
	if r != nil && strings.HasPrefix(r.URL.Path, "/v1/") {
		document.Error = &openAIError{f.Detail, "invalid_request_error"}
		if f.Status >= http.StatusInternalServerError {
			document.Error.Type = "server_error"
		}
	}
	return document
}

// WriteProblem answers with the problem document for err.
func WriteProblem(w http.ResponseWriter, r *http.Request, err error) {
	write(w, ProblemOf(err, r.Pattern).Document(r))
}

// Refuse answers with a problem document. The detail says what happened and what to do next.
func Refuse(w http.ResponseWriter, status int, detail string) {
	write(w, (&Refusal{status, detail}).Document(nil))
}

func write(w http.ResponseWriter, document Problem) {
	body, _ := json.Marshal(document) // strings and a number always encode
	body = append(body, '\n')
	header := w.Header()
	header.Del("Content-Disposition")
	header.Set("Content-Type", MediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(document.Status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
