package sandbox

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/text"
)

type pendingCall struct {
	resolve, reject func(any) error
	failure         *goja.Object // made at the call, so that its stack names that line
	size            int64
	exact           bool
}

// offerTools makes `tools` hold this cell's names and no others.
func (s *scope) offerTools() {
	for _, name := range s.tools.Keys() {
		_ = s.tools.Delete(name) // if a cell froze it, call still refuses
	}
	for _, name := range s.cell.Tools {
		_ = s.tools.Set(name, func(call goja.FunctionCall) goja.Value { return s.call(name, call.Argument(0)) })
	}
	_ = s.vm.Set("tools", s.tools)
}

func (s *scope) call(name string, argument goja.Value) goja.Value {
	c := s.cell
	promise, resolve, reject := s.vm.NewPromise()
	var arguments string
	thrown := s.vm.Try(func() { arguments = s.encodeArguments(name, argument) })
	size := int64(len(arguments))
	switch {
	case thrown != nil:
		s.check(reject(thrown.Value()))
	case c.made >= c.Calls:
		s.stop(limitError(fmt.Sprintf("The cell hit the limit of %d tool calls. "+
			"Ask for more in each call, or split the work over several cells.", c.Calls)))
	case c.held+size > c.Memory:
		s.stop(limitError(fmt.Sprintf("The arguments of the outstanding calls hit the memory limit of %s. "+
			"Await some calls before you make more.", text.Size(c.Memory))))
	default:
		c.pending[c.made] = pendingCall{resolve, reject, s.newError("Error", ""), size, slices.Contains(c.Exact, name)}
		c.made++
		c.held += size
		if err := s.parent.Send(tagCall, []byte(name+"\x00"), asBytes(arguments)); err != nil {
			s.stop(err)
		}
	}
	return s.vm.ToValue(promise)
}

func (s *scope) encodeArguments(name string, argument goja.Value) string {
	// A function may have been kept from a cell that was offered it.
	if !slices.Contains(s.cell.Tools, name) {
		panic(s.vm.NewTypeError("tools.%s is no longer available", name))
	}
	if goja.IsUndefined(argument) || goja.IsNull(argument) {
		return "{}"
	}
	if slices.Contains(s.cell.Exact, name) {
		s.refuseRounded(argument)
	}
	arguments := s.encode(argument)
	if arguments[0] != '{' {
		panic(s.vm.NewTypeError("tools.%s takes one object of named arguments: tools.%[1]s({name: value})", name))
	}
	if len(arguments) > child.MaxMessage/2 {
		panic(s.newError("RangeError",
			"The arguments are larger than the limit of "+text.Size(child.MaxMessage/2)+". Pass a part at a time."))
	}
	return arguments
}

// encode is JSON.stringify, except that it quotes an object's own strings in
// place. One may be a file's text, of which goja would make three copies.
func (s *scope) encode(value goja.Value) string {
	object, ok := value.(*goja.Object)
	if !ok || object.ClassName() != "Object" || object.Get("toJSON") != nil || object.GetSymbol(goja.SymToStringTag) != nil {
		return s.must(s.stringify(goja.Undefined(), value)).String()
	}
	text := []byte{'{'}
	for _, key := range object.Keys() {
		member := object.Get(key)
		if member == nil {
			continue // a getter has deleted it
		}
		isString := goja.IsString(member)
		if !isString {
			member = s.must(s.stringify(goja.Undefined(), member))
			if goja.IsUndefined(member) {
				continue
			}
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, key) // invalid UTF-8 is replaced
		text = append(text, ':')
		if content := member.String(); isString {
			text, _ = jsontext.AppendQuote(slices.Grow(text, len(content)+len(content)/4), content)
		} else {
			text = append(text, content...)
		}
	}
	return asString(append(text, '}'))
}

func (s *scope) deliver(number int, body []byte, failed bool) {
	call, ok := s.cell.pending[number]
	if !ok {
		return
	}
	delete(s.cell.pending, number)
	s.cell.held -= call.size
	if !failed {
		value, err := s.decode(body, call.exact)
		if err == nil {
			s.check(call.resolve(value))
			return
		}
		body = []byte("The tool's result is not JSON: " + err.Error())
	}
	s.check(call.failure.Set("message", string(body)))
	s.check(call.reject(call.failure))
}

// decode is JSON.parse with one copy of each string, where goja's makes four.
func (s *scope) decode(text []byte, exact bool) (goja.Value, error) {
	if len(text) == 0 {
		return goja.Undefined(), nil
	}
	// The decoder reads a bytes.Buffer in place.
	in := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return s.decodeValue(in, exact)
}

func (s *scope) decodeValue(in *jsontext.Decoder, exact bool) (goja.Value, error) {
	if kind := in.PeekKind(); kind == '[' || kind == '{' {
		return s.decodeComposite(in, kind == '{', exact)
	}
	raw, err := in.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw.Kind() {
	case 'n':
		return goja.Null(), nil
	case 't', 'f':
		return s.vm.ToValue(raw.Kind() == 't'), nil
	case '"':
		text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // invalid UTF-8 is replaced
		return s.vm.ToValue(asString(text)), nil
	}
	return s.decodeNumber(string(raw), exact), nil
}

func (s *scope) decodeComposite(in *jsontext.Decoder, isObject, exact bool) (goja.Value, error) {
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	var items []any
	for kind := in.PeekKind(); kind != ']' && kind != '}'; kind = in.PeekKind() {
		item, err := s.decodeValue(in, exact)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	if !isObject {
		return s.vm.NewArray(items...), nil
	}
	object := s.vm.NewObject()
	for pair := range slices.Chunk(items, 2) {
		// Defined rather than set, so that "__proto__" is a name like any other.
		name, value := pair[0].(goja.Value).String(), pair[1].(goja.Value)
		s.check(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
	return object, nil
}
