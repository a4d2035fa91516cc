package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func putLocal(t *testing.T, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(files[i+1]), 0o600))
	}
}

func (p *program) sync(t *testing.T, dir string, status int, flags ...string) string {
	t.Helper()
	run := command(t, t.TempDir(), append([]string{"sync", "share", dir, "--server", p.URL, "--token", ownerToken}, flags...)...)
	same(t, run.Wait(), status)
	return run.Output()
}

func TestSyncSendsOnlyWhatHasChanged(t *testing.T) {
	t.Parallel()
	p, dir := startServer(t, nil, "--max-upload", "1KB"), t.TempDir()
	putLocal(t, dir, "a.txt", "one", "50% #1?/Mu\u0308ller.txt", "two", "old", "three", "deal.zip", zipOf(t, "terms.txt", "four"),
		"~$a.docx", "lock", ".~lock.a.odt#", "lock", "Thumbs.db", "x", ".git/config", "x")
	must(t, os.Symlink(localFile(t, "private.txt", "secret"), filepath.Join(dir, "link.txt")))
	holds(t, p.sync(t, dir, 0, "--dry-run"), "sent: 4;", "dry run")
	p.Do("GET", "/api/v1/libraries/share", "").expect(t, 404, "")
	holds(t, p.sync(t, dir, 0), "sent: 4; deleted: 0; unchanged: 0; skipped: 5", "a link")
	p.shelve("share")
	same(t, p.libraryPaths("share"), "/50% #1?/Müller.txt /a.txt /deal.zip /deal/terms.txt /old")
	holds(t, p.sync(t, dir, 0), "sent: 0; deleted: 0; unchanged: 4")

	must(t, os.Remove(filepath.Join(dir, "old")))
	putLocal(t, dir, "a.txt", "eno", "old/new.txt", "five", "large.txt", fmt.Sprintf("%2000s", ""))
	holds(t, p.sync(t, dir, 0, "--dry-run"), "sent: 3; deleted: 1", "dry run")
	p.Do("GET", "/api/v1/libraries/share/files/a.txt", "").expect(t, 200, "one")
	holds(t, p.sync(t, dir, 1), "sent: 2; deleted: 1; unchanged: 2", `failed: "/large.txt"`, "upload limit")
	p.Do("GET", "/api/v1/libraries/share/files/a.txt", "").expect(t, 200, "eno")
}

func TestSyncDoesNotEmptyALibraryForAShareThatIsNotMounted(t *testing.T) {
	t.Parallel()
	p, dir := startServer(t, nil), t.TempDir()
	for n := range 30 {
		putLocal(t, dir, fmt.Sprint("part", n%3, "/", n, ".txt"), fmt.Sprint(n))
	}
	p.sync(t, dir, 0)
	holds(t, p.sync(t, filepath.Join(dir, "none"), 1), "cannot read the folder")
	holds(t, p.sync(t, folderWith(t, "~$lock.docx", "x"), 1), "has no files")
	holds(t, p.sync(t, folderWith(t, "NOT-MOUNTED.txt", "x"), 1), "lacks 30 of")
	must(t, os.RemoveAll(filepath.Join(dir, "part1")))
	must(t, os.Mkdir(filepath.Join(dir, "part1"), 0o700))
	holds(t, p.sync(t, dir, 1), `"/part1" is empty`)
	putLocal(t, dir, "part1/.DS_Store", "x", "part1/below/Thumbs.db", "x")
	holds(t, p.sync(t, dir, 1), `"/part1" is empty`)
	same(t, p.shelve("share").Files, 30)
	holds(t, p.sync(t, dir, 0, "--force"), "deleted: 10")
}
