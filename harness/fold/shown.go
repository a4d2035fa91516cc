package fold

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
)

// maxShown bounds what a thread remembers of the lines that it has seen.
const maxShown = 1000

var grepHit = regexp.MustCompile(`^(/.*?):(\d+)(?: \(.*?\))?: `)

// noteShown remembers which lines a call has shown the model. That outlasts compaction, as the model's notes of them do.
func (t *Thread) noteShown(call *Call) {
	switch call.Outcome.Name {
	case "read_file":
		t.Shown = append(t.Shown, linesRead(call)...)
	case "grep", "search":
		t.Shown = append(t.Shown, linesFound(call.Outcome.Output)...)
	}
	t.Shown = t.Shown[max(len(t.Shown)-maxShown, 0):]
}

func linesRead(call *Call) []cite.Shown {
	var arguments struct {
		Path string `json:"file_path"`
	}
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // a call with broken arguments has no output
	read := cite.Shown{Path: arguments.Path}
	for line := range strings.Lines(call.Outcome.Output) {
		label, _, _ := strings.Cut(line, "\t")
		if number, err := strconv.Atoi(label); err == nil {
			read.First, read.Last = cmp.Or(read.First, number), number
		}
	}
	if read.First == 0 {
		return nil
	}
	return []cite.Shown{read}
}

// linesFound has the first hit last, since the latest counts most.
func linesFound(output string) (hits []cite.Shown) {
	for line := range strings.Lines(output) {
		if hit := grepHit.FindStringSubmatch(line); hit != nil {
			number, _ := strconv.Atoi(hit[2])
			hits = append(hits, cite.Shown{Path: hit[1], First: number, Last: number, Hit: true})
		}
	}
	slices.Reverse(hits)
	return hits
}
