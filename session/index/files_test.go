package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

func TestStatesSayWhatCannotBeFound(t *testing.T) {
	s := newShelf(t)
	s.put("/worklog/1.md", "Left out.")
	s.put("/a/plain.txt", "Fine.")
	s.put("/a/empty.txt", "")
	s.put("/a/latin.txt", "Geb\xfchr")
	s.put("/a/program", "\x00\x01\x02")
	s.put("/a/waiting.pdf", "%PDF-waiting")
	broken := s.put("/b/broken.pdf", "%PDF-broken")
	s.commit(&event.FileRead{Path: broken.Path, Hash: broken.Hash, Error: "It is cut off."})
	scan := s.readingOf(s.put("/b/scan.pdf", "%PDF-scan"), "A cover.", "")
	scan.Scans, scan.Pending = []int{2}, []int{2}
	s.commit(scan)
	if got := s.status(); got != (Status{7, 5, 2}) {
		t.Errorf("before any work: %+v", got)
	}
	s.work()
	if found := s.search("cover", "/b"); len(found.Hits) != 1 || found.Pending != 1 || found.Unread != 1 {
		t.Errorf("while a page is pending: %+v", found)
	}
	done := *scan
	done.Pending = nil
	s.commit(&done)
	list := func(folder, after string, only Filter, limit int) (all []string) {
		states, err := s.States(folder, after, only, limit)
		must(t, err)
		for _, state := range states {
			all = append(all, fmt.Sprintf("%s %t %s %v %.14s", state.Path, state.Pending, state.Cause, state.Scans, state.Error))
		}
		return all
	}
	want := []string{
		"/a/latin.txt false encoding [] /a/latin.txt i", "/a/program false binary [] ", "/a/waiting.pdf true  [] ",
		"/b/broken.pdf false failed [] It is cut off.", "/b/scan.pdf false scanned [2] ",
	}
	got := [][]string{
		list("/", "", Pending|Unread, 9), list("/", "", Pending, 9), list("/a", "/a/latin.txt", Unread, 9), list("/b", "", Any, 1),
	}
	if !reflect.DeepEqual(got, [][]string{want, want[2:3], want[1:2], want[3:4]}) {
		t.Errorf("got %q", got)
	}
}

func TestAnUncommittedReplacementHidesTheOldVersion(t *testing.T) {
	s := filled(t, "/a.txt", "The old rate.")
	s.append(&event.FileChanged{File: s.stage("/a.txt", "The new one.")})
	if hits := s.search("rate", "/").Hits; len(hits) > 0 {
		t.Errorf("got %+v", hits)
	}
}

func TestAnIndexOfNoUseIsRebuilt(t *testing.T) {
	overwrite := func(s *shelf, change func([]byte) []byte) {
		s.reopen()
		raw, err := os.ReadFile(s.path)
		must(t, err)
		must(t, os.WriteFile(s.path, change(raw), 0o600))
	}
	for name, harm := range map[string]func(*shelf){
		"removed while open": func(s *shelf) { must(t, os.RemoveAll(filepath.Dir(s.path))) },
		"no database":        func(s *shelf) { overwrite(s, func([]byte) []byte { return bytes.Repeat([]byte("junk"), 5000) }) },
		"cut off":            func(s *shelf) { overwrite(s, func(raw []byte) []byte { return raw[:len(raw)/2] }) },
		"empty":              func(s *shelf) { overwrite(s, func([]byte) []byte { return nil }) },
		"one digit": func(s *shelf) {
			overwrite(s, func(raw []byte) []byte { return bytes.ReplaceAll(raw, []byte("Rule 140"), []byte("Rule 740")) })
			if Verify(s.path) == nil {
				t.Error("Verify has missed a changed digit")
			}
		},
		"another format": func(s *shelf) {
			must(t, s.db.write(t.Context(), func(c *conn) error { c.exec("UPDATE format SET name = 'files 0'"); return nil }))
			s.reopen()
		},
		"another log's": func(s *shelf) {
			other := filled(t, "/a.txt", "A hotel costs 90 euros.")
			other.reopen()
			overwrite(s, func([]byte) []byte { raw, _ := os.ReadFile(other.path); return raw })
		},
	} {
		s := filled(t, "/a.txt", "# Rule 140\nA hotel is paid for.")
		harm(s)
		if found := s.search("hotel", "/"); len(found.Hits) > 0 || found.Pending != 1 {
			t.Errorf("%s: got %+v", name, found)
		}
		s.work()
		if hit := s.first("hotel"); hit.Section != "Rule 140" || Verify(s.path) != nil {
			t.Errorf("%s: got %+v, %v", name, hit, Verify(s.path))
		}
	}
}

