package web

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/markdown"
)

// Transcript is a conversation as a Markdown document. events returns the page of its log that follows after.
func Transcript(ctx context.Context, title string, events func(after uint64) ([]event.Event, error)) (string, error) {
	var t markdown.Transcript
	for after := uint64(0); ctx.Err() == nil; {
		page, err := events(after)
		if err != nil {
			return "", err
		}
		if len(page) == 0 {
			return t.Markdown(ctx, title), nil
		}
		for _, e := range page {
			t.Add(e)
			after = e.Seq
		}
	}
	return "", ctx.Err()
}
