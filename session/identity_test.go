package session

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// modelFile is a file as a person thinks of it.
type modelFile struct {
	id              uint64
	path, content   string
	present, purged bool
	contents        []string // of all its versions
}

// fileModel is the simple model that a conversation must agree with.
type fileModel struct {
	t      *testing.T
	c      *Conversation
	random *rand.Rand
	files  []*modelFile
	points []modelPoint
	hashes map[string]string // by content
}

// modelPoint is the model's files just after an event.
type modelPoint struct {
	seq   uint64
	files []modelFile
}

func (m *fileModel) at(path string) *modelFile {
	for _, file := range m.files {
		if file.present && file.path == path {
			return file
		}
	}
	return nil
}

func (m *fileModel) lastSeq() uint64 { return ok(m.c.Summary())(m.t).LastSeq }

func (m *fileModel) upload(path string) {
	text := fmt.Sprintf("<content %d>", len(m.hashes))
	// Files may share their bytes. The same bytes under a deleted file's name would be that file again.
	if twin := m.at("/a"); twin != nil && path != "/a" && m.random.IntN(3) == 0 &&
		!slices.ContainsFunc(m.files, func(file *modelFile) bool { return !file.present && file.path == path }) {
		text = twin.content
	}
	m.hashes[text] = ok(m.c.PutFile(path, strings.NewReader(text), ""))(m.t).Hash
	file := m.at(path)
	if file == nil {
		file = &modelFile{id: m.lastSeq(), path: path, present: true}
		m.files = append(m.files, file)
	}
	file.content, file.contents = text, append(file.contents, text)
}

func (m *fileModel) restore(file *modelFile) {
	text := file.contents[m.random.IntN(len(file.contents))]
	err := m.c.RestoreVersion(workspace.VersionRef{ID: file.id, Path: file.path, Hash: m.hashes[text]})
	switch {
	case file.purged:
		wantCode(m.t, err, fault.NotFound)
	case !file.present && m.at(file.path) != nil:
		wantCode(m.t, err, fault.Conflict)
	default:
		must(m.t, err)
		file.present, file.content = true, text
	}
}

func (m *fileModel) rewind(point modelPoint) {
	must(m.t, m.c.Do(loop.Command{Type: "rewind", ID: fmt.Sprint(m.lastSeq()), Seq: point.seq}))
	for i, file := range m.files {
		file.present = i < len(point.files) && point.files[i].present && !file.purged
		if file.present {
			file.path, file.content = point.files[i].path, point.files[i].content
		}
	}
}

func (m *fileModel) step() {
	paths := []string{"/a", "/b", "/c"}
	path := paths[m.random.IntN(len(paths))]
	if len(m.files) == 0 || m.random.IntN(4) == 0 {
		m.upload(path)
		return
	}
	file := m.files[m.random.IntN(len(m.files))]
	switch choice := m.random.IntN(9); {
	case choice < 3 && file.present && m.at(path) == nil:
		must(m.t, m.c.MoveFile(file.path, path))
		file.path = path
	case choice < 5 && file.present:
		must(m.t, m.c.DeleteFile(file.path))
		file.present = false
	case choice == 5 && file.present:
		must(m.t, m.c.PurgeFile(workspace.VersionRef{Path: file.path}, false))
		file.present, file.purged = false, true
	case choice == 6 && !file.purged:
		must(m.t, m.c.PurgeFile(workspace.VersionRef{ID: file.id, Path: file.path}, false))
		file.present, file.purged = false, true
	case choice >= 7:
		m.rewind(m.points[m.random.IntN(len(m.points))])
	default:
		m.restore(file)
	}
}

// agrees compares a conversation with the model's files.
func (m *fileModel) agrees(c *Conversation, files []modelFile) {
	t := m.t
	present, deleted, kept := 0, 0, map[string]bool{}
	for i, file := range files {
		history := ok(c.History(workspace.VersionRef{ID: file.id}))(t)
		if m.files[i].purged {
			wantEqual(t, len(history.Versions), 0)
			continue
		}
		wantEqual(t, fmt.Sprint(history.Path, history.Present), fmt.Sprint(file.path, file.present))
		wantEqual(t, distinct(versionTexts(t, c, history)), distinct(file.contents))
		for _, text := range file.contents {
			kept[text] = true
		}
		if file.present {
			present++
			wantEqual(t, content(t, c, file.path), file.content)
		} else {
			deleted++
		}
	}
	wantEqual(t, len(ok(c.Files())(t)), present)
	wantEqual(t, len(ok(c.DeletedFiles())(t)), deleted)
	for text, hash := range m.hashes {
		if !kept[text] {
			_, err := c.OpenContent(hash)
			wantCode(t, err, fault.NotFound)
		}
	}
}

func distinct(texts []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), " ")
}

func versionTexts(t *testing.T, c *Conversation, history logfile.History) (texts []string) {
	t.Helper()
	for _, e := range history.Versions {
		reader := ok(c.OpenContent(e.Data.(*event.FileChanged).Hash))(t)
		texts = append(texts, string(ok(io.ReadAll(reader))(t)))
		must(t, reader.Close())
	}
	return texts
}

func (m *fileModel) mark() modelPoint {
	point := modelPoint{seq: m.lastSeq()}
	for _, file := range m.files {
		point.files = append(point.files, *file)
	}
	m.points = append(m.points, point)
	return point
}