// watchedLog calls a function before each read of a content.
type watchedLog struct {
	Log
	reading func(offset int64)
}

type watchedContent struct {
	io.ReadSeeker
	log watchedLog
}

func (l watchedLog) Open(hash string) (io.ReadSeeker, error) {
	content, err := l.Log.Open(hash)
	return watchedContent{content, l}, err
}

func (c watchedContent) Read(p []byte) (int, error) {
	offset, _ := c.Seek(0, io.SeekCurrent)
	c.log.reading(offset)
	return c.ReadSeeker.Read(p)
}

func TestALargeFileHoldsNothingUpAndIsResumed(t *testing.T) {
	s := newShelf(t)
	row := "a row of a table" + strings.Repeat(" ", 200) + "\n"
	s.put("/large.csv", "first\n"+strings.Repeat(row, 2*largeText/len(row))+"last\n")
	ctx, cancel := context.WithCancel(t.Context())
	upload := sync.OnceFunc(func() { s.put("/small.txt", "A newcomer.") })
	s.Files = Open(s.path, watchedLog{s.log, func(offset int64) {
		if upload(); offset > largeText {
			cancel()
		}
	}})
	if err := s.Work(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	s.reopen()
	if found := s.search("first newcomer last", "/"); len(found.Hits) != 2 || found.Pending != 1 {
		t.Errorf("midway: %+v", found)
	}
	s.work()
	if found := s.search("first newcomer last", "/"); len(found.Hits) != 3 || found.Pending != 0 {
		t.Errorf("at the end: %+v", found)
	}
	must(t, Verify(s.path))
}

func TestScrubLeavesNoWord(t *testing.T) {
	// The secret words are so many, and begin so alike, that some are the keys of pages.
	for _, blocks := range []int{leastInPlace - 5, 3 * leastInPlace} {
		var secret, kept strings.Builder
		for i := 0; secret.Len() < blocks*maxBlock; i++ {
			fmt.Fprintf(&secret, "w%04dqz ", i)
			fmt.Fprintf(&kept, "w%04dqa%s", i, strings.Repeat(" ", 1+i%2))
		}
		s := filled(t, "/kept.txt", kept.String(), "/Xylophon.txt", "# Quagga\n"+secret.String(), "/b.txt", "Replaced zebu.")
		var stored [][]byte
		for _, b := range allBlocks(t, "# Quagga\n"+secret.String(), false) {
			stored = append(stored, lowered(pack(b.text)[100:130]))
		}
		traces := func() (found []string) {
			raw := bytesBeside(t, s.path)
			if slices.ContainsFunc(stored, func(text []byte) bool { return bytes.Contains(raw, text) }) {
				found = append(found, "a block")
			}
			for _, word := range []string{"xylophon", "quagga", "zebu", "0qz", "1qz", "2qz", "3qz", "4qz", "5qz", "6qz", "7qz", "8qz", "9qz"} {
				if bytes.Contains(raw, []byte(word)) {
					found = append(found, word)
				}
			}
			return found
		}
		if got := traces(); len(got) < 8 {
			t.Fatalf("the test sees only %v", got)
		}
		s.remove("/Xylophon.txt")
		s.put("/b.txt", "Another.")
		must(t, s.Scrub())
		if got := traces(); len(got) > 0 {
			t.Errorf("%d blocks: %v is left", blocks, got)
		}
		must(t, Verify(s.path))
		must(t, s.db.read(t.Context(), func(c *conn) error {
			for word := range strings.FieldsSeq(kept.String()) {
				if c.number("SELECT count(*) FROM words(?)", word) != 1 {
					t.Fatalf("%s is lost", word)
				}
			}
			return nil
		}))
	}
}

// modelFile is what a path should be found by.
type modelFile struct {
	file    event.File
	text    string
	indexed bool
}

func TestIndexAgreesWithAModel(t *testing.T) {
	words := strings.Fields("apple bridge castle donkey engine forest")
	for seed := range uint64(6) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newShelf(t)
		files, readings := map[string]*modelFile{}, map[string]string{}
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		newText := func() string {
			return pick(words) + strings.Repeat("\n\n"+filler, 30*random.IntN(2)) + "\n\n" + pick(words)
		}
		for step := range 80 {
			path := pick([]string{"/x/1.txt", "/x/2.pdf", "/y/3.txt", "/y/4.pdf", "/x.pdf"})
			old := files[path]
			switch action := random.IntN(10); {
			case action < 3:
				now := &modelFile{text: newText()}
				if strings.HasSuffix(path, ".pdf") {
					now.file = s.put(path, "%PDF-"+pick(words[:2]))
					now.text = readings[now.file.Hash]
				} else {
					now.file = s.put(path, now.text)
				}
				now.indexed = old != nil && old.indexed && old.text == now.text
				files[path] = now
			case action < 5 && old != nil && old.file.Binary:
				text := newText()
				readings[old.file.Hash] = text
				s.commit(s.readingOf(old.file, text))
				for _, f := range files {
					if f.file.Hash == old.file.Hash && f.text != text {
						f.text, f.indexed = text, false
					}
				}
			case action == 5 && old != nil:
				s.remove(path)
				delete(files, path)
			case action == 6:
				s.reopen()
			case action == 7:
				must(t, s.Scrub())
			default:
				s.work()
				for _, f := range files {
					f.indexed = f.text != ""
				}
			}
			word, folder := pick(words), pick([]string{"/", "/x"})
			want, got, pending := map[string]bool{}, map[string]bool{}, 0
			for path, f := range files {
				switch {
				case folder != "/" && !strings.HasPrefix(path, "/x/"):
				case !f.indexed:
					pending++
				case strings.Contains(f.text, word):
					want[path] = true
				}
			}
			found := s.search(word, folder)
			for _, hit := range found.Hits {
				for _, path := range append(hit.Similar, hit.Path) {
					got[path] = true
				}
			}
			if !maps.Equal(got, want) || found.Pending != pending || s.status().Files != len(files) {
				t.Fatalf("seed %d, step %d: %s is in %v with %d pending, want %v with %d",
					seed, step, word, slices.Sorted(maps.Keys(got)), found.Pending, slices.Sorted(maps.Keys(want)), pending)
			}
		}
		must(t, Verify(s.path))
	}
}

