// Package schema owns JSON Schema: deriving one from a struct, offering one in a form that every provider takes,
// and saying in plain words why a value fails one.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	derive "github.com/invopop/jsonschema"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Of derives the schema of a struct. Fields without omitempty are required, and other keys are refused.
func Of[T any]() json.RawMessage {
	// Written out in place, a type that contains itself would never end.
	reflector := derive.Reflector{DoNotReference: !isRecursive(reflect.TypeFor[T](), nil), Anonymous: true}
	derived := reflector.Reflect(new(T))
	derived.Version = ""
	raw, err := json.Marshal(derived)
	if err != nil {
		panic(err) // the struct's tags are wrong
	}
	return raw
}

func isRecursive(t reflect.Type, around []reflect.Type) bool {
	if slices.Contains(around, t) {
		return true
	}
	around = append(around, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return isRecursive(t.Elem(), around)
	case reflect.Struct:
		for field := range t.Fields() {
			if (field.IsExported() || field.Anonymous) && isRecursive(field.Type, around) {
				return true
			}
		}
	}
	return false
}

// Object is a field that takes any JSON object, and keeps it as it was written.
type Object struct{ json.RawMessage }

// JSONSchema is for Of.
func (Object) JSONSchema() *derive.Schema { return &derive.Schema{Type: "object"} }

// Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct{ compiled *jsonschema.Schema }

// Compile refuses a schema that refers to any other document: it may come from a model.
func Compile(raw []byte) (*Schema, error) {
	document, err := Parse(raw)
	if err != nil {
		return nil, err
	}
	const name = "werkbank:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default loader reads the host's files
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, explain(invalid.Err)
	} else if err != nil {
		return nil, err
	}
	return &Schema{compiled}, nil
}

// Parse decodes JSON into the form that Validate takes.
func Parse(raw []byte) (any, error) { return jsonschema.UnmarshalJSON(bytes.NewReader(raw)) }

// Validate says what is wrong with a value from Parse, if anything is.
func (s *Schema) Validate(value any) error { return explain(s.compiled.Validate(value)) }

// Properties returns the names that the schema lists for an object, and which of them it requires.
func (s *Schema) Properties() map[string]bool {
	required := make(map[string]bool, len(s.compiled.Properties))
	for name := range s.compiled.Properties {
		required[name] = false
	}
	for _, name := range s.compiled.Required {
		required[name] = true
	}
	return required
}

const maxReasons = 6

func explain(err error) error {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	reasons := leaves(failure, message.NewPrinter(language.English))
	if len(reasons) > maxReasons {
		reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more", len(reasons)-maxReasons))
	}
	return errors.New(strings.Join(reasons, "; "))
}

func leaves(failure *jsonschema.ValidationError, printer *message.Printer) (reasons []string) {
	for _, cause := range failure.Causes {
		reasons = append(reasons, leaves(cause, printer)...)
	}
	if len(reasons) > 0 {
		return reasons
	}
	reason := failure.ErrorKind.LocalizedString(printer)
	if len(failure.InstanceLocation) > 0 {
		reason = strings.Join(failure.InstanceLocation, ".") + ": " + reason
	}
	return []string{reason}
}
