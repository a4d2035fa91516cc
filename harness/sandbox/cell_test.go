package sandbox

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/child"
)

var home = Scope{"conversation", "main"}

func interpreter(t testing.TB, budget int64, limits Limits) *Interpreter {
	pool := child.NewPool(budget)
	t.Cleanup(pool.Close)
	return New(pool, limits)
}

// withTools offers echo, which returns its arguments, and fail.
func withTools(code string) Cell {
	return Cell{Code: code, Tools: []string{"echo", "fail"}, Call: func(name, arguments string, deliver func([]byte, string)) {
		if name == "fail" {
			deliver(nil, "no such file")
		} else {
			go deliver([]byte(arguments), "")
		}
	}}
}

func eval(t testing.TB, in *Interpreter, scope Scope, cell Cell) Outcome {
	t.Helper()
	outcome, err := in.Eval(t.Context(), scope, cell)
	if err != nil {
		t.Errorf("%s: %v", cell.Code, err)
	}
	return outcome
}

// expectOutputs runs pairs of code and output, in order and in one scope.
func expectOutputs(t *testing.T, pairs [][2]string) {
	t.Helper()
	in := interpreter(t, 0, Limits{})
	for i, pair := range pairs {
		if got, want := eval(t, in, home, withTools(pair[0])), (Outcome{Output: pair[1], Fresh: i == 0}); got != want {
			t.Errorf("%s\n got %#v\nwant %q", pair[0], got, pair[1])
		}
	}
}

func expectError(t *testing.T, got Outcome, lost bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.Error, part) || got.Lost != lost {
			t.Errorf("got %q, lost %v; want %q, lost %v", got.Error, got.Lost, part, lost)
		}
	}
}

func TestDeclarationsPersistAndCanBeRepeated(t *testing.T) {
	expectOutputs(t, [][2]string{
		{`const a = 1, {b, c: [d = 4, ...e], ...f} = {b: 2, c: [, 5], g: 6}; let h`, ``},
		{`[a, b, d, e, f, h]`, `[1,2,4,[5],{"g":6},undefined]`},
		{`let a = await Promise.resolve(7); class b { static n = 8 }; [a, b.n, b.name]`, `[7,8,"b"]`},
		{`const first = twice(2); function twice(n) { return 2 * one(n) } function one(n) { return n }`, ``},
		{`function one() { return 50 } [first, twice(2), twice.name, String(one)]`, `[4,100,"twice","function one() { return 50 }"]`},
		{`class twice extends b {}; for (var i = 0; i < 3; i++) { var [deep] = [i] } let a`, ``},
		{`var i; [i, deep, a, twice.n]`, `[3,2,undefined,8]`},
		{`for (let j = 0; j < 1; j++) { const inner = 1 } [typeof j, typeof inner]`, `["undefined","undefined"]`},
		{`"use strict"; const strict = 1; async function later() { return strict }`, ``},
		{`later()`, `1`},
		{`const process = x => x + 1, tools = 3, Map = 4; process(1)`, `2`},
		{`tools.echo({still: "here"})`, `{"still":"here"}`},
	})
}

func TestTheLastExpressionIsTheValue(t *testing.T) {
	expectOutputs(t, [][2]string{
		{``, ``},
		{`// nothing`, ``},
		{`(1 + 2) * 3;; // nine`, `9`},
		{`const x = 1; ({x})`, `{"x":1}`},
		{`{a: 1}`, `{"a":1}`},
		{`{}`, `{}`},
		{"const y = 'é'\n{x, y}", `{"x":1,"y":"é"}`},
		{"const z = 3\n{\n  list: [\n    {a: 1},\n    {a: 2}\n  ],\n  \"z\": z\n};", `{"list":[{"a":1},{"a":2}],"z":3}`},
		{`{ if (x) { x + 1 } }`, `2`},
		{`if (x) return "early"; "late"`, `early`},
		{`try { await tools.fail() } catch (e) { e.message }`, `no such file`},
		{`(async () => { await null; return "awaited" })()`, `awaited`},
		{`console.log("first"); "second"`, "first\nsecond"},
		{`let seen = []; for await (const v of [tools.echo(), 2]) seen.push(v); seen`, `[{},2]`},
	})
}

