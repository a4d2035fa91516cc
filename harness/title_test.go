package harness

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

func TestTheModelNamesTheConversationOnce(t *testing.T) {
	for delay, want := range map[time.Duration]int{time.Second: 1, time.Minute: 0} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t)
			f.agent.Titles, f.agent.Limits.ModelCalls = true, 1
			f.policy = func(ctx context.Context, request *model.Request, _ func(model.Piece)) (*model.Reply, error) {
				if request.Purpose == "title" {
					select {
					case <-time.After(delay):
					case <-ctx.Done():
					}
				}
				return &model.Reply{Text: "“Notice\nperiods”."}, nil
			}
			f.ask("One.")
			f.ask("Two.")
			time.Sleep(time.Hour)
			events := f.Events()
			wantEqual(t, events[len(events)-1].Type(), "run.finished")
			wantEqual(t, len(f.sent()), 3)
			titles := dataOf[*event.ConversationRenamed](events)
			if wantEqual(t, len(titles), want); len(titles) > 0 {
				wantEqual(t, titles[0].Title, "Notice periods")
			}
		})
	}
}
