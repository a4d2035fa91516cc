package table

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

// A file gives a table whose parts agree, or an error.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"Report\n\nname;sum;day\n\"a;b\";1.234,50;03.04.2025\nc;(7);13.04.2025\n;;\n", "a,b\n007,1e3\n\"x\ny\",-5%\n", "sep=|\na|b\n$1|2025-01-02T03:04:05Z\n",
		"a\tb\r\n1\t2\t3\r\n", `[{"a": 1, "b": {"c": [1]}}, {"a": null}]`, `{"rows": [[1, 2], [3]]}`, `{"a": 1}` + "\n" + `{"b": true}`,
	} {
		f.Add(seed, seed[0] == '[' || seed[0] == '{')
	}
	f.Fuzz(func(t *testing.T, content string, isJSON bool) {
		request := Request{Preview: 1 << 30, Sources: []Source{{Path: map[bool]string{true: "/t.json", false: "/t.csv"}[isJSON]}}}
		var out bytes.Buffer
		rest, err := serve(request, func(int) io.Reader { return strings.NewReader(strings.ToValidUTF8(content, "")) }, &out)
		if err != nil {
			return
		}
		rows, err := decode(out.Bytes(), rest)
		if err != nil || len(rows.Rows) != rows.Total || len(rows.Types) != len(rows.Columns) {
			t.Fatalf("%q gives %+v, %v", content, rows, err)
		}
		seen := map[string]bool{}
		for _, name := range rows.Columns {
			if name == "" || seen[name] {
				t.Fatalf("%q gives the columns %q", content, rows.Columns)
			}
			seen[name] = true
		}
	})
}
