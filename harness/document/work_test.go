package document

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

// readEarlier stores a file with the reading that an earlier release has made of it.
func readEarlier(t *testing.T, path, content, oldText, folder string) (*harnesstest.Store, event.File) {
	t.Helper()
	store := harnesstest.NewStore()
	file, err := workspace.Stage(store, path, strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	old := &event.FileRead{Path: path, Hash: file.Hash, Folder: folder}
	if old.Text, old.Size, err = store.Stage(path, strings.NewReader(oldText)); err != nil {
		t.Fatal(err)
	}
	if err := commitTo(store, &event.FileChanged{File: file}, old); err != nil {
		t.Fatal(err)
	}
	return store, file
}

// textAfterStart is the text that a new Reader gives.
func textAfterStart(t *testing.T, store *harnesstest.Store, file event.File, programs Programs) (string, *event.FileRead) {
	t.Helper()
	reader := NewReader(ReaderConfig{Files: store, Children: pool, Programs: programs, Commit: commitsTo(store)})
	defer reader.Wait()
	defer reader.Stop()
	stored, reading, err := reader.Text(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := workspace.ReadText(t.Context(), store, stored)
	if err != nil {
		t.Fatal(err)
	}
	return whole, reading
}

func TestAnOutdatedReadingIsMadeAgainOnce(t *testing.T) {
	store, file := readEarlier(t, "/uploads/a.html", "<html><body><table><tr><td>9</td><td>0</td></tr></table></body></html>", "90", "")
	for range 2 {
		if got, _ := textAfterStart(t, store, file, Programs{}); strings.Contains(got, "90") || !strings.Contains(got, "9") {
			t.Errorf("the text is %q", got)
		}
	}
	if n := len(store.Events()); n != 4 {
		t.Errorf("the log has %d events, want one more reading", n)
	}
}

func TestReadingAnArchiveAgainUnpacksNothing(t *testing.T) {
	store, file := readEarlier(t, "/uploads/deal.zip", zipped("a.txt", "deleted since"), "old listing", "/uploads/deal/")
	got, reading := textAfterStart(t, store, file, Programs{})
	files, _ := store.List("/")
	if len(files) != 1 || reading.Folder != "/uploads/deal/" || !strings.Contains(got, "a.txt") {
		t.Errorf("%d files, the folder %q and the text %q", len(files), reading.Folder, got)
	}
}

func TestTheEarlierTextStaysIfANewReadingFails(t *testing.T) {
	store, file := readEarlier(t, "/uploads/a.docx", "PK\x03\x04\x00\x00 cut off", "What was read then.", "")
	for range 2 {
		got, reading := textAfterStart(t, store, file, Programs{})
		if got != "What was read then." || len(reading.Notes) != 1 || !strings.Contains(reading.Notes[0], "earlier reading") {
			t.Errorf("the text is %q, with %q", got, reading.Notes)
		}
	}
}

func TestOnlyANewProgramOutdatesAReadingThatLacksSomething(t *testing.T) {
	english := Programs{Tesseract: "t", Languages: []string{"eng"}}
	both := Programs{Tesseract: "t", Languages: []string{"deu", "eng"}}
	lacking := &event.FileRead{Reader: readerVersion, With: english.names(), Notes: []string{"A scan."}}
	whole := &event.FileRead{Reader: readerVersion}
	got := []bool{Programs{}.Outdated(lacking), english.Outdated(lacking), both.Outdated(lacking), both.Outdated(whole)}
	if !slices.Equal(got, []bool{false, false, true, false}) {
		t.Errorf("got %v", got)
	}
}

func TestFindPrograms(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	install := func(languages string) {
		dir := t.TempDir()
		script := "#!/bin/sh\necho 'List of available languages in \"/data\" (9):'\nfor l in " + languages + "; do echo $l; done\n"
		if err := os.WriteFile(filepath.Join(dir, "tesseract"), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
	}
	for _, c := range []struct {
		installed string
		settings  ProgramSettings
		want      string // the languages, or a part of the error
	}{
		{"deu eng osd script/Latin", ProgramSettings{}, "deu+eng"},
		{"afr chi_sim deu eng fra", ProgramSettings{}, "eng"},
		{"chi_sim deu eng", ProgramSettings{Languages: []string{"deu"}}, "deu"},
		{"eng", ProgramSettings{Languages: []string{"chi_sim"}}, "install tesseract-ocr-chi-sim."},
		{"eng", ProgramSettings{Tesseract: "none", Languages: []string{"deu"}}, "no tesseract"},
		{"osd", ProgramSettings{}, "no tesseract"},
		{"osd", ProgramSettings{Tesseract: "tesseract"}, "install tesseract-ocr-eng."},
		{"eng", ProgramSettings{LibreOffice: "/nowhere/soffice"}, "give none to do without it."},
	} {
		install(c.installed)
		found, err := FindPrograms(c.settings)
		got := strings.Join(found.Languages, "+")
		if err != nil && strings.HasSuffix(err.Error(), c.want) {
			continue
		} else if found.Tesseract == "" {
			got = "no tesseract"
		}
		if got != c.want || err != nil {
			t.Errorf("%q with %+v: %q, %v", c.installed, c.settings, got, err)
		}
	}
}
