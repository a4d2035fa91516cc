package tools

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type editInput struct {
	FilePath   string `json:"file_path"`
	OldString  string `json:"old_string"`
	NewString  string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}

var editFile = tool.New(tool.Spec[editInput]{
	Name:        "edit_file",
	Reserved:    true,
	Description: "Replace exact text in a file. old_string, without line numbers, must occur once unless replace_all is set.",
	Repeatable:  true,
	Touches:     func(in editInput) tool.Access { return tool.Writes(in.FilePath) },
	Run: func(ctx context.Context, env *tool.Env, in editInput) (tool.Result, error) {
		file, err := workspace.Find(env.Files, in.FilePath)
		if err != nil {
			return tool.Result{}, err
		}
		return rewriteText(ctx, env, file, in.apply)
	},
})

// apply matches as read_file shows the file, with \n for every line end, and keeps the ends that the file has.
func (in editInput) apply(before string) (after, did string, err error) {
	namesReturn := strings.Contains(in.OldString, "\r") && strings.Contains(before, in.OldString)
	if namesReturn && (in.ReplaceAll || strings.Count(before, in.OldString) == 1) {
		return in.applyRaw(before) // whoever names a \r that is there means it
	}
	shown, old := unixLines(before), unixLines(in.OldString)
	if strings.Trim(in.OldString, "\r") == "" && old != "" {
		return "", "", fault.New(fault.Invalid, "old_string is only \\r, which is not in the file exactly once. "+
			"To change all line ends, set replace_all.")
	}
	if !strings.Contains(shown, old) && strings.Contains(shown, norm.NFD.String(old)) {
		old = norm.NFD.String(old)
	}
	n := strings.Count(shown, old)
	switch {
	case old == "":
		return "", "", fault.New(fault.Invalid, "old_string is empty. Give the text to replace, or use write_file with append.")
	case in.OldString == in.NewString:
		return "", "", fault.New(fault.Invalid, "old_string and new_string are the same, so nothing would change.")
	case n == 0:
		return "", "", fault.New(fault.NotFound, "old_string is not in the file, so nothing was changed. %s", nearestPassage(shown, old))
	case n > 1 && !in.ReplaceAll:
		return "", "", fault.New(fault.Invalid, "old_string occurs %d times (lines %s), so nothing was changed. "+
			"Include more of the text around it, or set replace_all.", n, linesOf(shown, old))
	case len(before)+n*(len(in.NewString)-len(old)) > workspace.MaxWhole:
		return "", "", errEditTooLarge
	}
	// The new text gets the line end that comes next, which is looked for once for each line.
	replacement, nextEnd := withLineEnds(in.NewString, before), -1
	var out strings.Builder
	rest := before
	for range n {
		at := strings.Index(shown, old)
		start := rawLength(rest, at)
		end := start + rawLength(rest[start:], len(old))
		out.WriteString(rest[:start])
		if offset := len(before) - len(rest) + start; offset > nextEnd {
			nextEnd = len(before)
			if i := strings.IndexAny(rest[start:], "\r\n"); i >= 0 {
				replacement, nextEnd = withLineEnds(in.NewString, before[offset+i:]), offset+i
			}
		}
		out.WriteString(replacement)
		shown, rest = shown[at+len(old):], rest[end:]
	}
	return out.String() + rest, "Replaced " + count(n, "occurrence") + " in", nil
}

var errEditTooLarge = fault.New(fault.TooLarge, "The edited file would be over the limit of %d MB, so nothing was changed.",
	workspace.MaxWhole>>20)

func (in editInput) applyRaw(before string) (after, did string, err error) {
	n := strings.Count(before, in.OldString)
	if len(before)+n*(len(in.NewString)-len(in.OldString)) > workspace.MaxWhole {
		return "", "", errEditTooLarge
	}
	return strings.ReplaceAll(before, in.OldString, in.NewString), "Replaced " + count(n, "occurrence") + " in", nil
}

// rawLength is how many bytes of raw make its first n bytes once \r\n has become \n.
func rawLength(raw string, n int) (length int) {
	for range n {
		if strings.HasPrefix(raw[length:], "\r\n") {
			length++
		}
		length++
	}
	return length
}

func linesOf(content, part string) string {
	var numbers []string
	for from := 0; len(numbers) < 5; {
		at := strings.Index(content[from:], part)
		if at < 0 {
			return strings.Join(numbers, ", ")
		}
		numbers = append(numbers, strconv.Itoa(strings.Count(content[:from+at], "\n")+1))
		from += at + len(part)
	}
	return strings.Join(numbers, ", ") + ", …"
}

var lineNumber = regexp.MustCompile(`(?m)^ *\d+\t`)

// maxCompared bounds the time that a failed edit of a huge file takes.
const maxCompared = 20_000

// nearestPassage shows the passage that old was most likely meant to be.
func nearestPassage(content, old string) string {
	if bare := lineNumber.ReplaceAllString(old, ""); bare != old && strings.Contains(content, bare) {
		return "Leave out the line numbers that read_file puts before each line."
	}
	if strings.Contains(workspace.Fold(content), workspace.Fold(old)) {
		return "The text differs only in a kind of space, such as the no-break space \\u00a0. Copy it exactly, " +
			"or choose a part without spaces."
	}
	wanted := strings.Split(strings.TrimSpace(old), "\n")
	anchor := 0 // the longest line is the likeliest to be unique
	for i, line := range wanted {
		if len(line) > len(wanted[anchor]) {
			anchor = i
		}
	}
	key := strings.TrimSpace(wanted[anchor])
	lines := strings.Split(content, "\n")
	best, least := 0, math.MaxInt
	for i, line := range lines {
		if strings.Contains(line, key) {
			best = i
			break
		}
		if i < maxCompared {
			// What a line has beyond the key's length is no mistake: old may be a part of it.
			line = strings.TrimSpace(line)
			if distance := text.Distance(key, line)*4 - max(min(len(line), 200)-len(key), 0)*3; distance < least {
				best, least = i, distance
			}
		}
	}
	first := max(best-anchor, 0)
	passage := strings.Join(lines[first:min(first+len(wanted), len(lines))], "\n")
	return fmt.Sprintf("Copy it exactly, white space included. The nearest text begins at line %d:\n%s", first+1, text.Head(passage, 1000))
}
