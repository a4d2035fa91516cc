package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// syncedFolder is what a folder holds, by the paths that a library has for it.
type syncedFolder struct {
	root    string
	files   map[string]syncedFile
	empty   []string // the folders with no file in or below them, as a share's is while it is not mounted
	skipped int
	// unknown are the paths that could not be looked at. The library keeps what it has there.
	unknown  []string
	problems []error
}

type syncedFile struct {
	name string
	size int64
}

// litter is what Office, file managers and file servers leave in a folder, and all that is hidden.
var litter = regexp.MustCompile(
	`(?i)^(\..*|~\$.*|~.*\.tmp|thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information|@eadir|#recycle|#snapshot|lost\+found)$`)

// readFolder follows no link within the folder, which could lead to files that are not meant to be shared.
func readFolder(dir string) (*syncedFolder, error) {
	root, err := filepath.EvalSymlinks(dir)
	if err == nil {
		_, err = os.ReadDir(root)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder, so nothing was changed; if it is a share, mount it: %w", err)
	}
	f := &syncedFolder{root: root, files: map[string]syncedFile{}}
	f.walk(root, "")
	return f, nil
}

func (f *syncedFolder) walk(dir, folder string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.fail(folder, err)
	}
	before := len(f.files)
	for _, entry := range entries {
		name, path := filepath.Join(dir, entry.Name()), folder+"/"+norm.NFC.String(entry.Name())
		info, err := entry.Info()
		switch _, taken := f.files[path]; {
		case litter.MatchString(entry.Name()):
			f.skipped++
		case err != nil:
			f.fail(path, err)
		case entry.IsDir():
			f.walk(name, path)
		case !info.Mode().IsRegular():
			f.skipped++
			fmt.Printf("skipped %q, which is %s\n", path, kindOf(info.Mode()))
		case taken:
			f.fail(path, fmt.Errorf("%q differs from another name only in how its accents are written; rename one", name))
		default:
			f.files[path] = syncedFile{name, info.Size()}
		}
	}
	if len(f.files) == before {
		f.empty = append(f.empty, folder)
	}
}

func kindOf(mode fs.FileMode) string {
	if mode&fs.ModeSymlink != 0 {
		return "a link"
	}
	return "no ordinary file"
}

func (f *syncedFolder) fail(path string, err error) {
	f.unknown, f.problems = append(f.unknown, path), append(f.problems, err)
}

// syncPlan is how a library differs from a folder.
type syncPlan struct {
	changed, extra []string
	unchanged      int
	had            int // the library's files, without those that came out of others
}

// compare goes by content, since a share's times of change cannot be trusted.
func (f *syncedFolder) compare(ctx context.Context, library []event.File) (plan syncPlan) {
	stored := map[string]event.File{}
	for _, file := range library {
		if file.Within != "" { // it goes with its archive or email
			continue
		}
		path := norm.NFC.String(file.Path)
		stored[path] = file
		unknown := slices.ContainsFunc(f.unknown, func(place string) bool { return workspace.Within(path, place) })
		if _, there := f.files[path]; !there && !unknown {
			plan.extra = append(plan.extra, file.Path)
		}
	}
	plan.had = len(stored)
	for path, local := range f.files {
		if file, known := stored[path]; known && file.Size == local.size && ctx.Err() == nil && file.Hash == hashOfFile(local.name) {
			plan.unchanged++
		} else {
			plan.changed = append(plan.changed, path)
		}
	}
	return plan
}

// hashOfFile is empty for one that cannot be read, whose upload then says why.
func hashOfFile(name string) string {
	content, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// manyFiles is how many may go at once before that looks like an accident.
const manyFiles = 10

// checkMounted refuses a plan that looks as if a share were missing.
func (p syncPlan) checkMounted(folder *syncedFolder) error {
	refuse := func(why string, args ...any) error {
		return fmt.Errorf("%s, so nothing was changed; if a share is not mounted, mount it; if it is meant so, give --force",
			fmt.Sprintf(why, args...))
	}
	if len(folder.files) == 0 && len(p.extra) > 0 {
		return refuse("%s has no files, and the library has %d", folder.root, p.had)
	}
	if len(p.extra) >= manyFiles && len(p.extra) > p.had/2 {
		return refuse("%s lacks %d of the library's %d files", folder.root, len(p.extra), p.had)
	}
	for _, empty := range folder.empty {
		gone := 0
		for _, path := range p.extra {
			if strings.HasPrefix(norm.NFC.String(path), empty+"/") {
				gone++
			}
		}
		if gone >= manyFiles {
			return refuse("%q is empty, and the library has %d files there", empty, gone)
		}
	}
	return nil
}
