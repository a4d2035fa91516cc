package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

func (c *Client) httpOperations(t spec.Tool) ([]Operation, error) {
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
	if changed := completeSchema(parameters, inPath); describeFiles(parameters) || changed {
		offered = text.JSON(parameters)
	}
	pageable := method == http.MethodGet && asObject(parameters["properties"])[allPages] == nil
	if pageable {
		offered = withAllPages(offered)
	}
	call := func(ctx context.Context, env *tool.Env, raw json.RawMessage) (tool.Result, error) {
		arguments, err := (&uploader{env: env, schema: parameters}).arguments(raw)
		if err != nil {
			return tool.Result{}, err
		}
		r := request{tool: t.Name, method: method, query: url.Values{}, pageable: pageable}
		r.allPages = pageable && takeAllPages(arguments)
		if r.path, err = fillPath(template, arguments); err != nil {
			return tool.Result{}, err
		}
		for _, name := range inPath {
			delete(arguments, name)
		}
		if repeatable(method) || method == http.MethodDelete {
			r.query = formValues(arguments)
		} else if err := r.setBody(cmp.Or(d.header.Get("Content-Type"), jsonType), arguments); err != nil {
			return tool.Result{}, err
		}
		return c.exchange(ctx, env, d, r)
	}
	return []Operation{{Name: t.Name, Description: t.Description, Schema: offered, Repeatable: repeatable(method), Call: call}}, nil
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
