package loop

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

func deliverables(events []event.Data) (changes []*event.FileChanged) {
	for _, data := range events {
		if change, ok := data.(*event.FileChanged); ok && !change.Deleted && strings.HasPrefix(change.Path, "/outputs/") {
			changes = append(changes, change)
		}
	}
	return changes
}

// checkDeliverables looks up the citations of the Markdown that a call has written, and adds what failed to its result.
func (p *passage) checkDeliverables(ctx context.Context, result tool.Result) (tool.Result, error) {
	r := p.thread.runner
	for _, change := range deliverables(result.Effects) {
		if extension := strings.ToLower(path.Ext(change.Path)); extension != ".md" && extension != ".markdown" {
			continue
		}
		markdown, err := workspace.ReadText(ctx, r.Files, change.File)
		if fault.Is(err, fault.Invalid) { // not text after all
			continue
		} else if err != nil {
			return result, err
		}
		change.Citations, err = p.thread.checkCitations(ctx, markdown)
		if err != nil {
			return result, err
		}
		if complaint := cite.Complaint(change.Citations); complaint != "" {
			result.Notes = append(result.Notes, change.Path+": "+complaint)
		}
	}
	return result, nil
}

// link gives deliverables their sources: what their own call has read, as a query does, or else what the thread's code
// and its sub-agents have.
// The last of events is the call's outcome. The caller holds the runner's mu.
func (p *passage) link(out outcome, events []event.Data) {
	sources := out.sources
	if known := p.thread.state.Sources; p.call.Parent != "" {
		isKnown := func(s event.Source) bool { return slices.Contains(known, s) }
		events[len(events)-1].(*event.ToolFinished).Sources = slices.DeleteFunc(slices.Clone(sources), isKnown)
		if len(sources) == 0 {
			sources = slices.Clone(known)
		}
	} else {
		events[len(events)-1].(*event.ToolFinished).Sources = sources // for a purge: a bound argument may have named the file
	}
	if len(out.sources) == 0 {
		sources = fold.JoinSources(sources, p.thread.state.Gathered)
	}
	for _, change := range deliverables(events) {
		change.Sources = slices.Clone(sources)
		for _, earlier := range p.thread.runner.state.Sources[change.Path] {
			if out.result.Extends && !slices.Contains(sources, earlier) && len(change.Sources) < tool.MaxSources {
				change.Sources = append(change.Sources, earlier)
			}
		}
	}
}
