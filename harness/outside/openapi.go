package outside

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

func (c *Client) openAPIOperations(ctx context.Context, t spec.Tool) (operations []tool.Outside, err error) {
	document, location, err := c.loadDocument(ctx, t)
	if err != nil {
		return nil, err
	}
	d, err := c.base(t, document.Servers, location)
	if err != nil {
		return nil, err
	}
	root := asObject(toTree(document))
	var endpoints []*endpoint
	var own []string
	paths := document.Paths.Map()
	for _, path := range sortedKeys(paths) {
		if paths[path] == nil {
			continue
		}
		methods := paths[path].Operations()
		for _, method := range sortedKeys(methods) {
			template := strings.TrimSuffix(rawPath(d.url), "/") + "/" + strings.TrimPrefix(path, "/")
			e := &endpoint{method: method, template: template, operation: methods[method], shared: paths[path].Parameters}
			endpoints = append(endpoints, e)
			own = append(own, cmp.Or(methods[method].OperationID, spec.SimpleName(strings.ToLower(method)+" "+path)))
		}
	}
	names, err := c.offeredNames(t, own)
	if err != nil {
		return nil, err
	}
	for i, e := range endpoints {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if names[i] == "" {
			continue
		}
		e.derive(newBundler(root), d)
		description := cmp.Or(sentences(e.operation.Summary, e.operation.Description), e.method+" "+e.template)
		described := tool.Outside{Name: names[i], Description: description, Schema: usable(e.schema)}
		operations = append(operations, c.overHTTP(described, d, e.method, e.schema, e.request))
		e.operation, e.shared = nil, nil // so that the document can be collected
	}
	return operations, nil
}

// toTree returns a part of a document as plain JSON, or nil.
func toTree(part any) any {
	tree, _ := schema.Parse(text.JSON(part))
	return tree
}

// endpoint maps one flat object of arguments to the parameters and the body of an operation.
type endpoint struct {
	method, template string
	operation        *openapi3.Operation
	shared           openapi3.Parameters // the path's

	schema     object
	parameters map[string]parameter // by argument
	accept     string
	bodyKind   string
	// bodyArgument is the argument that holds the body. Without one, the body is the arguments that are no parameters.
	bodyArgument string
	bodyRequired bool
}

func (e *endpoint) derive(b *bundler, d *destination) {
	e.schema = object{"properties": object{}, "additionalProperties": false}
	e.parameters = map[string]parameter{}
	seen := map[[2]string]bool{}
	declared := slices.Concat(e.operation.Parameters, e.shared) // the operation's own come first, and win
	for _, name := range placeholders(e.template) {
		declared = append(declared, &openapi3.ParameterRef{Value: openapi3.NewPathParameter(name).WithSchema(openapi3.NewStringSchema())})
	}
	for _, reference := range declared {
		if reference == nil || reference.Value == nil {
			continue
		}
		p := reference.Value
		if key := [2]string{p.In, p.Name}; !seen[key] && settable(p, d) {
			seen[key] = true
			source := p.Schema
			if media := p.Content[preferredKind(p.Content)]; media != nil {
				source = media.Schema
			}
			argument := e.add(p.Name, p.In, b.forRequest(toTree(source)), p.Description, p.Required || p.In == openapi3.ParameterInPath)
			e.parameters[argument] = newParameter(p)
		}
	}
	if body := e.operation.RequestBody; body != nil && body.Value != nil && len(body.Value.Content) > 0 {
		e.deriveBody(b, body.Value)
	}
	e.accept = answerKind(e.operation)
	b.finish(e.schema)
}

// answerKind is the type of JSON that an operation's successes are declared in, or else another of their types.
func answerKind(operation *openapi3.Operation) string {
	if operation.Responses == nil {
		return ""
	}
	declared := openapi3.Content{}
	for code, response := range operation.Responses.Map() {
		if strings.HasPrefix(code, "2") && response != nil && response.Value != nil {
			maps.Copy(declared, response.Value.Content)
		}
	}
	kind := preferredKind(declared)
	hasChoice := len(declared) > 1 && !isJSON(mediaType(kind)) // among files, the service's own default stands
	if hasChoice || strings.Contains(kind, "*") || !httpguts.ValidHeaderFieldValue(kind) {
		return ""
	}
	return kind
}

