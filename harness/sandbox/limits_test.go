package sandbox

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestRunawayCellsEndAtTheirLimit(t *testing.T) {
	short, small := Limits{CPU: 100 * time.Millisecond}, Limits{Memory: 64 << 20}
	for _, test := range []struct {
		code, message string
		limits        Limits
		lost          bool
	}{
		{`for (;;) try { for (;;); } catch {}`, "CPU limit of 100ms", short, false},
		{`for (;;) await null`, "CPU limit of 100ms", short, false},
		{`for (;;) await tools.echo()`, "CPU limit of 100ms", Limits{CPU: short.CPU, Calls: 1e9}, false},
		{`setTimeout(() => { for (;;); })`, "CPU limit of 100ms", short, false},
		{`({toJSON() { for (;;); }})`, "CPU limit of 100ms", short, false},
		{`/^(?=a)(a+)+$/.test("a".repeat(60) + "b")`, "CPU limit of 100ms", short, true},
		{`await new Promise(() => setInterval(() => {}, 50))`, "limit of 200ms of waiting for timers", short, false},
		{`await new Promise(r => setTimeout(r, 1e9))`, "limit of 1m0s of waiting for timers", Limits{}, false},
		{`for (;;) try { await tools.echo() } catch {}`, "limit of 5 tool calls", Limits{Calls: 5}, false},
		{`const all = []; for (;;) all.push("x".repeat(1e6))`, "memory limit of 64 MB", small, true},
		{`"x".repeat(1e9)`, "memory limit of 64 MB", small, true},
		{`const huge = new ArrayBuffer(2e9); for (;;);`, "memory limit of 64 MB", small, true},
		{`JSON.parse("[".repeat(1e6))`, "stack limit", small, true},
	} {
		t.Run(test.code, func(t *testing.T) {
			in := interpreter(t, 0, test.limits)
			other := Scope{"other", "main"}
			eval(t, in, other, withTools(`const kept = 1`))
			got := eval(t, in, home, withTools(`const kept = 1; console.log("before"); `+test.code))
			expectError(t, got, test.lost, test.message)
			if got.Output != "before" {
				t.Errorf("the output is %q", got.Output)
			}
			want := Outcome{Output: "number"}
			if got := eval(t, in, other, withTools(`typeof kept`)); got != want {
				t.Errorf("in another conversation: %+v", got)
			}
			if test.lost {
				want = Outcome{Output: "undefined", Fresh: true}
			}
			if got := eval(t, in, home, withTools(`await tools.echo(); typeof kept`)); got != want {
				t.Errorf("afterwards: %+v", got)
			}
		})
	}
}

func TestWaitingIsNotComputing(t *testing.T) {
	in := interpreter(t, 0, Limits{CPU: 100 * time.Millisecond})
	cell := withTools(`await tools.echo(); "done"`)
	cell.Call = func(_, _ string, deliver func([]byte, string)) {
		time.AfterFunc(300*time.Millisecond, func() { deliver(nil, "") })
	}
	if got := eval(t, in, home, cell); got.Output != "done" || got.Error != "" {
		t.Errorf("%+v", got)
	}
}

func TestTimersLeftBehindAreCancelled(t *testing.T) {
	in := interpreter(t, 0, Limits{CPU: 300 * time.Millisecond})
	got := eval(t, in, home, withTools(`let n = 0; setInterval(() => n++, 10); "value"`))
	if !strings.HasPrefix(got.Output, "value\n[Timers that were still set have been cancelled") || got.Error != "" {
		t.Errorf("%+v", got)
	}
	if got := eval(t, in, home, withTools(`const was = n; await new Promise(r => setTimeout(r, 30)); n > 0 && n == was`)); got.Output != "true" {
		t.Errorf("%+v", got)
	}
}

func TestExactlyTheAllowedCallsAreMade(t *testing.T) {
	made := 0
	cell := withTools(`for (;;) tools.echo()`)
	cell.Call = func(string, string, func([]byte, string)) { made++ }
	expectError(t, eval(t, interpreter(t, 0, Limits{}), home, cell), false, "limit of 10000 tool calls")
	if made != 10_000 {
		t.Errorf("%d calls", made)
	}
}

func TestOutstandingArgumentsAreBounded(t *testing.T) {
	cell := withTools(`const text = "x".repeat(1 << 20); for (;;) tools.echo({text})`)
	cell.Call = func(string, string, func([]byte, string)) {}
	expectError(t, eval(t, interpreter(t, 0, Limits{Memory: 32 << 20}), home, cell), false, "outstanding calls hit the memory limit of 32 MB")
}

func TestOutputIsCut(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	for _, code := range []string{`for (let i = 0; i < 20; i++) console.log("x".repeat((1 << 20) - 1))`, `Array(1e4).fill("é".repeat(1e5))`} {
		got := eval(t, in, home, withTools(code))
		kept, note, _ := strings.Cut(got.Output, "\n[The output was cut at the limit of 8 MB.")
		if len(kept) > 8<<20 || len(kept) < 8<<20-4 || note == "" || len(note) > 100 || got.Error != "" {
			t.Errorf("%s: %d bytes, then %.100q; %s", code, len(kept), note, got.Error)
		}
	}
}

func roundTrip(t testing.TB, in *Interpreter, size int) (returned bool, outcome Outcome) {
	const line = "a line, \"quoted\", with ü\n"
	value, _ := json.Marshal(strings.Repeat(line, size/len(line)))
	cell := withTools(`const text = await tools.echo(); text.includes("ü") && await tools.fail({text})`)
	cell.Call = func(name, arguments string, deliver func([]byte, string)) {
		if name == "echo" {
			deliver(value, "")
			return
		}
		returned = arguments == `{"text":`+string(value)+`}`
		deliver(nil, "")
	}
	outcome = eval(t, in, home, cell)
	return returned, outcome
}

func TestLargeTextPassesBothWays(t *testing.T) {
	if returned, got := roundTrip(t, interpreter(t, 0, Limits{}), 60<<20); !returned || got.Error != "" {
		t.Errorf("returned %v: %+v", returned, got)
	}
	_, got := roundTrip(t, interpreter(t, 0, Limits{Memory: 32 << 20}), 9<<20)
	expectError(t, got, false, "larger than the limit of 8 MB")
}