func TestFilesAgreeWithASimpleModel(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	for seed := range uint64(12) {
		m := &fileModel{t: t, c: create(t, store), random: rand.New(rand.NewPCG(seed, 14)), hashes: map[string]string{}}
		now := m.mark()
		for step := range 50 {
			m.step()
			now = m.mark()
			m.agrees(m.c, now.files)
			if t.Failed() {
				t.Fatalf("seed %d, step %d", seed, step)
			}
		}
		var archive bytes.Buffer
		must(t, m.c.Export(&archive))
		m.agrees(ok(store.Conversation(ok(store.Import("owner", &archive))(t).ID, "owner"))(t), now.files)
		then := m.points[len(m.points)/2]
		m.agrees(ok(store.Conversation(ok(m.c.Fork(then.seq))(t).ID, "owner"))(t), then.files)
	}
}

// The sample was stored by the release that knew a file only by its path. Each content names the file that it belongs to.
func TestALogWithoutIdentitiesFoldsToTheRightOnes(t *testing.T) {
	dir, archive := t.TempDir(), ok(zip.OpenReader("testdata/paths-only.zip"))(t)
	must(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
	store := openStore(t, dir, StoreLimits{})
	id := ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations[0].ID
	c := ok(store.Conversation(id, "owner"))(t)
	all := func() string {
		var lines []string
		for _, file := range ok(c.Files())(t) {
			history := ok(c.History(workspace.VersionRef{Path: file.Path}))(t)
			lines = append(lines, file.Path+": "+distinct(versionTexts(t, c, history)))
		}
		for _, file := range ok(c.DeletedFiles())(t) {
			history := ok(c.History(workspace.VersionRef{ID: file.ID}))(t)
			lines = append(lines, "deleted "+file.Path+": "+distinct(versionTexts(t, c, history)))
		}
		return strings.Join(lines, "\n")
	}
	want := `/draft.txt: draft-1 draft-2
/left.txt: left-1
/restored.txt: restored-1 restored-2
/right.txt: right-1
/scan.txt: second-scan-1
/taken.txt: taker-1
deleted /invoice.txt: first-scan-1
deleted /taken.txt: taken-1`
	if got := all(); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}

	must(t, c.PurgeFile(workspace.VersionRef{Path: "/scan.txt"}, false))
	must(t, c.PurgeFile(workspace.VersionRef{Path: "/taken.txt"}, false))
	want = strings.NewReplacer("/scan.txt: second-scan-1\n", "", "/taken.txt: taker-1\n", "").Replace(want)
	wantEqual(t, all(), want)
	must(t, store.Close())
	must(t, logfile.Verify(store.folder.Log(id)))
}

func zipOf(t *testing.T, name, text string) *bytes.Reader {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ok(io.WriteString(ok(archive.Create(name))(t), text))(t)
	must(t, archive.Close())
	return bytes.NewReader(packed.Bytes())
}

func TestUnpackedFilesFollowTheirArchive(t *testing.T) {
	c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
	paths := func() string {
		for _, file := range ok(c.Files())(t) { // this waits for a reading that is under way
			if document.IsDocument(file) {
				must(t, c.store.carry(t.Context(), c.id, change{Read: &file}))
			}
		}
		var all []string
		for _, file := range ok(c.Files())(t) {
			all = append(all, file.Path)
		}
		return strings.Join(all, " ")
	}
	subscription := subscribe(t, c, 0)
	ok(c.PutFile("/one/a.zip", zipOf(t, "in.txt", "inside"), ""))(t)
	ok(c.PutFile("/two/a.zip", zipOf(t, "in.txt", "inside"), ""))(t)
	for readings := 0; readings < 2; {
		for _, frame := range until(t, subscription, "file.read") {
			if frame.Event != nil && frame.Event.Type() == "file.read" {
				readings++
			}
		}
	}
	wantEqual(t, paths(), "/one/a.zip /one/a/in.txt /two/a.zip /two/a/in.txt")

	must(t, c.MoveFile("/one/a/in.txt", "/moved.txt"))
	wantEqual(t, ok(c.History(workspace.VersionRef{Path: "/one/a.zip"}))(t).Unpacked, 1)
	must(t, c.PurgeFile(workspace.VersionRef{Path: "/one/a.zip"}, true))
	wantEqual(t, paths(), "/two/a.zip /two/a/in.txt")

	must(t, c.PurgeFile(workspace.VersionRef{Path: "/two/a/in.txt"}, false))
	must(t, c.MoveFile("/two/a.zip", "/two/b.zip"))
	wantEqual(t, paths(), "/two/b.zip")
	wantCode(t, c.MoveFile("/two/b.zip", "/two/ \u00a0 "), fault.Invalid)
}

func TestAReadingsErrorNamesItsOwnFile(t *testing.T) {
	c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
	for _, path := range []string{"/first.pdf", "/second.pdf"} {
		ok(c.Read(t.Context(), ok(c.PutFile(path, strings.NewReader(""), ""))(t)))(t)
	}
	for _, file := range ok(c.Files())(t) {
		reading := ok(c.Read(t.Context(), file))(t)
		wantEqual(t, strings.Count(reading.Error, ".pdf"), strings.Count(reading.Error, file.Path[1:]))
		wantEqual(t, strings.Contains(reading.Error, file.Path[1:]), true)
	}
}
