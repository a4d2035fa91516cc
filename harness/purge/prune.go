package purge

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/workspace"
)

// JobFiles sorts a job's files at the end of a run. It returns the paths that its outputs name, in order,
// and its scratch files: those that are not named, are no input and are not in /outputs.
func JobFiles(job *fold.Job, finished *event.RunFinished) (named []string, scratch []*workspace.FileHistory) {
	value, _ := schema.Parse(finished.Output) // a run that failed has none
	said, known := textsOf(value), slices.Concat(job.Named, finished.Files)
	for _, file := range job.Files.Files() {
		switch {
		case file.Purged:
		case slices.Contains(known, file.Path) || names(said, file.Path):
			named = append(named, file.Path)
		case !job.Inputs[file.ID] && !strings.HasPrefix(file.Path, "/outputs/"):
			scratch = append(scratch, file)
		}
	}
	slices.Sort(named)
	return slices.Compact(named), scratch
}

// MayPrune reports whether a job's scratch files may go. One that has waited for a person keeps them,
// and so does one that a limit has stopped, so that it can be continued.
func MayPrune(job *fold.Job, finished *event.RunFinished) bool {
	stopped := finished.Limit != "" || job.Stopped && finished.Status != event.Completed
	return !job.HasSuspended && !stopped
}

// textsOf is all the strings in a JSON value, each between line breaks, and once more without the escapes of a link.
func textsOf(value any) string {
	var all strings.Builder
	eachString(value, func(value string, _ bool) {
		all.WriteString("\n" + value + "\n")
		if strings.Contains(value, "%") {
			all.WriteString(escapes.ReplaceAllStringFunc(value, unescape) + "\n")
		}
	})
	return norm.NFC.String(all.String())
}

var escapes = regexp.MustCompile(`(%[[:xdigit:]]{2})+`)

func unescape(escaped string) string {
	plain, _ := url.PathUnescape(escaped) // escapes matches only valid ones
	return plain
}

// names reports whether text has a path, with or without its first slash, and not as a part of a longer one.
// A folder that is named, with a slash before or after it, names all that is in it.
func names(text, file string) bool {
	file = norm.NFC.String(file)
	forms := []string{file[1:]}
	for folder := path.Dir(file); folder != "/"; folder = path.Dir(folder) {
		forms = append(forms, folder, folder[1:]+"/")
	}
	for _, name := range forms {
		for at := 0; ; at++ {
			found := strings.Index(text[at:], name)
			if found < 0 {
				break
			}
			at += found
			before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(strings.TrimSuffix(text[:at], "/"), "workspace"))
			after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[at+len(name):], "."))
			if !inName(before) && !inName(after) {
				return true
			}
		}
	}
	return false
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '/'
}
