package markdown

import "testing"

func TestAnExportFetchesNothing(t *testing.T) {
	const code = " `<img> ![a](b)`\n\n```\n<img>\n```\n"
	got := defuse("![a](https://a.example/?secret) <img src=x>" + code)
	if want := "&#33;[a](https://a.example/?secret) &lt;img src=x>" + code; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
