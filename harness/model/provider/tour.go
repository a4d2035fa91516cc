package provider

import (
	"context"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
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
	if row, isRow := tourRowReply(request.Messages); isRow {
		return row, nil
	}
	reply := nextTourReply(request.Messages)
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

const tourOver = "This tour is a script, so it cannot answer that. Set up a model and start a new conversation to ask your own questions."

// toolOutputs holds the latest output of each tool, by the tool's name.
type toolOutputs map[string]string

// A tourStep makes a reply from the results so far.
type tourStep func(toolOutputs) *model.Reply

func nextTourReply(messages []*model.Message) *model.Reply {
	steps, taken := tourListing, 0
	tools, outputs := map[string]string{}, toolOutputs{}
	for _, message := range messages {
		switch {
		case message.Failed, message.Role == model.Assistant && len(message.Calls) == 0:
			return &model.Reply{Text: tourOver}
		case message.Role == model.Assistant:
			taken++
			for _, call := range message.Calls {
				tools[call.ID] = call.Name
			}
		case message.Role == model.Result:
			outputs[tools[message.CallID]] = message.Text
		case taken == 0 && strings.Contains(message.Text, TourReviewQuestion):
			steps = tourWithReview
		case taken == 0 && strings.Contains(message.Text, "with a chart"):
			steps = tourAnalysis
		}
	}
	return steps[taken](outputs) // the last step calls nothing, so none is taken after it
}

// tourArguments are those of every tool that the tour calls.
type tourArguments struct {
	Pattern  string   `json:"pattern,omitempty"`
	Path     string   `json:"path,omitempty"`
	FilePath string   `json:"file_path,omitempty"`
	Offset   int      `json:"offset,omitempty"`
	Limit    int      `json:"limit,omitempty"`
	Content  string   `json:"content,omitempty"`
	Code     string   `json:"code,omitempty"`
	Todos    []todo   `json:"todos,omitempty"`
	Type     string   `json:"type,omitempty"`
	Title    string   `json:"title,omitempty"`
	X        string   `json:"x,omitempty"`
	Y        []string `json:"y,omitempty"`
	Rows     []outage `json:"rows,omitempty"`
}

type todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

func tourCall(tool string, with tourArguments) model.Call {
	return model.Call{Name: tool, Arguments: string(text.JSON(with))}
}

func say(text string, calls ...model.Call) *model.Reply {
	return &model.Reply{Text: text, Calls: calls}
}

// tourPlan has the first done items completed, and the next in progress.
func tourPlan(done int) model.Call {
	todos := []todo{
		{"Find the failures and compute the figures", "pending"},
		{"Read about the longest outage", "pending"},
		{"Draw a chart and write the report", "pending"},
	}
	for i := range done {
		todos[i].Status = "completed"
	}
	if done < len(todos) {
		todos[done].Status = "in_progress"
	}
	return tourCall("write_todos", tourArguments{Todos: todos})
}
