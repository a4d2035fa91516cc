package workspace

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const maxPath = 1024

// Clean returns the absolute form of a file's or a folder's path. A relative one starts at the root.
func Clean(name string) (string, error) {
	switch {
	case len(name) > maxPath:
		return "", fault.New(fault.TooLarge, "The path is %d bytes long; the limit is %d.", len(name), maxPath)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.New(fault.Invalid, "The path %q holds a control character or bytes that are not UTF-8; leave them out.", name)
	case slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' }), ".."):
		// Backslashes count here because a path becomes a name on somebody's disk when it is downloaded.
		return "", fault.New(fault.Invalid,
			"The path %q climbs with \"..\"; give it from the workspace's root, such as /outputs/report.md.", name)
	}
	return path.Clean("/" + name), nil
}

// CleanFile is Clean for a path that must name a file.
func CleanFile(name string) (string, error) {
	clean, err := Clean(name)
	if err == nil && (clean == "/" || strings.HasSuffix(name, "/")) {
		return "", fault.New(fault.Invalid, "The path %q names no file; give one such as /outputs/report.md.", name)
	}
	if IsStandardFolder(clean) {
		return "", isFolder(clean)
	}
	return clean, err
}

func isFolder(name string) error {
	return fault.New(fault.Invalid, "%s is a folder, not a file; ls shows what it holds.", name)
}

// Fold maps the spellings of a name that look alike to one. macOS decomposes accents and puts
// a narrow space into the names of screenshots; people and models type neither.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, norm.NFC.String(name))
}

// Spellings returns a path as it is, and with its accents composed and decomposed. A library's own name is always composed.
func Spellings(name string) []string {
	composed := norm.NFC.String(name)
	all := []string{name, composed, norm.NFD.String(name)}
	folder := LibraryFolder(LibraryOf(composed))
	if rest, within := strings.CutPrefix(composed, folder); within {
		all = append(all, folder+norm.NFD.String(rest))
	}
	var different []string
	for _, spelling := range all {
		if !slices.Contains(different, spelling) {
			different = append(different, spelling)
		}
	}
	return different
}

var plainName = regexp.MustCompile(`^[\pL\pN]([\pL\pN\pM _.-]{0,62}[\pL\pN\pM])?$`)

// IsPlainName reports whether a name will do for a library or a review, which stands in paths and addresses.
func IsPlainName(name string) bool { return plainName.MatchString(name) }

// Lookup finds the file of that name, with its accents composed or not. If there is none, the File has only its clean path.
func Lookup(w Workspace, name string) (file event.File, found bool, err error) {
	clean, err := CleanFile(name)
	if err != nil {
		return event.File{}, false, err
	}
	for _, spelling := range Spellings(clean) {
		if file, found, err = w.Stat(spelling); found || err != nil {
			return file, found, err
		}
	}
	return event.File{Path: clean}, false, nil
}

// resolve is Lookup for a file that should exist, so any name that looks alike will do.
func resolve(w Workspace, name string) (file event.File, found bool, err error) {
	if file, found, err = Lookup(w, name); found || err != nil {
		return file, found, err
	}
	alike, err := listAlike(w, file.Path)
	folded := Fold(file.Path)
	if i := slices.IndexFunc(alike, func(f event.File) bool { return Fold(f.Path) == folded }); i >= 0 {
		return alike[i], true, nil
	}
	return file, false, err
}

// listAlike lists at least the files whose paths, folded, begin with prefix, folded.
func listAlike(w Workspace, prefix string) ([]event.File, error) {
	if i := strings.IndexFunc(prefix, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf }); i >= 0 {
		prefix = prefix[:max(i-1, 0)] // the letter before may be the base of an accent
	}
	return w.List(prefix)
}

// Find returns a file that must exist. Its error names the nearest ones.
func Find(w Workspace, name string) (event.File, error) {
	file, found, err := resolve(w, name)
	if found || err != nil {
		return file, err
	}
	if inside, _ := w.List(file.Path + "/"); len(inside) > 0 {
		return file, isFolder(file.Path)
	}
	return file, missing(w, file.Path)
}

// Under returns the file that name means, or else all the files in that folder and below it.
func Under(w Workspace, name string) ([]event.File, error) {
	clean, err := Clean(name)
	if err != nil {
		return nil, err
	}
	if clean == "/" || IsStandardFolder(clean) {
		return w.List(strings.TrimSuffix(clean, "/") + "/")
	}
	if file, found, err := resolve(w, clean); found || err != nil {
		return []event.File{file}, err
	}
	files, err := listAlike(w, clean+"/")
	folder := Fold(clean) + "/"
	files = slices.DeleteFunc(files, func(f event.File) bool { return !strings.HasPrefix(Fold(f.Path), folder) })
	if err == nil && len(files) == 0 {
		err = missing(w, clean)
	}
	return files, err
}

// IsStandardFolder reports whether the prompt names a folder. It then counts as there even while it is empty.
func IsStandardFolder(name string) bool {
	return name == "/uploads" || name == "/outputs" || name == "/memory" || name == "/worklog"
}

func missing(w Workspace, name string) error {
	files, err := w.List("/")
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fault.New(fault.NotFound, "%s does not exist: the workspace is empty.", name)
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	near, base := text.NearestBy(name, paths, 3, path.Base), path.Base(name)
	if text.Distance(base, path.Base(near[0])) > max(len(base), len(path.Base(near[0])))*2/3+1 {
		return fault.New(fault.NotFound, "%s does not exist, nor anything like it. glob finds files, and write_file creates one.", name)
	}
	return fault.New(fault.NotFound, "%s does not exist. Nearest: %s.", name, strings.Join(near, ", "))
}

// Describe gives a file's path, kind and size, and nothing of its content.
func Describe(file event.File) string {
	return fmt.Sprintf("%s (%s, %s)", file.Path, file.Kind, text.Size(file.Size))
}
