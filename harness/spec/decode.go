package spec

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/text"
)

// decode converts a tree to JSON, and has the library fill a Definition from that.
func decode(root *yaml.Node, isJSON bool) (*Definition, error) {
	c := &converter{isJSON: isJSON, nodes: map[int]*yaml.Node{}}
	if err := c.write(root, "", 0); err != nil {
		return nil, err
	}
	readers := jsonv2.JoinUnmarshalers(
		jsonv2.UnmarshalFromFunc(c.readText),
		jsonv2.UnmarshalFromFunc(readNumber[int](c)),
		jsonv2.UnmarshalFromFunc(readNumber[float64](c)),
		jsonv2.UnmarshalFromFunc(skipBlank),
	)
	var written, stored Definition
	err := jsonv2.Unmarshal(c.json, &written, jsonv2.RejectUnknownMembers(true), jsonv2.WithUnmarshalers(readers))
	if err != nil {
		return nil, c.explain(err)
	}
	// An empty list or map that would not be stored is the same as none.
	return &stored, json.Unmarshal(text.JSON(written), &stored)
}

// errMistyped is for explain to put into words.
var errMistyped = errors.New("mistyped")

// next reads a value, and returns it as it was typed.
func (c *converter) next(values *jsontext.Decoder) *yaml.Node {
	value, _ := values.ReadValue() // we have written it
	return c.nodes[int(values.InputOffset())-len(value)]
}

// readText takes any scalar of YAML: 2024 where text belongs is text. A header cannot be left blank.
func (c *converter) readText(values *jsontext.Decoder, into *string) error {
	switch n := c.next(values); {
	case n.ShortTag() == nullTag && values.StackPointer().Parent().LastToken() != "headers":
	case n.ShortTag() == nullTag, n.Kind != yaml.ScalarNode, c.isJSON && n.ShortTag() != textTag:
		return errMistyped
	default:
		*into = n.Value
	}
	return nil
}

// readNumber also takes what only YAML can spell, such as 1_000_000, and 1e6 for a whole number.
func readNumber[N int | float64](c *converter) func(*jsontext.Decoder, *N) error {
	_, whole := any(N(0)).(int)
	return func(values *jsontext.Decoder, into *N) error {
		n := c.next(values)
		number, err := strconv.ParseFloat(strings.ReplaceAll(n.Value, "_", ""), 64)
		isNumber := err == nil && (n.ShortTag() == intTag || n.ShortTag() == floatTag)
		fits := isNumber && (!whole || number == math.Trunc(number) && math.Abs(number) <= 1e15)
		if !fits && n.ShortTag() != nullTag {
			return errMistyped
		}
		*into = N(number)
		return nil
	}
}

// skipBlank takes a schema that is left blank for none. Only an argument can be meant to be null.
func skipBlank(values *jsontext.Decoder, _ *json.RawMessage) error {
	if values.PeekKind() == 'n' && values.StackPointer().LastToken() != "static" {
		return values.SkipValue()
	}
	return jsonv2.SkipFunc
}

// explain words the library's error for the definition's author.
func (c *converter) explain(err error) error {
	mistake, ok := errors.AsType[*jsonv2.SemanticError](err)
	if !ok {
		return wrong("", "cannot be read: %v", err)
	}
	n, wanted := c.nodes[int(mistake.ByteOffset)], mistake.GoType
	field, key := fieldAt(mistake.JSONPointer), mistake.JSONPointer.LastToken()
	if wanted.Kind() == reflect.Pointer {
		wanted = wanted.Elem()
	}
	switch unknown := errors.Is(mistake, jsonv2.ErrUnknownName); {
	case unknown && key == "command" && wanted == reflect.TypeFor[Tool]():
		return wrong(field, "stdio servers come only from the configuration file; set the program up there, and name it here with `server`")
	case unknown:
		names := fieldsOf(wanted)
		return wrong(field, "is not a field; did you mean %s? The fields here are %s", text.Nearest(key, names), strings.Join(names, ", "))
	case wanted.Kind() == reflect.Struct:
		return mistyped(n, field, "an object with some of the fields "+strings.Join(fieldsOf(wanted), ", "))
	case wanted.Kind() == reflect.String && n.Kind == yaml.MappingNode && !c.isJSON:
		return mistyped(n, field, "text (in quotes, if it has a colon or begins with a brace)")
	}
	return mistyped(n, field, kindsInWords[wanted.Kind()])
}

var kindsInWords = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "a whole number of at most 15 digits", reflect.Float64: "a number",
	reflect.Slice: "a list, such as [a, b]", reflect.Map: "an object of names and their values",
}

func fieldsOf(object reflect.Type) (names []string) {
	for field := range object.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// fieldAt spells /tools/0/name as tools[0].name.
func fieldAt(pointer jsontext.Pointer) (field string) {
	for step := range pointer.Tokens() {
		if i, err := strconv.Atoi(step); err == nil {
			field = item(field, i)
		} else {
			field = join(field, step)
		}
	}
	return field
}
