package sandbox

import (
	"embed"
	"time"

	"github.com/dop251/goja"
)

//go:embed js/*.js
var scripts embed.FS

// lazyGlobals maps scripts to the globals they make. A script is compiled when
// one of its globals is first read, so that a child starts without them.
var lazyGlobals = map[string][]string{
	"clone":    {"structuredClone"},
	"encoding": {"TextEncoder", "TextDecoder", "atob", "btoa"},
	"intl":     {"Intl"},
	"url":      {"URL", "URLSearchParams"},
}

func (s *scope) installGlobals() {
	s.installConsole()
	s.installTimers()
	s.installPowers()
	s.define(throwHook, s.vm.ToValue(s.noteThrow))
	s.host = s.newHost()
	for script, names := range lazyGlobals {
		for _, name := range names {
			get := func(goja.FunctionCall) goja.Value { return s.load(script).Get(name) }
			set := func(value goja.Value) { s.define(name, value) }
			s.check(s.vm.GlobalObject().DefineAccessorProperty(name, s.vm.ToValue(get), s.vm.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
	}
	s.load("prelude")
	s.stringify, _ = goja.AssertFunction(s.vm.Get("JSON").ToObject(s.vm).Get("stringify"))
}

// define adds a global that is not enumerable, like the built-in ones.
func (s *scope) define(name string, value goja.Value) {
	s.check(s.vm.GlobalObject().DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// load gives a script's exports. A script is one function, which takes the host.
func (s *scope) load(name string) *goja.Object {
	if exports, ok := s.loaded[name]; ok {
		return exports
	}
	source, err := scripts.ReadFile("js/" + name + ".js")
	s.check(err)
	function, _ := goja.AssertFunction(s.must(s.vm.RunScript(name+".js", string(source))))
	s.loaded[name] = s.must(function(goja.Undefined(), s.host)).ToObject(s.vm)
	return s.loaded[name]
}

// newHost makes what js/host.d.ts declares. Cells cannot reach it.
func (s *scope) newHost() *goja.Object {
	began := time.Now()
	host := s.vm.NewObject()
	for name, function := range map[string]any{
		"load":     s.load,
		"elapsed":  func() float64 { return time.Since(began).Seconds() * 1000 },
		"encode":   func(text string) goja.ArrayBuffer { return s.vm.NewArrayBuffer([]byte(text)) },
		"encoding": encodingName,
		"decoder":  s.newDecoder,
		"toBase64": s.toBase64,
		"ofBase64": s.ofBase64,
		"locale":   s.localeData,
		"collator": s.newCollator,
		"zone":     s.newZone,
		"url":      s.parseURL,
		"date":     parseDate,
		"recase":   s.recase,
	} {
		s.check(host.Set(name, function))
	}
	return host
}
