package sandbox

import (
	"strings"
	"testing"
)

func TestLongIntegersKeepTheirDigits(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	run := func(code string) Outcome {
		return eval(t, in, home, Cell{
			Code: code, Tools: []string{"list", "send", "sum"}, Exact: []string{"list", "send"},
			Call: func(name, arguments string, deliver func([]byte, string)) {
				if name == "send" {
					deliver([]byte(`"`+strings.ReplaceAll(arguments, `"`, `'`)+`"`), "")
					return
				}
				deliver([]byte(`[1234567890123456789, -9007199254740993, 1000000000000000000, 9007199254740991, 1e30, "1234567890123456789"]`), "")
			},
		})
	}
	for code, want := range map[string]string{
		`await tools.list()`: `[1234567890123456789n,-9007199254740993n,1000000000000000000n,9007199254740991,1e+30,"1234567890123456789"]`,
		`await tools.sum()`:  `[1234567890123456789n,-9007199254740993n,1000000000000000000,9007199254740991,1e+30,"1234567890123456789"]`,
		`const ids = await tools.list(); await tools.send({id: ids[0], more: [{id: ids[1]}, ids[5]]})`: `{'id':1234567890123456789,` +
			`'more':[{'id':-9007199254740993},'1234567890123456789']}`,
		`JSON.stringify({id: (await tools.list())[0]})`:      `{"id":1234567890123456789}`,
		`JSON.stringify({id: 5n, other: 6n}, ["id"], 1)`:     "{\n \"id\": 5\n}",
		`JSON.stringify([1n, 2], (_, v) => v === 2 ? 3 : v)`: `[1,3]`,
	} {
		if got := run(code); got.Output != want {
			t.Errorf("%s gave %+v, want %s", code, got, want)
		}
	}
	expectError(t, run(`await tools.send({filter: {id: 1234567890123456789}})`), false, `"id" is too long`, "write it with an n")
	expectError(t, run(`await tools.send({id: Number((await tools.list())[0])})`), false, "Nothing was sent")
}
