package loop

import (
	"context"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/prompt"
)

// titleGrace is how long a run's end waits for the title, so that nothing follows run.finished.
const titleGrace = 3 * time.Second

// askTitle has the model name the conversation, beside the run that has just started. It tries once:
// the start of the message will do otherwise. The caller holds mu.
func (r *Runner) askTitle(message *event.UserMessage) {
	main, done := r.run.threads[event.Main], make(chan struct{})
	ctx, agent := r.run.ctx, r.run.agent
	r.run.titling = done
	request := prompt.TitleRequest(message)
	r.workers.Go(func() {
		defer close(done)
		_ = fault.Recover(func() error {
			release, err := agent.Model.Queue.Admit(ctx, func(string) {})
			if err != nil {
				return err
			}
			defer release()
			reply, err := main.attempt(ctx, newCall(agent.Model, request))
			if err != nil {
				return err
			}
			return main.locked(ctx, func() error {
				if title := prompt.TitleOf(reply); title != "" && !r.state.Titled { // a person may have been quicker
					return main.append(&event.ConversationRenamed{Title: title})
				}
				return nil
			})
		})
	})
}

func (t *thread) awaitTitle(ctx context.Context, titling chan struct{}) {
	if t.id != event.Main {
		return
	}
	select {
	case <-titling:
	case <-ctx.Done():
	case <-time.After(titleGrace):
	}
	_ = t.locked(ctx, func() error { t.run.titling = nil; return nil }) // the loop meets an ended context next
}
