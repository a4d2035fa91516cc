package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

func (c *Client) httpOperations(t spec.Tool) ([]tool.Outside, error) {
	d, err := c.destination(t, t.URL)
	if err != nil {
		return nil, err
	}
	parameters, err := decodeObject(t.Parameters)
	if err != nil {
		return nil, fault.New(fault.Invalid, "parameters: give a JSON Schema of type object.")
	}
	method, template := strings.ToUpper(cmp.Or(t.Method, http.MethodPost)), rawPath(d.url)
	inPath := placeholders(template)
	if isFreeForm(parameters) {
		parameters["additionalProperties"] = true // or it would look like a tool without arguments
	}
	offered := t.Parameters // as it was written, in its order, if nothing has to be added
	completed := completeSchema(parameters, inPath)
	hasFiles := describeFiles(parameters)
	if completed || hasFiles {
		offered = text.JSON(parameters)
	}
	build := func(arguments object) (r request, err error) {
		r = request{method: method, query: url.Values{}}
		if r.path, err = fillPath(template, arguments); err != nil {
			return r, err
		}
		for _, name := range inPath {
			delete(arguments, name)
		}
		if repeatable(method) || method == http.MethodDelete {
			r.query = formValues(arguments)
			return r, nil
		}
		err = r.setBody(cmp.Or(d.header.Get("Content-Type"), jsonType), arguments)
		return r, err
	}
	described := tool.Outside{Name: t.Name, Description: t.Description, Schema: offered}
	return []tool.Outside{c.overHTTP(described, d, method, parameters, build)}, nil
}

// overHTTP completes an operation whose call is the request that build makes of the arguments, or one for each page.
func (c *Client) overHTTP(o tool.Outside, d *destination, method string, parameters object,
	build func(object) (request, error)) tool.Outside {
	pageable := method == http.MethodGet && asObject(parameters["properties"])[allPages] == nil
	if pageable {
		o.Schema = withAllPages(o.Schema)
	}
	o.Repeatable = repeatable(method)
	o.Run = func(ctx context.Context, env *tool.Env, raw json.RawMessage) (tool.Result, error) {
		arguments, err := (&uploader{env: env, schema: parameters}).arguments(raw)
		if err != nil {
			return tool.Result{}, err
		}
		wantsAll := pageable && arguments[allPages] == true
		if pageable {
			delete(arguments, allPages) // it is not for the service
		}
		r, err := build(arguments)
		if err != nil {
			return tool.Result{}, err
		}
		r.tool, r.pageable = o.Name, pageable
		got, err := c.send(ctx, d, r)
		if err != nil {
			return tool.Result{}, err
		}
		if wantsAll {
			return c.fetchAll(ctx, env, d, r, got)
		}
		name, _ := url.PathUnescape(path.Base(r.path))
		a := got.answer(name)
		a.notes = c.notes(env, r, got)
		return c.result(env, a)
	}
	return o
}

// isFreeForm reports whether a schema asks for an object and says nothing of its properties.
func isFreeForm(s object) bool {
	describing := []string{"properties", "additionalProperties", "unevaluatedProperties", "allOf", "anyOf", "oneOf", "$ref"}
	return len(s) > 0 && !slices.ContainsFunc(describing, func(keyword string) bool { return s[keyword] != nil })
}

// completeSchema makes s the schema of an object that has the path's placeholders, and reports whether it was not.
func completeSchema(s object, inPath []string) (changed bool) {
	changed = s["type"] != "object" || s["properties"] == nil
	s["type"] = "object"
	if asObject(s["properties"]) == nil {
		s["properties"] = object{}
	}
	for _, name := range inPath {
		if properties := asObject(s["properties"]); properties[name] == nil {
			properties[name], changed = object{"type": "string"}, true
		}
		if required := asList(s["required"]); !slices.Contains(required, any(name)) {
			s["required"], changed = append(required, name), true
		}
	}
	return changed
}
