package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// What the call of a row says. Its answers are in its event alone.
const (
	rowDone   = "Done."
	rowFailed = "No cell got a valid answer."
)

func newRowTool(search *tool.Tool, reading []*tool.Tool) *tool.Tool {
	return tool.New(tool.Spec[Work]{
		Name:       tool.ReviewRowName,
		Repeatable: true,
		Run: func(ctx context.Context, env *tool.Env, w Work) (tool.Result, error) {
			answered, err := w.run(ctx, env, search, reading)
			if err != nil {
				return tool.Result{}, err
			}
			result := tool.Result{Text: rowFailed, Effects: []event.Data{answered}}
			if slices.ContainsFunc(answered.Answers, func(a event.Answer) bool { return a.State != Failed }) {
				result.Text = rowDone
			}
			return result, nil
		},
	})
}

// run fails only if the row is to stay as it is.
func (w Work) run(ctx context.Context, env *tool.Env, search *tool.Tool, reading []*tool.Tool) (*event.ReviewAnswered, error) {
	files, err := tool.Attach(ctx, env, w.Paths)
	if err != nil {
		return nil, err
	}
	answered := &event.ReviewAnswered{Review: w.Review, Files: files}
	if !slices.ContainsFunc(files, event.Attachment.IsReadable) && !env.Host.Delegated() {
		answered.Answers = w.all(Unread, lacks(files))
		return answered, nil
	}
	if _, whole := tool.Enclosed(files, env.Host.Window(ctx)); !whole {
		reading = append(slices.Clip(reading), search)
	}
	j := &judge{env: env, columns: w.Columns}
	report, err := env.Host.Delegate(ctx, tool.Task{
		Description: w.briefing(), Files: files, Worker: &tool.Worker{Prompt: prompt.Reviewer, Tools: reading, Vet: j.complaint},
	})
	if refusal, ok := errors.AsType[*fault.Error](err); ok && env.Host.Spent() == nil && ctx.Err() == nil {
		answered.Answers = w.all(Failed, refusal.Message)
		return answered, nil
	} else if err != nil {
		return nil, err
	}
	answered.Files = report.Files // after a restart, those of before
	answered.Answers, _, err = j.judge(ctx, report)
	return answered, err
}

func (w Work) all(state, reason string) (answers []event.Answer) {
	for _, column := range w.Columns {
		answers = append(answers, event.Answer{Column: column.Name, Asked: digestOf(column), State: state, Reason: reason})
	}
	return answers
}

func (w Work) briefing() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Answer for %s:", strings.Join(w.Paths, ", "))
	for _, column := range w.Columns {
		kind := cmp.Or(column.Type, Text)
		if kind == Choice {
			kind = "one of " + string(text.JSON(column.Options))
		}
		fmt.Fprintf(&out, "\n%s (%s): %s", text.JSON(column.Name), kind, column.Question)
	}
	return out.String()
}

// lacks says what of a row's documents could not be read. It is empty if all could.
func lacks(files []event.Attachment) string {
	var all []string
	for _, file := range files {
		among := func(other event.Attachment) bool {
			return file.Folder != "" && workspace.Within(other.Path, file.Folder)
		}
		switch {
		case file.Lacks != "" && len(files) == 1:
			all = append(all, file.Lacks)
		case file.Lacks != "":
			all = append(all, file.Path+": "+file.Lacks)
		case file.Folder != "" && !slices.ContainsFunc(files, among):
			all = append(all, "The files that came with "+file.Path+" are in "+file.Folder+", and are not a part of this row.")
		}
	}
	return text.Head(strings.Join(all, " "), maxText)
}
