package provider

import (
	"context"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/model"
)

// TourWindow is the context window that the script claims.
const TourWindow = 100_000

// Tour is a model.Client that plays the tour. It knows nothing of the sample but what tool results tell it.
type Tour struct{}

// List names no models.
func (Tour) List(context.Context) ([]model.Info, error) { return nil, nil }

// wordPause makes the text stream at a pace that people can follow.
const wordPause = 20 * time.Millisecond

// Complete plays the step that the conversation has come to.
func (Tour) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	reply := next(request.Messages)
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		emit(model.Piece{Text: word})
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wordPause):
		}
	}
	return reply, nil
}

const over = "This tour is a script, so it cannot answer that. Set up a model and start a new conversation to ask your own questions."

// results holds the latest output of each tool, by the tool's name.
type results map[string]string

// A step makes a reply from the results so far.
type step func(results) *model.Reply

func next(messages []*model.Message) *model.Reply {
	steps, taken := listing, 0
	tools, outputs := map[string]string{}, results{}
	for _, message := range messages {
		switch {
		case message.Failed, message.Role == model.Assistant && len(message.Calls) == 0:
			return &model.Reply{Text: over}
		case message.Role == model.Assistant:
			taken++
			for _, call := range message.Calls {
				tools[call.ID] = call.Name
			}
		case message.Role == model.Result:
			outputs[tools[message.CallID]] = message.Text
		case taken == 0 && strings.Contains(message.Text, "with a chart"):
			steps = analysis
		}
	}
	return steps[taken](outputs) // the last step calls nothing, so none is taken after it
}
