package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/route"
)

// The parts of OpenAPI 3.1 that the document uses.
type (
	document struct {
		OpenAPI    string                                `json:"openapi"`
		Info       map[string]string                     `json:"info"`
		Servers    []map[string]string                   `json:"servers"`
		Paths      map[string]map[string]operationObject `json:"paths"`
		Components components                            `json:"components"`
	}
	components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]map[string]string  `json:"securitySchemes"`
	}
	operationObject struct {
		ID          string                `json:"operationId"`
		Summary     string                `json:"summary"`
		Description string                `json:"description,omitempty"`
		Security    []map[string][]string `json:"security"`
		Parameters  []parameter           `json:"parameters,omitempty"`
		Body        *body                 `json:"requestBody,omitempty"`
		Responses   map[string]body       `json:"responses"`
	}
	parameter struct {
		Name     string             `json:"name"`
		In       string             `json:"in"`
		Required bool               `json:"required,omitempty"`
		Schema   *jsonschema.Schema `json:"schema"`
	}
	body struct {
		Description string           `json:"description,omitempty"`
		Content     map[string]media `json:"content,omitempty"`
	}
	media struct {
		Schema *jsonschema.Schema `json:"schema,omitempty"`
	}
)

// eventForm is what event.Event encodes as.
type eventForm struct {
	Seq     uint64                     `json:"seq"`
	Time    time.Time                  `json:"time"`
	Type    string                     `json:"type"`
	Run     string                     `json:"run"`
	Thread  string                     `json:"thread"`
	Actor   string                     `json:"actor,omitempty"`
	Command string                     `json:"command,omitempty"`
	Data    map[string]json.RawMessage `json:"data"`
}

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

func (c Config) describeAPI(r *call) error {
	bearer := map[string]string{"type": "http", "scheme": "bearer"}
	d := document{
		OpenAPI: "3.1.0", Info: map[string]string{"title": "Werkbank", "version": c.Version},
		Servers: []map[string]string{{"url": c.Base + prefix}}, Paths: map[string]map[string]operationObject{},
		Components: components{map[string]*jsonschema.Schema{}, map[string]map[string]string{"token": bearer}},
	}
	for _, o := range c.operations() {
		path := pathParameter.ReplaceAllString(o.Path, "{$1}")
		if d.Paths[path] == nil {
			d.Paths[path] = map[string]operationObject{}
		}
		d.Paths[path][strings.ToLower(o.Method)] = d.describe(o)
	}
	return route.WriteJSON(r.w, ok, d)
}

func (d document) describe(o operation) operationObject {
	problem := map[string]reflect.Type{route.MediaType: reflect.TypeFor[route.Problem]()}
	described := operationObject{
		ID:      strings.Trim(notInAName.ReplaceAllString(strings.ToLower(o.Method)+o.Path, "_"), "_"),
		Summary: o.summary, Description: accessWords[o.Access], Security: []map[string][]string{},
		Responses: map[string]body{"default": {"A refusal", d.content(problem)}},
	}
	if o.Access != route.Anybody {
		described.Security = append(described.Security, map[string][]string{"token": {}})
	}
	add := func(name, in string) {
		schema := &jsonschema.Schema{Type: cmp.Or(parameterTypes[name], "string")}
		described.Parameters = append(described.Parameters, parameter{name, in, in == "path", schema})
	}
	for _, match := range pathParameter.FindAllStringSubmatch(o.Path, -1) {
		add(match[1], "path")
	}
	for _, name := range o.parameters {
		add(name, "query")
	}
	if o.in != nil {
		described.Body = &body{Content: d.content(o.in)}
	}
	for _, status := range o.statuses {
		described.Responses[strconv.Itoa(status)] = body{http.StatusText(status), d.content(o.out)}
	}
	return described
}

func (d document) content(types map[string]reflect.Type) map[string]media {
	content := map[string]media{}
	for mediaType, t := range types {
		content[mediaType] = media{}
		if t != nil && t.Name() != "" {
			name := cmp.Or(schemaNames[t.Name()], strings.ToUpper(t.Name()[:1])+t.Name()[1:])
			d.Components.Schemas[name] = schemaOf(t)
			content[mediaType] = media{&jsonschema.Schema{Ref: "#/components/schemas/" + name}}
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
			return schemaOf(reflect.TypeFor[eventForm]())
		case reflect.TypeFor[json.RawMessage]():
			return &jsonschema.Schema{Description: "Any JSON value."}
		}
		return nil
	}
	schema := reflector.ReflectFromType(t)
	schema.Version = ""
	return schema
}
