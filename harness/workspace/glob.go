package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// maxAlternatives bounds the {a,b} groups of a pattern, which take exponential time to rule out.
const maxAlternatives = 6

// Matching keeps the files that fit pattern. It ignores case: scanners and Windows write .PDF and .CSV.
func Matching(files []event.File, pattern string) ([]event.File, error) {
	if !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxAlternatives {
		return nil, fault.New(fault.Invalid, `The glob pattern %q is not valid: `+
			`close each [ and {, use at most %d {} groups, and put \ before one that is meant literally.`, pattern, maxAlternatives)
	}
	if !strings.HasPrefix(pattern, "/") {
		pattern = "/**/" + path.Clean(pattern)
	}
	pattern = strings.ToLower(Fold(pattern))
	return slices.DeleteFunc(files, func(file event.File) bool {
		name := strings.ToLower(Fold(file.Path))
		return name != pattern && !doublestar.MatchUnvalidated(pattern, name)
	}), nil
}

// Matches returns the file that a name means, or else the files in that folder, or else those that fit it as a pattern.
func Matches(w Workspace, name string) ([]event.File, error) {
	if !strings.ContainsAny(name, "*?[{") {
		return Under(w, name)
	}
	if file, found, err := Lookup(w, name); found && err == nil { // such as "Offer [final].pdf"
		return []event.File{file}, nil
	}
	if within, err := Under(w, name); len(within) > 0 && err == nil { // a folder such as "Deals [2024]"
		return within, nil
	}
	all, err := w.List("/")
	if err != nil {
		return nil, err
	}
	return Matching(all, name)
}
