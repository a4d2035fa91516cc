package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/invopop/jsonschema"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/server/route"
)

var (
	pathParameter  = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)
	notInAName     = regexp.MustCompile(`\W+`)
	parameterTypes = map[string]string{
		"after": "integer", "limit": "integer", "n": "integer",
		"ack": "boolean", "purge": "boolean", "shared": "boolean", "everybody": "boolean",
	}
	// schemaNames are those that differ from their types' names. Generated clients have them.
	schemaNames = map[string]string{
		"ListPage": "Page", "JobSummary": "Job", "Problem": "Document", "ModelForm": "Form", "ListedModel": "Listed",
	}
	accessWords = map[route.Access]string{route.Administrators: "For administrators.", route.Owner: "For the owner."}
)

// document is the API's description, with the schemas of the operations so far.
type document struct{ *openapi3.T }

func (c Config) describeAPI(r *call) error {
	bearer := &openapi3.SecuritySchemeRef{Value: &openapi3.SecurityScheme{Type: "http", Scheme: "bearer"}}
	d := document{&openapi3.T{
		OpenAPI: "3.1.0", Info: &openapi3.Info{Title: "Werkbank", Version: c.Version}, Servers: openapi3.Servers{{URL: c.Base + prefix}},
		Components: &openapi3.Components{Schemas: openapi3.Schemas{}, SecuritySchemes: openapi3.SecuritySchemes{"token": bearer}},
	}}
	for _, o := range c.operations() {
		d.AddOperation(pathParameter.ReplaceAllString(o.Path, "{$1}"), o.Method, d.describe(o))
	}
	return route.WriteJSON(r.w, ok, d.T)
}

func (d document) describe(o operation) *openapi3.Operation {
	problem := d.content(map[string]reflect.Type{route.MediaType: reflect.TypeFor[route.Problem]()})
	described := &openapi3.Operation{
		OperationID: strings.Trim(notInAName.ReplaceAllString(strings.ToLower(o.Method)+o.Path, "_"), "_"),
		Summary:     o.summary, Description: accessWords[o.Access], Security: openapi3.NewSecurityRequirements(),
		Responses: openapi3.NewResponses(openapi3.WithName("default", &openapi3.Response{Description: new("A refusal"), Content: problem})),
	}
	if o.Access != route.Anybody {
		described.Security.With(openapi3.SecurityRequirement{"token": {}})
	}
	add := func(p *openapi3.Parameter) {
		described.AddParameter(p.WithSchema(&openapi3.Schema{Type: &openapi3.Types{cmp.Or(parameterTypes[p.Name], "string")}}))
	}
	for _, match := range pathParameter.FindAllStringSubmatch(o.Path, -1) {
		add(openapi3.NewPathParameter(match[1]))
	}
	for _, name := range o.parameters {
		add(openapi3.NewQueryParameter(name))
	}
	if o.in != nil {
		described.RequestBody = &openapi3.RequestBodyRef{Value: &openapi3.RequestBody{Content: d.content(o.in)}}
	}
	for _, status := range o.statuses {
		described.AddResponse(status, &openapi3.Response{Description: new(http.StatusText(status)), Content: d.content(o.out)})
	}
	return described
}

func (d document) content(types map[string]reflect.Type) openapi3.Content {
	content := openapi3.Content{}
	for mediaType, t := range types {
		content[mediaType] = &openapi3.MediaType{}
		if t != nil && t.Name() != "" {
			name, schema := cmp.Or(schemaNames[t.Name()], strings.ToUpper(t.Name()[:1])+t.Name()[1:]), &openapi3.SchemaRef{}
			_ = json.Unmarshal(text.JSON(schemaOf(t)), schema) // it is a schema, which a test validates
			d.Components.Schemas[name] = schema
			content[mediaType].Schema = &openapi3.SchemaRef{Ref: "#/components/schemas/" + name}
		}
	}
	return content
}

// schemaOf allows other fields, since later releases add some.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: true}
	reflector.Mapper = func(t reflect.Type) *jsonschema.Schema {
		switch t {
		case reflect.TypeFor[event.Event]():
			return schemaOf(reflect.TypeFor[event.Envelope[map[string]json.RawMessage]]())
		case reflect.TypeFor[json.RawMessage]():
			return &jsonschema.Schema{Description: "Any JSON value."}
		}
		return nil
	}
	schema := reflector.ReflectFromType(t)
	schema.Version = ""
	return schema
}
