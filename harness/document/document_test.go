package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// One pool serves all tests, so that the PDF engine starts once.
var pool *child.Pool

func TestMain(m *testing.M) {
	pool = child.NewPool(4 << 30)
	code := m.Run()
	pool.Close()
	os.Exit(code)
}

type reading struct {
	markup.Result
	text     string
	members  map[string]string
	progress []string
	err      error
}

func source(name, content string) Source {
	return Source{Path: "/uploads/" + name, Size: int64(len(content)), Content: strings.NewReader(content)}
}

func readWith(t testing.TB, s Source, options Options) reading {
	r := reading{members: map[string]string{}}
	options.Progress = func(words string) { r.progress = append(r.progress, words) }
	options.Member = func(name string, content io.Reader) error {
		data, err := io.ReadAll(content)
		r.members[name] = string(data)
		return err
	}
	var text strings.Builder
	r.Result, r.err = Extract(t.Context(), pool, s, options, &text)
	r.text = text.String()
	return r
}

func read(t testing.TB, name, content string) reading {
	t.Helper()
	r := readWith(t, source(name, content), Options{})
	if r.err != nil {
		t.Fatal(r.err)
	}
	return r
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("%q is missing from:\n%s", words, text)
		}
	}
}

func refused(t *testing.T, err error, code fault.Code, wanted ...string) {
	t.Helper()
	var f *fault.Error
	if !errors.As(err, &f) || f.Code != code {
		t.Fatalf("got %v, want a fault of the code %s", err, code)
	}
	holds(t, f.Message, wanted...)
}

// zipped takes names and contents in turn.
func zipped(pairs ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		entry, _ := w.Create(pairs[i])
		_, _ = io.WriteString(entry, pairs[i+1])
	}
	w.Close()
	return out.String()
}
