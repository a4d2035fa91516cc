package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
)

// Outside defines a tool that is known only at run time.
type Outside struct {
	Name, Description string
	Schema            json.RawMessage
	Repeatable        bool
	Traits
	Binding
	Destination string
	Run         func(ctx context.Context, env *Env, arguments json.RawMessage) (Result, error)
}

// NewOutside makes a Tool.
func NewOutside(o Outside) *Tool {
	t := &Tool{Name: o.Name, Repeatable: o.Repeatable, Traits: o.Traits, Binding: o.Binding, Destination: o.Destination, outside: &o}
	t.DirectOnly = t.Waits || t.NeedsApproval
	t.declare(o.Description, o.shownSchema)
	t.bind = func(arguments []byte) (*Invocation, error) {
		if members(arguments) == nil {
			return nil, fault.New(fault.Invalid, "they must be one JSON object")
		}
		return &Invocation{Access: AfterWrites(), Run: func(ctx context.Context, env *Env) (Result, error) {
			return o.Run(ctx, env, merge(arguments, members(env.Bound)))
		}}, nil
	}
	return t
}

// shownSchema leaves the hidden arguments out.
func (o *Outside) shownSchema() json.RawMessage {
	if len(o.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	if len(o.Hidden) == 0 {
		return o.Schema
	}
	whole, err := schema.Parse(o.Schema)
	if err != nil {
		return o.Schema
	}
	for _, part := range schema.Expand(whole, []any{whole}, ofSameValue...) {
		// Alternatives that differ only in a hidden argument would both match.
		hidesSome := slices.ContainsFunc(o.Hidden, func(name string) bool { return declarations(part["oneOf"], name) > 0 })
		if hidesSome && part["anyOf"] == nil {
			part["anyOf"] = part["oneOf"]
			delete(part, "oneOf")
		}
		properties, _ := part["properties"].(map[string]any)
		maps.DeleteFunc(properties, func(name string, _ any) bool { return o.hides(name) })
		if required, ok := part["required"].([]any); ok {
			part["required"] = slices.DeleteFunc(required, func(name any) bool { return o.hides(fmt.Sprint(name)) })
		}
	}
	shown, _ := json.Marshal(whole) // it has just been decoded
	return shown
}

// ofSameValue are the keywords whose schemas describe the value that the schema around them does.
var ofSameValue = []string{"allOf", "anyOf", "oneOf", "then", "else"}
