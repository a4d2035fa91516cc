package loop

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/purge"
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
				_ = r.queue() // if this fails, retryReload takes over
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
	finished.Output = json.RawMessage(answer)
	if tooDeep(answer) {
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
func (r *Runner) wrapUpJob(agent *Agent, finished *event.RunFinished) error {
	job := r.state.Job
	named, scratch := purge.JobFiles(job, finished)
	finished.Files = named
	if len(scratch) == 0 || agent.KeepWorkspace || !purge.MayPrune(job, finished) {
		return nil
	}
	var tombstones []event.Data
	for _, file := range scratch {
		r.reader.Cancel(file.Path)
		tombstones = append(tombstones, job.Files.Tombstone(file))
	}
	return r.append(origin{}, append(tombstones, &event.WorkspacePruned{Files: len(scratch)})...)
}
