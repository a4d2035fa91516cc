package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/werkbank/werkbank/harness/child"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestCallsAreConcurrentAndInOrder(t *testing.T) {
	var answers []func()
	cell := withTools(`(await Promise.all(Array.from({length: 200}, (_, i) => tools.echo({i})))).every((r, i) => r.i === i)`)
	cell.Call = func(_, arguments string, deliver func([]byte, string)) {
		if want := fmt.Sprintf(`{"i":%d}`, len(answers)); arguments != want {
			t.Errorf("got %s, want %s", arguments, want)
		}
		// None is answered until all have been made.
		if answers = append(answers, func() { deliver([]byte(arguments), "") }); len(answers) == 200 {
			for _, answer := range slices.Backward(answers) {
				answer()
			}
		}
	}
	if got := eval(t, interpreter(t, 0, Limits{}), home, cell); got.Output != "true" {
		t.Errorf("%+v", got)
	}
}

func TestSiblingsOfAFailedCallFinish(t *testing.T) {
	got := eval(t, interpreter(t, 0, Limits{}), home, withTools(`await Promise.all([tools.fail(), tools.echo().then(() => tools.echo()).then(() => console.log("finished"))])`))
	expectError(t, got, false, "no such file")
	if got.Output != "finished" {
		t.Errorf("%+v", got)
	}
}

func TestResultsAreReadAsJSON(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	for value, want := range map[string]string{
		`{ "z":[1.5,-2e3,null,true,{}],"__proto__":"\u00e9\ud83d\ude00","a":[]}`: `{"z":[1.5,-2000,null,true,{}],"__proto__":"é😀","a":[]}`,
		"\"\xff\"": "�",
		`{"a":`:    "not JSON",
	} {
		cell := withTools(`tools.echo().catch(e => e.message.match(/not JSON/)[0])`)
		cell.Call = func(_, _ string, deliver func([]byte, string)) { deliver([]byte(value), "") }
		if got := eval(t, in, home, cell); got.Output != want {
			t.Errorf("%s: %+v", value, got)
		}
	}
}

func TestArgumentsAreWhatStringifyGives(t *testing.T) {
	var sent string
	cell := withTools(`const a = {no: undefined, 'k"': "é\n<", n: NaN, d: new Date(0), f() {}, o: {l: [undefined, "s"]}}; tools.echo(a); JSON.stringify(a)`)
	cell.Call = func(_, arguments string, deliver func([]byte, string)) { sent = arguments; deliver(nil, "") }
	if got := eval(t, interpreter(t, 0, Limits{}), home, cell); got.Output != sent || sent == "" {
		t.Errorf("sent %s, want %+v", sent, got)
	}
}

func TestToolsAreThoseOfTheCell(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	eval(t, in, home, withTools(`const {echo} = tools`))
	got := eval(t, in, home, Cell{Code: `console.log(Object.keys(tools)); await echo()`, Tools: []string{"mcp-other.name"}})
	expectError(t, got, false, "tools.echo is no longer available")
	if got.Output != `["mcp-other.name"]` {
		t.Errorf("%+v", got)
	}
}

func TestCancellingLosesTheScope(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	for _, code := range []string{`await tools.echo()`, `tools.echo(); for (;;);`} {
		ctx, cancel := context.WithCancel(t.Context())
		var late func([]byte, string)
		cell := withTools(code)
		cell.Call = func(_, _ string, deliver func([]byte, string)) { late = deliver; cancel() }
		if got, err := in.Eval(ctx, home, cell); !errors.Is(err, context.Canceled) || !got.Lost {
			t.Fatalf("%+v, %v", got, err)
		}
		late(nil, "") // must not block
		if got := eval(t, in, home, withTools(`1`)); !got.Fresh {
			t.Errorf("%+v", got)
		}
	}
}

func TestDrop(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	scopes := []Scope{{"a", "main"}, {"a", "sub"}, {"b", "main"}}
	expectFresh := func(want ...bool) {
		t.Helper()
		for i, scope := range scopes {
			if got := eval(t, in, scope, withTools(`const was = typeof x, x = 1; was == "undefined"`)); got.Fresh != want[i] || got.Output != strconv.FormatBool(want[i]) {
				t.Errorf("%v: %+v", scope, got)
			}
		}
	}
	expectFresh(true, true, true)
	in.Drop(Scope{"a", "sub"})
	expectFresh(false, true, false)
	in.Drop(Scope{Conversation: "a"})
	expectFresh(true, true, false)

	cell := withTools(`await tools.echo()`)
	cell.Call = func(string, string, func([]byte, string)) { in.Drop(home) }
	expectError(t, eval(t, in, home, cell), true, "stopped from outside")
}

func TestCellsOfOneScopeTakeTurns(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	var cells sync.WaitGroup
	for range 10 {
		cells.Go(func() { eval(t, in, home, withTools(`var n; const was = n ?? 0; await tools.echo(); n = was + 1`)) })
	}
	cells.Wait()
	if got := eval(t, in, home, withTools(`n`)); got.Output != "10" {
		t.Errorf("%+v", got)
	}
}

func TestNestedCellsFinishWithRoomForOne(t *testing.T) {
	in := interpreter(t, 64<<20, Limits{Memory: 64 << 20})
	var nested func(thread string) Outcome
	nested = func(thread string) Outcome {
		// The interval keeps each single wait short.
		cell := withTools(`const id = setInterval(() => {}, 5), [a, b] = await Promise.all([tools.echo({}), tools.echo({})]); clearInterval(id); a + b`)
		if len(thread) == 3 {
			cell.Code = `1`
		}
		calls := 0
		cell.Call = func(_, _ string, deliver func([]byte, string)) {
			calls++
			name := thread + strconv.Itoa(calls)
			go func() {
				got := nested(name)
				deliver([]byte(got.Output), got.Error)
			}()
		}
		return eval(t, in, Scope{"c", thread}, cell)
	}
	if got := nested("m"); got != (Outcome{Output: "4", Fresh: true}) {
		t.Errorf("%+v", got)
	}
}

func TestACellQueuesVisibly(t *testing.T) {
	pool := child.NewPool(64 << 20)
	defer pool.Close()
	in := New(pool, Limits{Memory: 64 << 20})
	blocker, err := pool.Start(t.Context(), in.kind, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := eval(t, in, home, Cell{Code: `1`, Queued: blocker.Kill}); got.Output != "1" {
		t.Errorf("%+v", got)
	}
	pool.Close()
	if _, err := in.Eval(t.Context(), home, Cell{}); !errors.Is(err, child.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func BenchmarkEmptyCell(b *testing.B) {
	in := interpreter(b, 0, Limits{})
	eval(b, in, home, Cell{})
	for b.Loop() {
		eval(b, in, home, Cell{})
	}
}

func BenchmarkToolCall(b *testing.B) {
	in := interpreter(b, 0, Limits{Calls: b.N})
	eval(b, in, home, Cell{})
	b.ResetTimer()
	eval(b, in, home, withTools(fmt.Sprintf(`for (let i = 0; i < %d; i++) await tools.echo()`, b.N)))
}

func BenchmarkColdStart(b *testing.B) {
	in := interpreter(b, 512<<20, Limits{}) // no room for a spare
	for b.Loop() {
		eval(b, in, home, Cell{})
		in.Drop(home)
	}
}
