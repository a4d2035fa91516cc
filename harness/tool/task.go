package tool

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// The tools whose calls a purge and the page have to know.
const (
	TaskName      = "task" // it delegates
	ReviewName    = "review"
	ReviewRowName = "review_row"
)

// Delegates reports whether the tool gives its arguments to sub-agents.
func (t *Tool) Delegates() bool { return t.Name == TaskName || len(t.Helpers) > 0 }

// Task is what a sub-agent is given.
type Task struct {
	Type        string // empty for the general-purpose one
	Description string
	Schema      json.RawMessage // if set, its summary must satisfy that
	// Files come with the description, each with its text as far as the model's window has room.
	Files  []event.Attachment
	Worker *Worker // nil for a sub-agent like its parent
}

// Worker is a sub-agent for one narrow job. It gets no memory, no list of files, and none of the agent's own prompt.
type Worker struct {
	Prompt string
	Tools  []*Tool // as far as its parent has them
	// Vet returns what is wrong with a final reply, or "". The reply then goes back, once.
	Vet func(context.Context, Report) (complaint string, err error)
}

// Report is a sub-agent's final reply.
type Report struct {
	Text  string
	Files []event.Attachment // that it was given
	// Whole says that all their text came with the description, and Looked that it has used a tool. Shown is what tools have shown it.
	Whole, Looked bool
	Shown         []cite.Shown
}

// Attach describes files for a Task, and waits until they have been read. One that cannot be read says why.
func Attach(ctx context.Context, env *Env, names []string) (files []event.Attachment, err error) {
	for _, name := range names {
		stored, err := workspace.Find(env.Files, name)
		if err != nil {
			return nil, err
		}
		file := event.Attachment{File: stored}
		readable, reading, err := env.Host.Text(ctx, stored)
		switch {
		case err != nil:
		case reading != nil:
			lacks := slices.DeleteFunc(slices.Clone(reading.Notes), func(note string) bool { return note == document.RecognisedNote })
			file.Text, file.Folder, file.Lacks = reading.Text, reading.Folder, text.Head(strings.Join(lacks, " "), 600)
			file.Recognised = len(lacks) < len(reading.Notes)
		case !workspace.IsText(stored):
			err = fault.New(fault.Invalid, "%s is neither a text nor a document.", workspace.Describe(stored))
		default:
			err = checkText(ctx, env.Files, stored)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Invalid {
			file.Lacks = refusal.Message
		} else if err != nil {
			return nil, err
		} else {
			file.TextSize = readable.Size
		}
		if file.TextSize == 0 && file.Lacks == "" {
			file.Lacks = "It is empty."
		}
		files = append(files, file)
	}
	return files, nil
}

func checkText(ctx context.Context, w workspace.Workspace, file event.File) error {
	for _, err := range workspace.TextBlocks(ctx, w, file) {
		if err != nil {
			return err
		}
	}
	return nil
}

// Enclosed says which of a task's files have room for their text. With prose they take a third of the window, and with figures more.
func Enclosed(files []event.Attachment, window int) (each []bool, all bool) {
	room := int64(window) * 6 / 5
	for _, file := range files {
		fits := file.TextSize <= room
		if fits {
			room -= file.TextSize
		}
		each = append(each, fits)
	}
	return each, !slices.Contains(each, false)
}
