package sandbox

import "testing"

// The rewriting must take any text, and refuse nothing with an error that has no words.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"const {a, b: [c = 1, ...d]} = await f(); let e; (a + c)", "class A extends B { #x = 1 }\nfunction* g() { yield 1 }\n{a: 1, b}",
		"if (a) { throw new Error(`x${1}`) } else try { 1 } catch { 2 } finally { 3 }", "for (var i of []) label: switch (i) { case 1: break label }", "}); (function () {", "return /=/ // c",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if program, err := compile("cell", code); (program == nil) == (err == nil) || err != nil && err.Error() == "" {
			t.Fatalf("%q gives %v and %v", code, program, err)
		}
	})
}
