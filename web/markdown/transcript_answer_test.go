package markdown

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func TestAnExportedReplyKeepsItsFigures(t *testing.T) {
	var transcript Transcript
	for _, text := range []string{"*About* 12*45 + 3*20", "It is ~5 * 3 in a_b."} {
		transcript.Add(event.Event{Thread: event.Main, Data: &event.AssistantMessage{Text: text}})
	}
	if got := transcript.Markdown(t.Context(), "T"); !strings.Contains(got, "*About* 12\\*45 + 3\\*20\n\nIt is ~5 * 3 in a_b.") {
		t.Errorf("got %s", got)
	}
}
