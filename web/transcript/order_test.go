package transcript

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness"
)

func TestTheOrderIsThatOfThePage(t *testing.T) {
	got := markdownOf(t, "T",
		&harness.UserMessage{Text: "start"},
		&harness.UserMessage{Text: "steer"},
		&harness.UserMessage{Text: "again"},
		&harness.AssistantMessage{Text: "unsteered", Seen: 1},
		&harness.InputRequested{Request: "a", Question: "first"},
		&harness.InputRequested{Request: "b", Question: "second"},
		&harness.InputAnswered{Request: "b", Decision: "respond", Text: "answer"},
		&harness.UserMessage{Text: "instead"},
		&harness.InputAnswered{Request: "a", Decision: "declined"},
		&harness.AssistantMessage{Text: "steered", Seen: 9},
		&harness.InputRequested{Request: "c", Question: "open"},
	)
	words := strings.Fields(strings.NewReplacer("# T", "", "## You", "", "## Werkbank", "", "**Question:**", "").Replace(got))
	if want := "start unsteered steer again second answer first instead steered open"; strings.Join(words, " ") != want {
		t.Errorf("got %v, want %s", words, want)
	}
}
