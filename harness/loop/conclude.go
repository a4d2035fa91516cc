package loop

import (
	"encoding/json"
	"fmt"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
)

const maxRepairs = 3

// conclude ends the thread with its last reply, or sends that back. The caller holds the runner's mu.
func (t *thread) conclude() (ended bool, err error) {
	summary, finished := t.state.Answer, &event.RunFinished{Status: event.Completed}
	switch {
	case t.id != event.Main && t.state.Task.Schema != nil:
		summary, err = conform(summary, t.state.Task.Schema)
	case t.id == event.Main && t.runner.state.Job != nil:
		err = t.output(finished)
	}
	complaint := cite.Complaint(t.state.Citations)
	switch {
	case err != nil && t.state.Repairs < maxRepairs:
		reason := fmt.Sprintf("Your reply does not satisfy the schema: %v. Reply again, with the JSON alone.", err)
		return false, t.append(&event.ReplyRejected{Schema: true, Reason: reason})
	case err != nil:
		return false, fault.New(fault.Invalid, "After %d tries its answer still does not satisfy the schema: %v.", maxRepairs+1, err)
	case complaint != "" && !t.state.Recited && !t.run.agent.Standard && t.worker == nil:
		return false, t.append(&event.ReplyRejected{Reason: complaint + " Then give your whole answer again."})
	case t.id == event.Main:
		finished.Warned = t.runner.state.Spent.Warned
		finished.Unverified, err = t.unverified()
		if err != nil {
			return false, err
		}
		return true, t.runner.endRun(origin{}, finished)
	}
	return true, t.append(t.completed(summary))
}

// completed marks the citations that stay unverified, since the parent sees only the summary.
func (t *thread) completed(summary string) *event.SubagentFinished {
	finished := &event.SubagentFinished{Status: event.Completed, Summary: summary, Citations: cite.Align(summary, t.state.Citations)}
	if marked := cite.Mark(summary, finished.Citations); t.state.Task.Schema == nil || json.Valid([]byte(marked)) {
		finished.Summary = marked
	}
	return finished
}

// conform returns the JSON of an answer that satisfies the schema.
func conform(answer string, wanted json.RawMessage) (string, error) {
	answer = schema.Unfenced(answer)
	value, err := schema.Parse([]byte(answer))
	if err != nil {
		return "", fmt.Errorf("it is not valid JSON (%w)", err)
	}
	compiled, err := schema.Compile(wanted)
	if err != nil {
		return "", err
	}
	return answer, compiled.Validate(value)
}
