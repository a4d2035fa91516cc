package purge

import "testing"

func TestAnOutputNamesAFileByItsWholePath(t *testing.T) {
	for text, want := range map[string]bool{
		"/work/a b.md": true, "work/a b.md": true, "workspace/work/a b.md": true, "See /work/a b.md.": true,
		"(/work/a b.md)": true, "All is in /work/": true, "It is in /work.": true, "[it](/work/a%20b.md) has 5%": true,
		"/work/a b.md.bak": false, "/old/work/a b.md": false, "/homework/a b.md": false,
		"/work/other.md": false, "a lot of work": false, "/": false,
	} {
		if got := names(textsOf([]any{text}), "/work/a b.md"); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
