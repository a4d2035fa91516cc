package spec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Parse reads a definition from YAML or JSON, and checks it.
func Parse(document []byte) (*Definition, error) {
	if len(document) > maxBytes {
		return nil, wrong("", "is larger than the limit of %d MB", maxBytes>>20)
	}
	document = bytes.TrimPrefix(document, []byte("\ufeff"))
	isJSON := json.Valid(document)
	read := readYAML
	if isJSON {
		read = readJSON // a YAML parser refuses some JSON, such as surrogate pairs
	}
	root, err := read(document)
	if err != nil {
		return nil, err
	}
	if root, err = new(expansion).expand(root, "", 0); err != nil {
		return nil, err
	}
	if root.Kind != yaml.MappingNode {
		return nil, mistyped(root, "", "an object with fields such as prompt and tools")
	}
	d := new(Definition)
	if err := (decoder{typed: isJSON}).decode(root, reflect.ValueOf(d).Elem(), ""); err != nil {
		return nil, err
	}
	if err := cmp.Or(d.Check(), d.CheckBindingMistakes()); err != nil {
		return nil, err
	}
	return d, nil
}

func readYAML(document []byte) (*yaml.Node, error) {
	var first, next yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(document))
	err := stream.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, wrong("", "is empty; begin with a line such as `prompt: You review contracts.`")
	}
	for err == nil {
		if err = stream.Decode(&next); err == nil && next.Content[0].ShortTag() != nullTag {
			return nil, wrong("", "a second document begins on line %d; give each agent its own file", next.Line)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, wrong("", "is neither YAML nor JSON: %s. Indent with spaces, and put quotes around text that has a colon or begins with a brace",
			strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return first.Content[0], nil
}

// decoder fills a Definition by its json tags. Unlike the libraries' decoders, it knows the path of each mistake.
type decoder struct {
	typed bool // JSON tells text from numbers; in YAML, 2024 where text belongs is text
}

func (d decoder) decode(n *yaml.Node, into reflect.Value, field string) error {
	tag := n.ShortTag()
	if into.Type() == reflect.TypeFor[json.RawMessage]() {
		into.SetBytes(appendJSON(nil, n))
		return nil
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(n, into.Elem(), field)
	case reflect.Struct:
		return d.object(n, into, field)
	case reflect.Map:
		return d.entries(n, into, field)
	case reflect.Slice:
		return d.list(n, into, field)
	case reflect.String:
		if n.Kind == yaml.MappingNode && !d.typed {
			return mistyped(n, field, "text (in quotes, if it has a colon or begins with a brace)")
		}
		if n.Kind != yaml.ScalarNode || tag == nullTag || d.typed && tag != textTag {
			return mistyped(n, field, "text")
		}
		into.SetString(n.Value)
	case reflect.Bool:
		if tag != boolTag {
			return mistyped(n, field, "true or false")
		}
		into.SetBool(strings.EqualFold(n.Value, "true"))
	default:
		number, err := strconv.ParseFloat(strings.ReplaceAll(n.Value, "_", ""), 64)
		switch {
		case err != nil || tag != intTag && tag != floatTag:
			return mistyped(n, field, "a number")
		case into.CanFloat():
			into.SetFloat(number)
		case number != math.Trunc(number) || math.Abs(number) > 1e15:
			return mistyped(n, field, "a whole number of at most 15 digits")
		default:
			into.SetInt(int64(number))
		}
	}
	return nil
}

func (d decoder) object(n *yaml.Node, into reflect.Value, field string) error {
	var names []string
	for f := range into.Type().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		names = append(names, name)
	}
	if n.Kind != yaml.MappingNode {
		return mistyped(n, field, "an object with some of the fields "+strings.Join(names, ", "))
	}
	for key, value := range pairs(n) {
		i, at := slices.Index(names, key), join(field, key)
		switch {
		case key == "command" && into.Type() == reflect.TypeFor[Tool]():
			return wrong(at, "stdio servers come only from the configuration file; set the program up there, and name it here with `server`")
		case i < 0:
			return wrong(at, "is not a field; did you mean %s? The fields here are %s", text.Nearest(key, names), strings.Join(names, ", "))
		case value.ShortTag() == nullTag && key != "static": // left blank; only an argument can be meant to be null
			continue
		}
		if err := d.decode(value, into.Field(i), at); err != nil {
			return err
		}
		// An empty list that would not be written is the same as none.
		if value.Kind == yaml.SequenceNode && into.Field(i).Len() == 0 && strings.HasSuffix(into.Type().Field(i).Tag.Get("json"), "omitempty") {
			into.Field(i).SetZero()
		}
	}
	return nil
}

func (d decoder) entries(n *yaml.Node, into reflect.Value, field string) error {
	if n.Kind != yaml.MappingNode {
		return mistyped(n, field, "an object of names and their values")
	}
	for key, value := range pairs(n) {
		entry := reflect.New(into.Type().Elem()).Elem()
		if err := d.decode(value, entry, join(field, key)); err != nil {
			return err
		}
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		into.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func (d decoder) list(n *yaml.Node, into reflect.Value, field string) error {
	if n.Kind != yaml.SequenceNode {
		return mistyped(n, field, "a list, such as [a, b]")
	}
	into.Set(reflect.MakeSlice(into.Type(), len(n.Content), len(n.Content)))
	for i, element := range n.Content {
		if err := d.decode(element, into.Index(i), item(field, i)); err != nil {
			return err
		}
	}
	return nil
}

// mistyped does not quote text, which may be a key that was pasted into the wrong place.
func mistyped(n *yaml.Node, field, wanted string) error {
	found := map[string]string{"!!map": "an object", "!!seq": "a list", nullTag: "empty", boolTag: n.Value, intTag: clip(n.Value), floatTag: clip(n.Value)}
	return wrong(field, "must be %s, but is %s", wanted, cmp.Or(found[n.ShortTag()], "text"))
}

func wrong(field, format string, args ...any) error {
	return fault.New(fault.Invalid, "%s: %s", cmp.Or(field, "definition"), fmt.Sprintf(format, args...))
}

func join(field, key string) string {
	if field == "" {
		return clip(key)
	}
	return field + "." + clip(key)
}

func item(field string, i int) string { return field + "[" + strconv.Itoa(i) + "]" }

func clip(s string) string { return text.Clip(s, 80) }
