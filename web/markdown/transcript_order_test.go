package markdown

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func TestTheOrderIsThatOfThePage(t *testing.T) {
	got := markdownOf(t, "T",
		&event.UserMessage{Text: "start"},
		&event.UserMessage{Text: "steer"},
		&event.UserMessage{Text: "again"},
		&event.AssistantMessage{Text: "unsteered", Seen: 1},
		&event.InputRequested{Request: "a", Question: "first"},
		&event.InputRequested{Request: "b", Question: "second"},
		&event.InputAnswered{Request: "b", Decision: "respond", Text: "answer"},
		&event.UserMessage{Text: "instead"},
		&event.InputAnswered{Request: "a", Decision: "declined"},
		&event.AssistantMessage{Text: "steered", Seen: 9},
		&event.InputRequested{Request: "c", Question: "open"},
	)
	words := strings.Fields(strings.NewReplacer("# T", "", "## You", "", "## Werkbank", "", "**Question:**", "").Replace(got))
	if want := "start unsteered steer again second answer first instead steered open"; strings.Join(words, " ") != want {
		t.Errorf("got %v, want %s", words, want)
	}
}