func TestManyUseAnIndexAtOnce(t *testing.T) {
	s := filled(t, "/0.txt", filler)
	ctx, stop := context.WithCancel(t.Context())
	var users sync.WaitGroup
	for _, use := range []func() error{
		func() error { return s.Work(ctx) }, func() error { return s.Work(ctx) }, s.Scrub,
		func() error { _, err := s.Status(); return err },
		func() error { _, err := Search(ctx, workspace.Query{Words: "parties"}, s.Files, s.Files); return err },
	} {
		users.Go(func() {
			for ctx.Err() == nil {
				if err := use(); err != nil && !errors.Is(err, context.Canceled) {
					t.Error(err)
					return
				}
			}
		})
	}
	for i := range 40 {
		s.put(fmt.Sprintf("/%d.txt", i%8), fmt.Sprint(filler, i))
		s.work()
	}
	stop()
	users.Wait()
	if found := s.search("parties", "/"); len(found.Hits) != 8 || found.Pending != 0 {
		t.Errorf("got %+v", found)
	}
}

func TestAScrubIsNotRepeatedForTheSamePurge(t *testing.T) {
	s := filled(t, "/a.txt", "Quagga.", "/b.txt", "Zebu.")
	s.remove("/a.txt")
	purge := s.seq
	must(t, s.ScrubAfter(purge))
	s.remove("/b.txt")
	s.reopen()
	must(t, s.ScrubAfter(purge))
	if raw := bytesBeside(t, s.path); bytes.Contains(raw, []byte("quagga")) || !bytes.Contains(raw, []byte("zebu")) {
		t.Error("it has scrubbed too little, or again")
	}
}

// Rows move between pages as others come and go, and may leave copies behind.
func TestScrubLeavesNoCopyOfARowThatHasMoved(t *testing.T) {
	random, s := rand.New(rand.NewPCG(3, 4)), newShelf(t)
	var present, removed []string
	for range 4 {
		for range 250 {
			name := fmt.Sprintf("name%07dq", random.IntN(1e7))
			path := "/" + name + strings.Repeat("-", random.IntN(200))
			s.append(&event.FileChanged{File: s.stage(path, "# "+name+"\n"+strings.Repeat(name[4:], random.IntN(9)))})
			present = append(present, path)
		}
		must(t, s.log.Sync())
		s.work()
		random.Shuffle(len(present), func(i, j int) { present[i], present[j] = present[j], present[i] })
		for _, path := range present[len(present)/2:] {
			s.append(&event.FileChanged{File: event.File{Path: path}, Deleted: true})
			removed = append(removed, path[1:13])
		}
		present = present[:len(present)/2]
		must(t, s.log.Sync())
		must(t, s.Scrub())
		raw := bytesBeside(t, s.path)
		left := slices.DeleteFunc(slices.Clone(removed), func(name string) bool { return !bytes.Contains(raw, []byte(name)) })
		if len(left) > 0 {
			t.Fatalf("%d names are left, such as %s", len(left), left[0])
		}
	}
	must(t, Verify(s.path))
}
