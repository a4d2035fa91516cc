package main

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/werkbank/werkbank/"

// folders are from the bottom up, and so are the packages of each. A package may import only what stands before it.
// "." is a folder's root.
var folders = []struct{ name, packages string }{
	{"static", "."},
	{"harness", `fault text event workspace child schema spec model model/provider model/providertest prompt figure cite
		guard recall sandbox document/markup office harnesstest office/docx office/pptx office/xlsx document/pdf document
		table/shape table/sql table deliver chart tool fold purge loop review tools outside .`},
	{"session", "state people agents index logfile cluster ."},
	{"web", "i18n ui markdown viewer feed ."},
	{"server", "servertest route telemetry clone auth config protocol api pages ."},
	{".", "."},
}

// place is where a directory stands in folders.
type place struct{ folder, pack int }

func placeOf(dir string) (at place, known bool) {
	top, rest, _ := strings.Cut(dir, "/")
	for i, folder := range folders {
		if folder.name == top {
			pack := slices.Index(strings.Fields(folder.packages), cmp.Or(rest, "."))
			return place{i, pack}, pack >= 0
		}
	}
	return place{}, false
}

// The files are parsed, not built, so that those for other systems count too.
func TestImportsRunDownward(t *testing.T) {
	seen := map[place]bool{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		from, known := placeOf(filepath.ToSlash(filepath.Dir(path)))
		if !known {
			t.Errorf("%s is in a package that folders does not list", path)
		}
		seen[from] = true
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			checkImport(t, path, from, imported)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, folder := range folders {
		for j, name := range strings.Fields(folder.packages) {
			if !seen[place{i, j}] {
				t.Errorf("found no Go file in %s/%s", folder.name, name)
			}
		}
	}
}

func checkImport(t *testing.T, path string, from place, imported string) {
	if strings.HasPrefix(imported, "go.etcd.io/bbolt") && folders[from.folder].name != "session" {
		t.Errorf("%s imports bbolt, which only session may know", path)
	}
	inside, ours := strings.CutPrefix(imported, module)
	if !ours {
		return
	}
	to, _ := placeOf(inside)
	isTest := strings.HasSuffix(path, "_test.go") // it may drive its package through a higher one of the same folder
	if to.folder > from.folder || to.folder == from.folder && to.pack > from.pack && !isTest {
		t.Errorf("%s imports %s, which stands above it", path, inside)
	}
}
