package index

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shelf is a log with its index.
type shelf struct {
	*Files
	t    testing.TB
	log  *logfile.File
	path string
	seq  uint64
}

func newShelf(t testing.TB) *shelf {
	folder := t.TempDir()
	logPath := filepath.Join(folder, "log.db")
	_, err := logfile.Create(logPath, event.Event{Seq: 1, Time: time.Now(), Data: &event.ConversationCreated{Owner: "owner"}})
	must(t, err)
	s := &shelf{t: t, path: filepath.Join(folder, "an index#%20ü", "files.db"), seq: 1}
	s.log, err = logfile.Open(logPath, logfile.Options{Spool: folder, MaxBytes: 1 << 40, MaxFiles: 1 << 20})
	must(t, err)
	s.Files = Open(s.path, s.log)
	t.Cleanup(func() { must(t, s.Close()); must(t, s.log.Close()) })
	return s
}

// filled returns a shelf that has indexed some paths, each followed by its text.
func filled(t testing.TB, pathsAndTexts ...string) *shelf {
	s := newShelf(t)
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		s.put(pair[0], pair[1])
	}
	s.work()
	return s
}

func (s *shelf) reopen() {
	must(s.t, s.Close())
	s.Files = Open(s.path, s.log)
}

func (s *shelf) append(data event.Data) {
	must(s.t, s.log.Append(s.seq, event.Event{Seq: s.seq + 1, Time: time.Now(), Data: data}))
	s.seq++
}

func (s *shelf) commit(data event.Data) {
	s.append(data)
	must(s.t, s.log.Sync())
}

func (s *shelf) stage(path, content string) event.File {
	file, err := workspace.Stage(s.log, path, strings.NewReader(content))
	must(s.t, err)
	return file
}

func (s *shelf) put(path, content string) event.File {
	file := s.stage(path, content)
	s.commit(&event.FileChanged{File: file})
	return file
}

func (s *shelf) remove(path string) {
	s.commit(&event.FileChanged{File: event.File{Path: path}, Deleted: true})
}

// readingOf stages the text of a document that has these pages.
func (s *shelf) readingOf(file event.File, pages ...string) *event.FileRead {
	var whole strings.Builder
	w := markup.NewWriter(&whole)
	for i, page := range pages {
		w.Section("page " + strconv.Itoa(i+1))
		w.Line(page)
	}
	result, err := w.Close()
	must(s.t, err)
	text := s.stage(file.Path, whole.String())
	return &event.FileRead{Path: file.Path, Hash: file.Hash, Text: text.Hash, Size: text.Size, Sections: result.Sections}
}

func (s *shelf) work() {
	s.t.Helper()
	must(s.t, s.Work(s.t.Context()))
}

func (s *shelf) status() Status {
	s.t.Helper()
	status, err := s.Status()
	must(s.t, err)
	return status
}

// search also checks what holds of every hit.
func (s *shelf) search(words, path string) workspace.Found {
	s.t.Helper()
	found, err := Search(s.t.Context(), workspace.Query{Words: words, Path: path, Limit: maxHits}, s.Files)
	must(s.t, err)
	for _, hit := range found.Hits {
		around, err := cite.Around(s.t.Context(), s.log, hit.Passage)
		must(s.t, err)
		if hit.Text == "" || around.Passage != string(workspace.UnixLines([]byte(hit.Text))) {
			s.t.Fatalf("the hit %q opens as %q", hit.Text, around.Passage)
		}
		if line := 1 + strings.Count(around.Before, "\n"); !around.Earlier && line != hit.Line {
			s.t.Fatalf("the hit %q is on line %d, not %d", hit.Text, line, hit.Line)
		}
		marked(hit) // it panics if a mark lies outside
	}
	return found
}

func (s *shelf) first(words string) workspace.Hit {
	s.t.Helper()
	hits := s.search(words, "/").Hits
	if len(hits) == 0 {
		s.t.Fatalf("%q finds nothing", words)
	}
	return hits[0]
}

func marked(hit workspace.Hit) (words []string) {
	for _, mark := range hit.Marks {
		words = append(words, hit.Text[mark[0]:mark[1]])
	}
	return words
}

// bytesBeside are those of an index and of all files in its folder, in lower case.
func bytesBeside(t testing.TB, path string) (all []byte) {
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	for _, entry := range entries {
		raw, err := os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
		must(t, err)
		all = append(all, raw...)
	}
	return lowered(all)
}

func lowered(raw []byte) []byte {
	for i := range raw {
		raw[i] |= 0x20
	}
	return raw
}
