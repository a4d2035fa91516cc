package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

// BeginJob appends a title, a first message and the start of a run to a job's first events: its ConversationCreated,
// and then its files. A Runner that is opened on them does the job.
func (a *Agent) BeginJob(events []event.Event) ([]event.Event, error) {
	first := events[0]
	created, d := first.Data.(*event.ConversationCreated), a.definition()
	if _, err := a.resolve(event.ModelChosen{}); err != nil {
		return nil, err
	}
	for field, name := range spec.Files(d.Input, created.Input) {
		if !slices.Contains(created.Job.Files, name) {
			return nil, fault.New(fault.Invalid,
				"input.%s: the job has no file %.200q. Send the file itself, under the name of this input.", field, name)
		}
	}
	shown := d.ShownInput(created.Input)
	words := "Begin."
	if len(shown) > 0 {
		words = text.IndentedJSON(shown)
	}
	add := func(run string, data event.Data) {
		seq := uint64(len(events)) + 1
		events = append(events, event.Event{Seq: seq, Time: first.Time, Run: run, Thread: event.Main, Actor: first.Actor, Data: data})
	}
	add("", &event.ConversationRenamed{Title: jobTitle(created, shown)})
	run := loop.RunID(uint64(len(events)) + 1)
	add(run, &event.UserMessage{Text: words, Files: created.Job.Files})
	add(run, &event.RunStarted{Revision: a.Revision, Version: a.Version, Memory: d.Memory.Space})
	return events, nil
}

func jobTitle(created *event.ConversationCreated, shown map[string]any) string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		switch value := shown[name].(type) {
		case json.Number:
			values = append(values, fmt.Sprint(value))
		case string:
			if slices.Contains(created.Job.Files, value) {
				value = path.Base(value)
			}
			values = append(values, value)
		}
	}
	about := strings.Join(strings.Fields(strings.Join(values, ", ")), " ")
	return cmp.Or(text.Clip(about, 80), created.Agent)
}
