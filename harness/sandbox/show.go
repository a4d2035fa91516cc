package sandbox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/text"
)

const maxShownDepth = 200

// print adds a line to the output. It goes to the parent at once, so that it
// survives this process.
func (s *scope) print(line string) {
	c := s.cell
	if c.written > maxOutput {
		return
	}
	ending := "\n"
	if room := maxOutput - c.written; len(line) > room {
		line = strings.ToValidUTF8(line[:room], "")
		ending = "\n[The output was cut at the limit of " + text.Size(maxOutput) + ". Show less, or write it to a file.]\n"
	} else if len(line) == room {
		c.written-- // so that the next line is the one that is cut
	}
	c.written += len(line) + len(ending)
	if err := s.parent.Send(tagOutput, asBytes(line), []byte(ending)); err != nil {
		s.stop(err)
	}
}

// show gives a string as it is, plain data as JSON, and the rest readably.
func (s *scope) show(value goja.Value) string {
	if goja.IsString(value) {
		return value.String()
	}
	p := printer{scope: s}
	p.value(value)
	return asString(p.text)
}

type printer struct {
	*scope
	text    []byte
	parents []*goja.Object
}

func (p *printer) write(text string) { p.text = append(p.text, text...) }

func (p *printer) full() bool { return len(p.text) > maxOutput }

func (p *printer) quote(text string) {
	p.text, _ = jsontext.AppendQuote(p.text, text[:min(len(text), maxOutput)]) // invalid UTF-8 is replaced
}

func (p *printer) value(value goja.Value) {
	switch v := value.(type) {
	case nil: // a hole in an array
		p.write("undefined")
	case *goja.Symbol:
		p.write("Symbol(" + v.String() + ")")
	case goja.String:
		p.quote(v.String())
	case *goja.Object:
		switch {
		case slices.Contains(p.parents, v):
			p.write("[Circular]")
		case len(p.parents) >= maxShownDepth:
			p.write("[Nested too deeply]")
		default:
			p.parents = append(p.parents, v)
			p.object(v)
			p.parents = p.parents[:len(p.parents)-1]
		}
	default:
		p.write(v.String())
		if goja.IsBigInt(v) {
			p.write("n")
		}
	}
}

func (p *printer) object(object *goja.Object) {
	if _, ok := goja.AssertFunction(object); ok {
		p.write(strings.TrimSpace("[Function "+property(object, "name")) + "]")
		return
	}
	switch class := object.ClassName(); {
	case class == "Array":
		p.list(object)
	case class == "RegExp":
		p.write(object.String())
	case class == "Date" && goja.IsNaN(object.ToNumber()):
		p.write("Invalid Date")
	case p.vm.InstanceOf(object, p.builtin["Error"]):
		p.failure(object)
	case class == "String" || class == "Number" || class == "Boolean":
		p.value(p.vm.ToValue(object.Export()))
	default:
		p.instance(object)
	}
}

func (p *printer) instance(object *goja.Object) {
	if toJSON, ok := goja.AssertFunction(object.Get("toJSON")); ok {
		p.value(p.must(toJSON(object)))
		return
	}
	tag := ""
	if value := object.GetSymbol(goja.SymToStringTag); value != nil && goja.IsString(value) {
		tag = value.String()
	}
	switch {
	case tag == "":
		p.properties(object, object.Keys())
	case tag == "Map" || tag == "Set" || tag == "URLSearchParams":
		p.collection(object, tag)
	case tag == "Promise":
		p.promise(object)
	case object.Get("BYTES_PER_ELEMENT") != nil:
		p.write(tag + " ")
		p.list(object)
	case strings.HasSuffix(tag, "Iterator") || tag == "Generator" || tag == "Iterator Helper":
		p.write("[" + tag + ": spread it, as in [...it], to see its items]")
	default:
		p.write(tag + " ")
		p.properties(object, object.Keys())
	}
}

func (p *printer) list(list *goja.Object) {
	p.write("[")
	for i, length := int64(0), list.Get("length").ToInteger(); i < length && !p.full(); i++ {
		if i > 0 {
			p.write(",")
		}
		p.value(list.Get(strconv.FormatInt(i, 10)))
	}
	p.write("]")
}

func (p *printer) properties(object *goja.Object, keys []string) {
	p.write("{")
	for i := 0; i < len(keys) && !p.full(); i++ {
		if i > 0 {
			p.write(",")
		}
		p.quote(keys[i])
		p.write(":")
		if thrown := p.vm.Try(func() { p.value(object.Get(keys[i])) }); thrown != nil {
			p.write("[Reading it threw an error]")
		}
	}
	p.write("}")
}

func (p *printer) collection(object *goja.Object, tag string) {
	p.write(tag + " {")
	separator := ""
	p.vm.ForOf(object, func(item goja.Value) bool {
		p.write(separator)
		separator = ", "
		if tag != "Set" {
			entry := item.ToObject(p.vm)
			p.value(entry.Get("0"))
			p.write(" => ")
			item = entry.Get("1")
		}
		p.value(item)
		return !p.full()
	})
	p.write("}")
}

func (p *printer) promise(object *goja.Object) {
	promise, ok := object.Export().(*goja.Promise)
	if !ok || promise.State() == goja.PromiseStatePending {
		p.write("Promise {pending: await it}")
		return
	}
	p.write("Promise {")
	if promise.State() == goja.PromiseStateRejected {
		p.write("rejected: ")
	}
	p.value(promise.Result())
	p.write("}")
}

func (p *printer) failure(object *goja.Object) {
	text := strings.TrimSuffix(property(object, "name")+": "+property(object, "message"), ": ")
	if absentPattern.MatchString(text) {
		text += ". " + useTools
	}
	p.write(text)
	keys := slices.DeleteFunc(object.Keys(), func(key string) bool { return key == "name" || key == "message" || key == "stack" })
	for _, hidden := range []string{"cause", "errors"} {
		if object.Get(hidden) != nil && !slices.Contains(keys, hidden) {
			keys = append(keys, hidden)
		}
	}
	if len(keys) > 0 {
		p.write(" ")
		p.properties(object, keys)
	}
}

func property(object *goja.Object, name string) string {
	if value := object.Get(name); value != nil {
		return value.String()
	}
	return ""
}