// add gives the schema a property, under a name that is free, and returns that.
func (e *endpoint) add(name, place string, property any, description string, required bool) string {
	properties := asObject(e.schema["properties"])
	for properties[name] != nil {
		name += "_" + place
	}
	if s := asObject(property); s != nil && description != "" {
		s["description"] = description
	}
	properties[name] = property
	if required {
		e.schema["required"] = append(asList(e.schema["required"]), name)
	}
	return name
}

func preferredKind(content openapi3.Content) string {
	kinds := sortedKeys(content)
	rank := func(kind string) int {
		kind = mediaType(kind)
		return slices.Index([]bool{kind == jsonType, isJSON(kind), kind == multipartType, kind == formType, true}, true)
	}
	if len(kinds) == 0 {
		return ""
	}
	return slices.MinFunc(kinds, func(a, b string) int { return rank(a) - rank(b) })
}

func (e *endpoint) deriveBody(b *bundler, body *openapi3.RequestBody) {
	e.bodyKind, e.bodyRequired = preferredKind(body.Content), body.Required
	s := object{}
	if media := body.Content[e.bodyKind]; media != nil {
		maps.Copy(s, asObject(b.forRequest(toTree(media.Schema))))
	}
	fields := asObject(s["properties"])
	if strings.Contains(e.bodyKind, "*") && fields != nil {
		e.bodyKind = jsonType
	}
	if kind := mediaType(e.bodyKind); !isJSON(kind) && kind != formType && kind != multipartType {
		fields = nil
		if isFile(s) || !isText(kind) {
			s = object{"type": "string", "format": "file"}
		} else {
			s = object{"type": "string", "description": "The text of the body, as " + kind + "."}
		}
	}
	flat := len(fields) > 0 && s["allOf"] == nil && s["anyOf"] == nil && s["oneOf"] == nil
	for name := range e.parameters {
		flat = flat && fields[name] == nil
	}
	if !flat {
		e.bodyArgument = e.add("body", "body", s, body.Description, body.Required)
		return
	}
	for _, name := range sortedKeys(fields) {
		e.add(name, "body", fields[name], "", body.Required && slices.Contains(asList(s["required"]), any(name)))
	}
	delete(e.schema, "additionalProperties")
	if s["additionalProperties"] != nil {
		e.schema["additionalProperties"] = s["additionalProperties"]
	}
}

func (e *endpoint) request(arguments object) (r request, err error) {
	r = request{method: e.method, accept: e.accept, query: url.Values{}, header: http.Header{}}
	inPath := object{}
	for _, argument := range sortedKeys(e.parameters) {
		p := e.parameters[argument]
		value, given := arguments[argument]
		delete(arguments, argument)
		switch {
		case !given, value == nil && !p.asJSON: // only JSON can say null
		case p.in == openapi3.ParameterInPath:
			inPath[p.name] = p.simple(value)
		case p.in == openapi3.ParameterInQuery:
			p.addTo(r.query, value, e.parameters)
		case httpguts.ValidHeaderFieldValue(p.simple(value)):
			r.header.Set(p.name, p.simple(value))
		default:
			return r, fault.New(fault.Invalid,
				"%s is sent as a header, so it cannot hold a line break or a control character. Nothing was sent.", argument)
		}
	}
	if r.path, err = fillPath(e.template, inPath); err != nil {
		return r, err
	}
	body, given := arguments[e.bodyArgument]
	if e.bodyArgument != "" && given && (body != nil || isJSON(mediaType(e.bodyKind))) {
		err = r.setBody(e.bodyKind, body)
	} else if e.bodyArgument == "" && e.bodyKind != "" && (e.bodyRequired || len(arguments) > 0) {
		err = r.setBody(e.bodyKind, arguments)
	}
	return r, err
}
