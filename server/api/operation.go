package api

import (
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

const jsonType = "application/json"

// operation is a route with its description. A handler sees only the query parameters that are declared,
// and a typed one reads and writes only the declared types, so the description cannot drift.
type operation struct {
	route.Route
	summary    string
	parameters []string
	statuses   []int
	// in and out map media types to the types of their JSON, or to nil.
	in, out map[string]reflect.Type
	// streams says that the body may be large, and is read by the handler.
	streams bool
	handle  func(*call) error
}

// call is a request on its way through a handler.
type call struct {
	*http.Request
	w      http.ResponseWriter
	who    auth.Identity
	status int
	// conversation is the one that the path names. This is the only way that a handler gets at it.
	conversation *session.Conversation
	library      *session.Library     // likewise
	files        *session.Workspace   // of either
	file         workspace.VersionRef // for the routes of a file
}

// none is the type of a body that is not there.
type none struct{}

func raw(pattern, summary string, status int, gives string, handle func(*call) error) operation {
	method, path, _ := strings.Cut(pattern, " ")
	o := operation{Route: route.Route{Method: method, Path: path}, summary: summary, statuses: []int{status}, handle: handle}
	if gives != "" {
		o.out = map[string]reflect.Type{gives: nil}
	}
	return o
}

func typed[In, Out any](pattern, summary string, status int, handle func(*call, In) (Out, error)) operation {
	in, out, nothing := reflect.TypeFor[In](), reflect.TypeFor[Out](), reflect.TypeFor[none]()
	o := raw(pattern, summary, status, "", func(r *call) error {
		var body In
		if in != nothing {
			if err := route.ReadJSON(r.w, r.Request, &body); err != nil {
				return err
			}
		}
		result, err := handle(r, body)
		if err != nil {
			return err
		} else if out == nothing {
			r.w.WriteHeader(r.status)
			return nil
		}
		return route.WriteJSON(r.w, r.status, result)
	})
	if in != nothing {
		o.in = map[string]reflect.Type{jsonType: in}
	}
	if out != nothing {
		o.out = map[string]reflect.Type{jsonType: out}
	}
	return o
}

func (o operation) audited(action string) operation { o.Audit = action; return o }
func (o operation) query(names string) operation    { o.parameters = strings.Fields(names); return o }
func (o operation) or(status int) operation         { o.statuses = append(o.statuses, status); return o }

// takes declares a body that the handler reads itself. form may be nil.
func (o operation) takes(mediaType string, form any) operation {
	in := map[string]reflect.Type{mediaType: reflect.TypeOf(form)}
	maps.Copy(in, o.in)
	o.in, o.streams = in, o.streams || form == nil || strings.HasPrefix(mediaType, "multipart/")
	return o
}

// gives declares an answer that the handler writes itself. form may be nil.
func (o operation) gives(mediaType string, form any) operation {
	out := map[string]reflect.Type{mediaType: reflect.TypeOf(form)}
	maps.Copy(out, o.out)
	o.out = out
	return o
}

func (c Config) handler(o operation) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r := &call{Request: request, w: w, who: auth.Who(request), status: o.statuses[0]}
		if r.URL.RawQuery != "" {
			query := r.URL.Query()
			maps.DeleteFunc(query, func(name string, _ []string) bool { return !slices.Contains(o.parameters, name) })
			r.URL = &url.URL{Path: r.URL.Path, RawQuery: query.Encode()}
		}
		err := c.enter(r, o)
		if err == nil {
			r.file, err = meantFile(r.Request)
			r.file.Path = r.inner(r.file.Path)
		}
		if err == nil {
			err = o.handle(r)
		}
		if err != nil && o.streams {
			refuseUpload(w, request, err)
		} else if err != nil {
			route.WriteProblem(w, request, err)
		}
	})
}

// enter finds the conversation or the library that the path names.
func (c Config) enter(r *call, o operation) (err error) {
	switch {
	case strings.HasPrefix(o.Path, "/conversations/{id}"):
		if r.conversation, err = c.Store.Conversation(r.PathValue("id"), r.who.Name); err == nil {
			r.files = r.conversation.Workspace
		}
	case strings.HasPrefix(o.Path, "/libraries/{name}") && o.Method+" "+o.Path != makesLibrary:
		if r.library, err = c.Store.Library(r.PathValue("name"), r.who.Name); err == nil {
			r.files = r.library.Workspace
		}
	}
	return err
}

// orEmpty makes an empty list encode as [] rather than null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
