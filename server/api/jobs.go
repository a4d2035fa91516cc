package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
)

type jobRequest struct {
	Agent string          `json:"agent,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
	Draft bool            `json:"draft,omitempty"`
	Key   string          `json:"idempotency_key,omitempty"`
}

func (c Config) startJob(r *call, _ none) (session.JobSummary, error) {
	job := c.Store.PrepareJob(r.who.Name)
	defer job.Close()
	body := jobRequest{}
	parts, err := r.MultipartReader()
	if err == nil {
		err = body.readParts(parts, job, route.JSONLimit(r.Request))
	} else {
		err = route.ReadJSON(r.w, r.Request, &body)
	}
	if err != nil {
		return session.JobSummary{}, err
	}
	start := session.Start{Agent: cmp.Or(body.Agent, agents.Advanced), Input: body.Input, Draft: body.Draft}
	id, repeated, err := job.Start(start, cmp.Or(r.Header.Get("Idempotency-Key"), body.Key))
	if err != nil {
		return session.JobSummary{}, err
	}
	r.w.Header().Set("Location", c.Base+r.URL.Path+"/"+id)
	if repeated {
		r.status = ok
	}
	return c.Store.Job(id, r.who.Name)
}

// readParts streams the files. All other parts together are within the limit for JSON.
func (body *jobRequest) readParts(parts *multipart.Reader, job *session.JobBuilder, room int64) error {
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a body that ends too soon
			return nil
		} else if err != nil {
			return malformed(err)
		}
		name, content := part.FormName(), partReader{part}
		if file := path.Base(strings.ReplaceAll(part.FileName(), `\`, "/")); part.FileName() != "" {
			charset := charsetOf(part.Header.Get("Content-Type"))
			if err := job.AddFile(strings.TrimPrefix(name, "input."), file, content, charset); err != nil {
				return err
			}
			continue
		}
		value, err := route.ReadLimited(content, room)
		if err != nil {
			return err
		}
		room = max(room-int64(len(value)+len(name)), 0)
		if err := body.set(job, name, value); err != nil {
			return err
		}
	}
}

func (body *jobRequest) set(job *session.JobBuilder, name string, value []byte) error {
	switch input, isInput := strings.CutPrefix(name, "input."); {
	case !utf8.Valid(value):
		return fault.New(fault.Invalid, "The part %.80q is not UTF-8. If it is a file, give it a filename.", name)
	case isInput:
		job.Set(input, string(value))
	case name == "agent":
		body.Agent = string(value)
	case name == "idempotency_key":
		body.Key = string(value)
	case name == "input":
		return route.DecodeJSON(value, &body.Input)
	case name == "draft":
		return route.DecodeJSON(value, &body.Draft)
	default:
		return fault.New(fault.Invalid, "The part %.80q is not known here. "+
			"Send agent, input as JSON or input.NAME as text, and each file with a filename, under the name of its input.", name)
	}
	return nil
}

// partReader words the errors of a body that is not what its header says.
type partReader struct{ *multipart.Part }

func (p partReader) Read(b []byte) (int, error) {
	n, err := p.Part.Read(b)
	if err != nil && err != io.EOF { //nolint:errorlint // as above
		err = malformed(err)
	}
	return n, err
}

func malformed(err error) error {
	if refusal, ok := errors.AsType[*route.Refusal](err); ok {
		return refusal
	}
	return fault.New(fault.Invalid, "The multipart body is malformed, or ends before its last boundary, so no job was started.")
}

func (c Config) describeJob(r *call, _ none) (session.JobSummary, error) {
	return c.Store.Job(r.PathValue("id"), r.who.Name)
}

func (c Config) listJobs(r *call, _ none) (session.JobPage, error) {
	query, err := listQuery(r)
	if err != nil {
		return session.JobPage{}, err
	}
	return c.Store.Jobs(query)
}
