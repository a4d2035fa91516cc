package markdown

import (
	"net/url"
	"strings"
	"testing"
)

func TestALinkReachesAFileOfAnyName(t *testing.T) {
	for written, want := range map[string]string{
		"/uploads/my file.txt":        "/uploads/my file.txt",
		"/uploads/my%20file.txt":      "/uploads/my file.txt",
		"</uploads/my file.txt>":      "/uploads/my file.txt",
		"/uploads/scan (2).pdf":       "/uploads/scan (2).pdf",
		"/uploads/a#1.txt":            "/uploads/a#1.txt",
		"/uploads/#1/why?.txt":        "/uploads/#1/why?.txt",
		"/uploads/100% sure.txt":      "/uploads/100% sure.txt",
		"/uploads/a.pdf#page=3":       "/uploads/a.pdf",
		"/uploads/a.md#section-2.1":   "/uploads/a.md",
		"/outputs/a.md?format=docx":   "/outputs/a.md",
		`/uploads/a.txt "Some title"`: "/uploads/a.txt",
	} {
		got := Render(t.Context(), "See [it]("+written+").", func(path string) string { return "/" + url.QueryEscape(path) })
		if !strings.Contains(got, `href="/`+url.QueryEscape(want)+`"`) || !strings.Contains(got, ">it</a>.") {
			t.Errorf("%s: got %s", written, got)
		}
	}
}
