package loop

import (
	"context"
	"slices"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
)

// checkCitations looks up what the thread has quoted, preferring the places that it has read. It takes the runner's mu.
func (t *thread) checkCitations(ctx context.Context, markdown string) ([]event.Citation, error) {
	return t.checkLinks(ctx, cite.Find(markdown))
}

// Cite implements tool.Host.
func (p *passage) Cite(ctx context.Context, links []cite.Link) ([]event.Citation, error) {
	return p.thread.checkLinks(ctx, links)
}

func (t *thread) checkLinks(ctx context.Context, links []cite.Link) ([]event.Citation, error) {
	t.runner.mu.Lock()
	shown := slices.Clip(t.state.Shown) // it is only ever appended to
	t.runner.mu.Unlock()
	return cite.CheckLinks(ctx, t.run.files, t.text, links, shown)
}

// maxUnverified keeps the event at a job's end small.
const maxUnverified = 200

// unverified lists what a job's reader must be warned of, who sees no page. The caller holds the runner's mu.
func (t *thread) unverified() (all []event.Unverified, err error) {
	job := t.runner.state.Job
	if job == nil {
		return nil, nil
	}
	add := func(in string, citations []event.Citation) {
		for _, c := range citations {
			if !c.Verified && len(all) < maxUnverified {
				all = append(all, event.Unverified{In: in, Path: c.Path, Quote: c.Quote, Problem: c.Problem, Removed: c.Removed})
			}
		}
	}
	add("output", cite.Align(t.state.Answer, t.state.Citations))
	files, err := t.runner.Files.List("/outputs/")
	for _, file := range files {
		add(file.Path, job.Cited[file.Hash])
	}
	return all, err
}
