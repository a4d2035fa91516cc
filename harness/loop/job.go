package loop

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/workspace"
)

// RunID names the run whose first event is seq.
func RunID(seq uint64) string { return fmt.Sprintf("run-%d", seq) }

// place is a job's place in the queue, or among those at work.
type place struct {
	turn  <-chan struct{}
	leave func()
}

// queue keeps a job in the queue unless it waits for a person, and records whether its turn has come.
// The caller holds mu, as for all methods in this file.
func (r *Runner) queue() error {
	run := r.run
	switch {
	case r.state.Job == nil || r.Join == nil:
	case r.state.Suspended:
		run.leaveQueue()
	case run.place == nil:
		turn, leave := r.Join()
		run.place = &place{turn, leave}
		if !isOpen(turn) {
			break
		}
		r.workers.Go(func() {
			select {
			case <-turn:
			case <-run.ctx.Done():
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.run == run {
				_ = r.queue() // if this fails, mend takes over
			}
		})
	}
	switch queued := run.place != nil && isOpen(run.place.turn); {
	case queued == r.state.Queued:
		return nil
	case queued:
		return r.append(origin{}, &event.RunQueued{})
	}
	run.wake()
	return r.append(origin{}, &event.RunDequeued{})
}

func (run *run) leaveQueue() {
	if run.place != nil {
		run.place.leave()
		run.place = nil
	}
}

// output checks a job's last reply, and makes it the output: as a string, if the agent has no schema for it.
func (t *thread) output(finished *event.RunFinished) (err error) {
	wanted := t.run.agent.Output
	if wanted == nil {
		finished.Output, err = json.Marshal(cite.Mark(t.state.Answer, cite.Align(t.state.Answer, t.state.Citations)))
		return err
	}
	answer, err := conform(t.state.Answer, wanted)
	if err != nil {
		return err
	}
	if finished.Output = json.RawMessage(answer); tooDeep(answer) {
		return errors.New("it is nested thousands of levels deep")
	}
	for field, path := range spec.Files(wanted, finished.Output) {
		file, err := workspace.Find(t.runner.Files, path)
		if err != nil {
			return fmt.Errorf("%s must be the path of a file, and the workspace has no %.200q", field, path)
		}
		finished.Files = append(finished.Files, file.Path)
	}
	return nil
}

// wrapUpJob notes the files that a job's outputs name, and purges those that it is not to keep.
// A run that a limit has stopped keeps all, so that it can be continued.
func (r *Runner) wrapUpJob(agent *Agent, finished *event.RunFinished) error {
	job := r.state.Job
	value, _ := schema.Parse(finished.Output) // a run that failed has none
	said, known := textsOf(value), slices.Concat(job.Named, finished.Files)
	finished.Files = nil
	var purges []event.Data
	var scratch []string
	for _, file := range job.Files.Files() {
		switch {
		case file.Purged:
		case slices.Contains(known, file.Path) || names(said, file.Path):
			finished.Files = append(finished.Files, file.Path)
		case !job.Inputs[file.ID] && !strings.HasPrefix(file.Path, "/outputs/"):
			purges = append(purges, job.Files.Tombstone(file))
			scratch = append(scratch, file.Path)
		}
	}
	slices.Sort(finished.Files)
	finished.Files = slices.Compact(finished.Files)
	if len(purges) == 0 || job.HasSuspended || agent.KeepWorkspace || finished.Limit != "" || job.Stopped && finished.Status != event.Completed {
		return nil
	}
	for _, path := range scratch {
		r.reader.Abort(path)
	}
	return r.append(origin{}, append(purges, &event.WorkspacePruned{Files: len(purges)})...)
}

// textsOf is all the strings in a JSON value, each between line breaks, and once more without the escapes of a link.
func textsOf(value any) string {
	var all strings.Builder
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			all.WriteString("\n" + value + "\n")
			if strings.Contains(value, "%") {
				all.WriteString(escapes.ReplaceAllStringFunc(value, func(s string) string { plain, _ := url.PathUnescape(s); return plain }) + "\n")
			}
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			for key, item := range value {
				walk(key)
				walk(item)
			}
		}
	}
	walk(value)
	return norm.NFC.String(all.String())
}

var escapes = regexp.MustCompile(`(%[[:xdigit:]]{2})+`)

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
