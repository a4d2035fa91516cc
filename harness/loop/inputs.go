package loop

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// spareInputs refuses the effects of any tool that would change or delete a job's input, which is the record of
// what the job was given. The caller holds the runner's mu.
func (r *Runner) spareInputs(effects []event.Data) error {
	job := r.state.Created.Job
	if job == nil {
		return nil
	}
	for _, effect := range effects {
		if change, ok := effect.(*event.FileChanged); ok && slices.Contains(job.Files, change.Path) {
			return fault.New(fault.Invalid, "%s is an input of this job, which stays as it was given, so nothing was changed. "+
				"Write the result to a new file in /outputs/, with write_file or write_table.", change.Path)
		}
	}
	return nil
}
