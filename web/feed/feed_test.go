package feed

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/ui"
)

type connection struct {
	t    testing.TB
	feed *Feed
	seq  uint64
	run  string
	log  []*event.Event
	sent int // bytes
}

func connect(t testing.TB) *connection {
	return &connection{t: t, feed: New(t.Context(), ui.Links{Base: "/chat", Conversation: "c1"})}
}

func (c *connection) event(data event.Data) frame {
	return c.in(event.Main, data)
}

// in sends events of one thread as one frame.
func (c *connection) in(thread string, all ...event.Data) frame {
	for _, data := range all {
		c.seq++
		if _, begins := data.(*event.RunStarted); begins {
			c.run = fmt.Sprint("run-", c.seq)
		}
		e := &event.Event{Seq: c.seq, Run: c.run, Thread: thread, Data: data}
		c.log = append(c.log, e)
		c.feed.Event(e)
	}
	return c.flush()
}

func (c *connection) delta(kind event.DeltaKind, offset int, text string) frame {
	c.feed.Delta(&event.Delta{Kind: kind, Thread: event.Main, Message: "m1", Offset: offset, Text: text})
	return c.flush()
}

func (c *connection) flush() (out frame) {
	raw, err := c.feed.Flush()
	if err == nil {
		err = json.Unmarshal(raw, &out)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	c.sent += len(raw)
	return out
}

func (f frame) markup() string {
	var all strings.Builder
	for _, p := range f.Patches {
		all.WriteString(p.HTML)
	}
	return all.String()
}

func (f frame) has(how op, targetSuffix string) bool {
	return slices.ContainsFunc(f.Patches, func(p patch) bool { return p.Op == how && strings.HasSuffix(p.Target, targetSuffix) })
}

func TestEventsShow(t *testing.T) {
	for want, data := range map[string]event.Data{
		"cut off at the model’s output limit": &event.AssistantMessage{Text: "a", Stop: "length"},
		"declined":                            &event.AssistantMessage{Stop: "refusal"},
		"ended early: novel":                  &event.AssistantMessage{Stop: "novel"},
		"Nothing is listening.":               &event.RunFinished{Status: event.Failed, Error: "Nothing is listening."},
		"stopped":                             &event.RunFinished{Status: event.Cancelled},
		"say of it stays":                     &event.FileChanged{File: event.File{Path: "/a"}, Deleted: true, Purged: true},
		`href="/chat/c/c1/output/1"`:          &event.ToolFinished{Output: strings.Repeat("売", shownOutput)},
		`data-tool="never_started"`:           &event.ToolFinished{Name: "never_started", Error: "Cancelled."},

		`href="/chat/api/v1/conversations/c1/files/a%20b/%23%3F%25"`: &event.ContextCompacted{Path: "/a b/#?%"},
	} {
		if got := connect(t).event(data).markup(); !strings.Contains(got, want) || strings.ContainsRune(got, utf8.RuneError) {
			t.Errorf("%T: want %q in %.500s", data, want, got)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"'><x-hit>`
	c := connect(t)
	for i, got := range []frame{
		c.delta(event.TextDelta, 0, strings.Repeat("a ", 2000)+hostile),
		c.delta(event.TextDelta, 1, hostile),
		c.delta(event.ReasoningDelta, 0, hostile),
		c.delta(event.NoticeDelta, 0, hostile),
		c.event(&event.AssistantMessage{Message: "m1", Text: hostile, Reasoning: hostile + "!", Stop: hostile}),
		c.event(&event.AssistantMessage{Message: hostile, Text: hostile, Reasoning: hostile}),
		c.event(&event.ToolStarted{Call: hostile, Name: hostile, Arguments: []byte(hostile)}),
		c.event(&event.UserMessage{Text: hostile, Files: []string{hostile}}),
		c.event(&event.ToolFinished{Call: hostile, Output: hostile}),
		c.event(&event.FileChanged{File: event.File{Path: "/" + hostile + "/" + hostile}}),
		c.event(&event.FileChanged{File: event.File{Path: hostile}, Deleted: true}),
		c.event(&event.ToolStarted{Call: "cell", Name: "eval", Arguments: jsonOf("code", "// "+hostile)}),
		c.event(&event.ToolStarted{Call: "cell.1", Name: hostile, Parent: "cell"}),
		c.event(&event.ToolFinished{Call: "cell.1", Error: hostile, Parent: "cell"}),
		c.event(&event.ToolStarted{Call: "cell.2", Name: "task", Arguments: jsonOf("description", hostile), Parent: "cell"}),
		c.in(hostile, &event.SubagentStarted{Call: "cell.2", Description: "a\n" + hostile}),
		c.in(hostile, &event.PlanUpdated{Todos: []event.Todo{{Content: hostile, Status: hostile}}}),
		c.in(hostile, &event.InputRequested{Request: hostile, Question: hostile, Options: []string{hostile}}),
		c.in(hostile, &event.InputAnswered{Request: hostile, Decision: "respond", Text: hostile}),
		c.in(hostile, &event.ReplyRejected{Reason: hostile}),
		c.in(hostile, &event.SubagentFinished{Error: hostile}),
		c.event(&event.PlanUpdated{Todos: []event.Todo{{Content: hostile, Status: "in_progress"}}}),
		c.event(&event.ContextCompacted{Stage: hostile, Path: hostile}),
		c.event(&event.RunFinished{Error: hostile}),
	} {
		if markup := got.markup(); strings.Contains(markup, "<x-hit") || !strings.Contains(markup, "&lt;x-hit") {
			t.Errorf("frame %d: %s", i, markup)
		}
		for _, p := range got.Patches {
			if strings.Contains(p.Target, "x-hit") {
				t.Errorf("frame %d has the selector %s", i, p.Target)
			}
		}
	}
}

func TestEventWithoutAViewOnlyMovesTheCursor(t *testing.T) {
	if got := connect(t).event(&event.FileEncodingSet{}); got.Seq != 1 || len(got.Patches) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherThreadStaysOutOfTheMainLog(t *testing.T) {
	c := connect(t)
	c.delta(event.TextDelta, 0, "main")
	c.feed.Delta(&event.Delta{Kind: event.TextDelta, Thread: "sub", Message: "m2", Text: "sub"})
	c.feed.Event(&event.Event{Seq: 1, Thread: "sub", Data: &event.AssistantMessage{Message: "m2", Text: "sub"}})
	got := c.flush()
	for _, p := range got.Patches {
		if strings.Contains(p.Target, ThreadID(event.Main)) || strings.Contains(p.Target, ui.ID("reply", "m1")) {
			t.Errorf("got %+v", p)
		}
	}
	if !got.has(opPut, ThreadID("sub")) {
		t.Errorf("got %+v", got)
	}
}

func TestRetryReplacesTheDraftAndSaysWhy(t *testing.T) {
	c := connect(t)
	c.delta(event.TextDelta, 0, "One.\n\nTwo.\n")
	if got := c.delta(event.NoticeDelta, 0, "Trying again in 2 s."); !strings.Contains(got.markup(), "Trying again in 2 s.") {
		t.Errorf("the notice gave %+v", got)
	}
	if got := c.delta(event.TextDelta, 0, "Anew"); !got.has(opFill, "-text") || got.markup() != "<p>Anew</p>\n" {
		t.Errorf("the new start gave %+v", got)
	}
	if got := c.delta(event.NoticeDelta, 0, ""); !got.has(opFill, "-note") || got.markup() != "" {
		t.Errorf("the end of the notice gave %+v", got)
	}
}

func TestFinishingLeavesSettledTextAlone(t *testing.T) {
	c := connect(t)
	c.delta(event.TextDelta, 0, "One.\n\nTwo.\n")
	got := c.event(&event.AssistantMessage{Message: "m1", Text: "One.\n\nTwo.\nThree."})
	if got.has(opFill, "-text") || strings.Contains(got.markup(), "One") || !strings.Contains(got.markup(), "Three") {
		t.Errorf("got %+v", got)
	}
}

func streamedBytes(t testing.TB, words int) int {
	c, text := connect(t), []byte{}
	for n := range words {
		word := "word "
		if n%60 == 59 {
			word = "end.\n\n"
		}
		c.delta(event.TextDelta, len(text), word)
		text = append(text, word...)
	}
	c.event(&event.AssistantMessage{Message: "m1", Text: string(text)})
	return c.sent
}

func TestStreamingCostIsLinear(t *testing.T) {
	if short, long := streamedBytes(t, 600), streamedBytes(t, 2400); long > short*42/10 {
		t.Errorf("four times the words cost %d bytes instead of %d", long, short)
	}
}