func TestValuesAreShownInFull(t *testing.T) {
	long, _ := json.Marshal(make([]int, 5000))
	expectOutputs(t, [][2]string{
		{`Array(5000).fill(0)`, string(long)},
		{`[null, NaN, 1e21, "<a\n>", 10n ** 20n, Symbol("s"), /a/g, , function f() {}]`, `[null,NaN,1e+21,"<a\n>",100000000000000000000n,Symbol(s),/a/g,undefined,[Function f]]`},
		{`const shared = {}, ring = {a: shared, b: shared}; ring.self = ring; ring`, `{"a":{},"b":{},"self":[Circular]}`},
		{`new Map([["k", new Set([1, {a: 2}])]])`, `Map {"k" => Set {1, {"a":2}}}`},
		{`[new Date(0), new Date(NaN), new Uint8Array(2), Object.create(null), new Number(1)]`, `["1970-01-01T00:00:00.000Z",Invalid Date,Uint8Array [0,0],{},1]`},
		{`Object.assign(new TypeError("bad", {cause: new Error("why")}), {code: 7})`, `TypeError: bad {"code":7,"cause":Error: why}`},
		{`[Promise.resolve(1), tools.echo()]`, `[Promise {1},Promise {{}}]`},
		{`({get bad() { throw 1 }, ok: 1})`, `{"bad":[Reading it threw an error],"ok":1}`},
		{`console.error("%s has %d, 5%%", "x", "3", {a: 1}); console.table([{a: 1}]); console.assert(false, "no"); console.count()`, "x has 3, 5% {\"a\":1}\n[{\"a\":1}]\nAssertion failed: no\ndefault: 1"},
	})
}

func TestErrorsNameTheirLineAndKeepTheScope(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	eval(t, in, home, withTools("const kept = 1\nfunction old() {\n  return null.x\n}"))
	for code, parts := range map[string][]string{
		"await null\n\n  missing + 1":                      {"ReferenceError: missing is not defined\n  at line 3: missing + 1"},
		"1\nold()":                                         {"TypeError", "at line 3 of an earlier cell: return null.x\n  at line 2: old()"},
		"1\nawait tools.fail({})\n2":                       {"no such file\n  at line 2: await tools.fail({})"},
		"1\nconst = 2\n3":                                  {"SyntaxError", "at line 2: const = 2"},
		"1\nbreak\n2":                                      {"SyntaxError", "at line 2: break"},
		"1\nasync function* g() {}":                        {"not supported", "at line 2"},
		"if (kept) {\n  f(":                                {"Unexpected end of input", "at line 2: f("},
		"})(); (function(){":                               {"SyntaxError"},
		"1\nthrow {code: 7}":                               {`Uncaught {"code":7}`, "at line 2: throw"},
		"await new Promise(() => {})":                      {"can never settle"},
		"tools.fail(); 1":                                  {"Unhandled rejection: no such file", "at line 1"},
		"for (let i = 0; i < 5; i++) Promise.reject(i)":    {"Uncaught 0", "2 more"},
		"setTimeout(() => { throw new Error('late') }); 1": {"rejection: late"},
		"function f() { f() }\nf()":                        {"stack limit of 10000", "at line 1"},
		"await null; (function f() { f() })()":             {"stack limit"},
		"await tools.echo('text')":                         {"one object of named arguments"},
		"const o = {}; o.o = o; await tools.echo(o)":       {"circular"},
		"tools.echo().split()":                             {"`await` missing"},
		"for (const x of tools.echo());":                   {"`await` missing"},
		"await tools.other()":                              {"TypeError", "other"},
		"await fetch('x')":                                 {"fetch is not defined", "use the functions in `tools`"},
		"const fs = require('fs')":                         {"use the functions in `tools`"},
		"process.env":                                      {"use the functions in `tools`"},
		"import fs from 'fs'":                              {"use the functions in `tools`"},
		"await import('fs')":                               {"use the functions in `tools`"},
		"({toJSON() { throw new Error('shy') }})":          {"shy"},
	} {
		expectError(t, eval(t, in, home, withTools(code)), false, parts...)
		if got := eval(t, in, home, withTools("await tools.echo(); kept")); got != (Outcome{Output: "1"}) {
			t.Errorf("after %q: %+v", code, got)
		}
	}
}
