package harness

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

func TestAStepThatADrainHoldsBackLeavesItsTurnToOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, say("late"))
		queue := &f.agent.Model.queue
		queue.Concurrency = 1
		release, err := queue.Admit(t.Context(), func(string) {})
		f.must(err)
		f.send("Go.")
		synctest.Wait()
		f.runner.Drain(t.Context())
		release()
		synctest.Wait()

		// This stands for the judge of a reply that another conversation is finishing.
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		release, err = queue.Admit(ctx, func(string) {})
		f.must(err)
		release()
		wantEqual(t, len(f.sent()), 0)
		wantEqual(t, len(dataOf[*event.RunFinished](f.Events())), 0)
	})
}

func TestASummaryThatWaitsHoldsUpNoDrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.policy = func(_ context.Context, request *model.Request, _ func(model.Piece)) (*model.Reply, error) {
			if request.Purpose == "summary" {
				return nil, &model.Error{Message: "Overloaded.", Transient: true, Busy: true}
			}
			return &model.Reply{Text: strings.Repeat("A long finding. ", 25_000)}, nil
		}
		f.ask("One.")
		f.ask("Two.")
		f.send("Three.")
		synctest.Wait()
		wantEqual(t, f.lastRequest().Purpose, "summary")
		began := time.Now()
		f.runner.Drain(t.Context())
		wantEqual(t, time.Since(began), 0)
	})
}
