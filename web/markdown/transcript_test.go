package markdown

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func markdownOf(t *testing.T, title string, log ...event.Data) string {
	var transcript Transcript
	for i, data := range log {
		transcript.Add(event.Event{Seq: uint64(i + 1), Thread: event.Main, Data: data})
	}
	transcript.Add(event.Event{Seq: 1000, Thread: "other", Data: &event.AssistantMessage{Text: "A sub-agent's words."}})
	return transcript.Markdown(t.Context(), title)
}

func TestAWholeConversation(t *testing.T) {
	got := markdownOf(t, "Lease <b>",
		&event.UserMessage{Text: "1. Is *this* long?", Files: []string{"/uploads/a_b.pdf"}},
		&event.InputRequested{Request: "r", Question: "Which year?", Options: []string{"2024", "2025"}},
		&event.InputAnswered{Request: "r", Decision: "respond", Text: "2025\n```"},
		&event.FileChanged{File: event.File{Path: "/outputs/report.md"}, Call: "c"},
		&event.FileChanged{File: event.File{Path: "/outputs/report.md"}, Call: "d"},
		&event.AssistantMessage{Text: "Misquoted."},
		&event.ReplyRejected{},
		&event.AssistantMessage{Text: "It is 94 da", Stop: "length"},
		&event.AssistantMessage{
			Text:      `ys [1](cite:/a.pdf "94 days"), says [the annex](cite:/a.pdf "never").`,
			Citations: []event.Citation{{Path: "/a.pdf", Quote: "94 days", Verified: true, Section: "page 3"}, {Path: "/a.pdf", Quote: "never"}},
		},
		&event.RunFinished{Status: event.Completed},
		&event.UserMessage{Text: "Code, please."},
		&event.AssistantMessage{Text: "```js\nlet a", Stop: "cancelled"},
		&event.RunFinished{Status: event.Cancelled},
	)
	want := strings.Join([]string{
		`# Lease \<b\>`, "## You", `1\. Is \*this\* long?`, "**Attached:**", `- /uploads/a\_b.pdf`,
		"## Werkbank", "**Question:** Which year?", "- 2024\n- 2025", "## You", "````text\n2025\n```\n````",
		"## Werkbank", "It is 94 days [^source-1], says the annex[^source-2].", "**Deliverables:**", "- /outputs/report.md",
		"## You", "Code, please.", "## Werkbank", "```js\nlet a\n```", "*The run was stopped.*",
		"[^source-1]: /a.pdf, page 3: “94 days” (verified)\n[^source-2]: /a.pdf: “never” (not verified)\n",
	}, "\n\n")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRewindsDecideWhatIsInForce(t *testing.T) {
	log := []event.Data{
		&event.UserMessage{Text: "one"}, &event.UserMessage{Text: "two"}, &event.ConversationRewound{Seq: 1},
		&event.UserMessage{Text: "three"}, &event.ConversationRewound{Seq: 2},
	}
	for events, want := range map[int]string{4: "one\n\nthree\n", 5: "one\n\ntwo\n"} {
		if got := markdownOf(t, "T", log[:events]...); got != "# T\n\n## You\n\n"+want {
			t.Errorf("after %d events: %q", events, got)
		}
	}
}
