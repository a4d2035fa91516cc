package loop

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Check refuses a log that no Runner could have written.
func Check(replay func(each func(event.Event)) error) error {
	_, err := load(replay)
	return err
}

// load folds a log that may be damaged, or from elsewhere.
func load(replay func(each func(event.Event)) error) (state *fold.State, err error) {
	var seq uint64
	var wrong bool
	apply := func(each func(event.Event), e event.Event) {
		defer func() { wrong = recover() != nil || wrong }() // the fold trusts its events
		seq, wrong = e.Seq, !plausible(e)
		if !wrong {
			each(e)
		}
	}
	state, err = fold.Load(func(each func(event.Event)) error {
		return replay(func(e event.Event) {
			if !wrong {
				apply(each, e)
			}
		})
	})
	if err == nil && (wrong || state.Run == "" && (len(state.Requests) > 0 || state.Main.Next() == fold.RunCalls)) {
		return nil, fault.New(fault.Invalid, "The conversation's log is damaged at event %d.", seq)
	}
	return state, err
}

func plausible(e event.Event) bool {
	switch data := e.Data.(type) {
	case *event.ConversationCreated, *event.LibraryCreated:
		return e.Seq == 1
	case *event.FileChanged:
		clean, err := workspace.CleanFile(data.Path)
		return err == nil && clean == data.Path && data.Size >= 0 && (!data.Unpacked || len(data.Sources) > 0) && data.From != data.Path
	case *event.FileRead:
		return data.Size >= 0
	case *event.ConversationRewound:
		return data.Seq > 0 && data.Seq < e.Seq
	case *event.RunStarted:
		return e.Run != "" && e.Thread == event.Main
	case *event.InputRequested, *event.RunSuspended, *event.RunResumed, *event.RunQueued, *event.ModelStarted:
		return e.Run != ""
	case *event.SubagentStarted, *event.SubagentFinished:
		return e.Thread != event.Main
	}
	return true
}
