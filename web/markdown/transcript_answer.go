package markdown

import (
	"context"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
)

// Answer is a reply to paste elsewhere: a citation, whose link works only here, becomes [1] and a line below the text.
func Answer(ctx context.Context, reply *event.AssistantMessage) string {
	var sources []string
	text := replaceCitations(reply, func(citation event.Citation) string {
		mark := fmt.Sprintf("[%d]", len(sources)+1)
		sources = append(sources, mark+" "+source(ctx, citation, func(words string) string { return words }))
		return mark
	})
	if len(sources) == 0 {
		return text
	}
	return strings.TrimRight(text, "\n") + "\n\n" + strings.Join(sources, "\n")
}
