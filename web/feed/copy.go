package feed

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/markdown"
)

// toPaste is what "Copy the answer" copies. An answer may be made of several messages, each with its own verdicts.
func (a *answer) toPaste(ctx context.Context) string {
	return markdown.Answer(ctx, &event.AssistantMessage{Text: a.Text, Citations: markdown.Outcomes(a.Text, a.checked...)})
}
