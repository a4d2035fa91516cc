package viewer

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// versionsOf is a workspace of one file, whose versions have these texts.
type versionsOf struct {
	Files
	path  string
	texts []string
}

func (w versionsOf) file(i int) event.File {
	return event.File{Path: w.path, Hash: fmt.Sprint(i), Size: int64(len(w.texts[i]))}
}

func (w versionsOf) History(workspace.VersionRef) (logfile.History, error) {
	var events []event.Event
	for i := range w.texts {
		events = append(events, event.Event{Seq: uint64(i + 1), Data: &event.FileChanged{File: w.file(i)}})
	}
	return logfile.History{ID: 1, Path: w.path, Present: true, Versions: events}, nil
}

func (w versionsOf) OpenFile(string) (event.File, io.ReadSeekCloser, error) {
	return w.file(len(w.texts) - 1), noContent{}, nil
}

type noContent struct{ io.ReadSeeker }

func (noContent) Close() error { return nil }

func (versionsOf) Read(context.Context, event.File) (*event.FileRead, error) { return nil, nil }

func (w versionsOf) Text(_ context.Context, file event.File, offset, length int) (string, int, error) {
	text := w.texts[file.Hash[0]-'0']
	offset = min(offset, len(text))
	return text[offset:min(offset+length, len(text))], strings.Count(text[:offset], "\n"), nil
}

func (w versionsOf) render(t *testing.T, query string) string {
	t.Helper()
	values, _ := url.ParseQuery(query + "&path=" + w.path)
	component, err := Scope{Files: w}.View(t.Context(), values)
	var out strings.Builder
	if err == nil {
		err = component.Render(t.Context(), &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var nextButton = regexp.MustCompile(`data-focus="next" data-view="([^"]*)">`)

// allParts follows the button Next for as long as it is enabled, and collects what the pattern's group matches.
func (w versionsOf) allParts(t *testing.T, query, pattern string) (found []string) {
	for {
		page := w.render(t, query)
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
			found = append(found, html.UnescapeString(match[1]))
		}
		next := nextButton.FindStringSubmatch(page)
		if next == nil {
			return found
		}
		query = html.UnescapeString(next[1])
	}
}

func TestPartsAddUpToTheText(t *testing.T) {
	texts := rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			piece := rapid.SampledFrom([]string{"a", "売", "<i>\n", "😀 a longer line\n"}).Draw(t, "piece")
			text.WriteString(strings.Repeat(piece, rapid.SampledFrom([]int{1, slack, partSize - 1, partSize, partSize + slack}).Draw(t, "bytes")/len(piece)+1))
		}
		return text.String()
	})
	for seed := range 25 {
		text := texts.Example(seed)
		parts := versionsOf{path: "/a.txt", texts: []string{text}}.allParts(t, "", `class="source code" dir="auto">([^<]*)</div>`)
		if strings.Join(parts, "") != text {
			t.Fatalf("seed %d: %d parts do not add up to the %d bytes", seed, len(parts), len(text))
		}
		for _, part := range parts {
			if len(part) > partSize+slack+4 || strings.ToValidUTF8(part, "") != part {
				t.Fatalf("seed %d: a part of %d bytes is too long or splits a character", seed, len(part))
			}
		}
	}
}

func numbered(word string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "%s %d\n", word, i+1)
	}
	return out.String()
}

func TestALineIsFoundInAnyPart(t *testing.T) {
	w := versionsOf{path: "/a.txt", texts: []string{numbered("line", 20000)}}
	firstOfSecond := strings.Count(w.texts[0][:boundary(w.texts[0], partSize)], "\n") + 1
	for _, n := range []int{1, firstOfSecond - 1, firstOfSecond, 20000} {
		if !strings.Contains(w.render(t, fmt.Sprint("line=", n)), fmt.Sprintf("<mark id=\"passage\">line %d\n</mark>", n)) {
			t.Errorf("line %d is not marked", n)
		}
	}
}

func TestALongDiffIsPagedOrSaysWhatIsLeftOut(t *testing.T) {
	w := versionsOf{path: "/a.txt", texts: []string{"", numbered("new", 1500)}}
	if got := w.allParts(t, "tab=versions&change=2", `<ins>([^<]*)</ins>`); strings.Join(got, "\n")+"\n" != w.texts[1] {
		t.Errorf("the parts have %d lines", len(got))
	}
	var out strings.Builder
	if err := Diff("", w.texts[1]).Render(t.Context(), &out); err != nil || !strings.Contains(out.String(), "900 more lines are not shown.") {
		t.Errorf("got %v and %s", err, out.String()[out.Len()-100:])
	}
}

func TestWhatIsTooLargeNamesTheLimit(t *testing.T) {
	huge := strings.Repeat("word\n", 2<<20)
	for path, c := range map[string]struct{ query, want string }{
		"/a.md":           {"", "Markdown over 250 kB is shown as plain text."},
		"/outputs/a.html": {"", "HTML over 8.0 MB is not shown as a page."},
		"/a.txt":          {"tab=versions&change=2", "Texts over 2.0 MB are not compared."},
	} {
		if page := (versionsOf{path: path, texts: []string{"a", huge}}).render(t, c.query); !strings.Contains(page, c.want) || len(page) > 2*partSize {
			t.Errorf("%s gives %d bytes, without %q", path, len(page), c.want)
		}
	}
}
