package feed

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/ui"
)

func jsonOf(name, value string) []byte {
	raw, _ := json.Marshal(map[string]string{name: value})
	return raw
}

func step(id, text, tool string) *event.AssistantMessage {
	return &event.AssistantMessage{Message: id, Text: text, Calls: []event.Call{{ID: id, Name: tool, Arguments: "{}"}}}
}

func (f frame) signal(name string) string {
	for _, p := range f.Patches {
		if p.Op == opSignal && p.Name == name {
			return p.Value
		}
	}
	return ""
}

// entries counts what a frame puts into the main log itself.
func (f frame) entries() (n int) {
	for _, p := range f.Patches {
		if p.Target == logOf(event.Main) {
			n++
		}
	}
	return n
}

func TestWhatFoldsAway(t *testing.T) {
	for name, c := range map[string]struct {
		data    event.Data
		entries int
	}{
		"a remark":                 {step("b", "Next.", "ls"), 0},
		"a long text":              {step("b", strings.Repeat("a", maxRemark+1), "ls"), 2},
		"a question's preamble":    {step("b", "There are two.", "ask_user"), 2},
		"an answer":                {&event.AssistantMessage{Text: "Two."}, 1},
		"an empty reply":           {&event.AssistantMessage{Text: " \n", Reasoning: "Hm.", Stop: "length"}, 0},
		"compaction":               {&event.ContextCompacted{}, 0},
		"a file of the work log":   {&event.FileChanged{File: event.File{Path: "/worklog/a"}}, 0},
		"a file that was uploaded": {&event.FileChanged{File: event.File{Path: "/uploads/a"}}, 1},
	} {
		page := connect(t)
		page.in(event.Main, step("a", "", "ls"), &event.ToolFinished{Call: "a"})
		if got := page.event(c.data).entries(); got != c.entries {
			t.Errorf("%s made %d entries, not %d", name, got, c.entries)
		}
	}
}

func TestCallsFromCodeCostNoBytesEach(t *testing.T) {
	cost := func(tool string, calls int) (int, string) {
		c := connect(t)
		c.event(step("cell", "", "eval"))
		var started, finished []event.Data
		for n := range calls {
			id := fmt.Sprint("cell.", n)
			started = append(started, &event.ToolStarted{Call: id, Name: tool, Parent: "cell"})
			finished = append(finished, &event.FileChanged{File: event.File{Path: "/same"}, Call: id},
				&event.ToolFinished{Call: id, Parent: "cell", Error: strings.Repeat("No.", n%2)})
		}
		markup := c.in(event.Main, slices.Concat(started, finished)...).markup()
		if len(c.feed.calls) != 1 {
			t.Errorf("%d calls are still remembered", len(c.feed.calls))
		}
		return c.sent, markup
	}
	for _, tool := range []string{"write_file", "task"} {
		few, _ := cost(tool, 100)
		many, markup := cost(tool, 10_000)
		if many > few+100 || !strings.Contains(markup, "10,000 calls, 5,000 failed") {
			t.Errorf("%s: 100 calls cost %d bytes, and 10,000 cost %d: %.300s", tool, few, many, markup)
		}
	}
}

func TestANoticeOfACellLeavesNoDraft(t *testing.T) {
	for name, end := range map[string]func(*connection) frame{
		"withdrawn": func(c *connection) frame { return c.delta(event.NoticeDelta, 0, "") },
		"overtaken": func(c *connection) frame { return c.event(&event.ToolStarted{Call: "cell.1", Parent: "cell"}) },
	} {
		c := connect(t)
		c.event(step("cell", "", "eval"))
		if got := c.delta(event.NoticeDelta, 0, "Waiting for memory.").markup(); !strings.Contains(got, "Waiting for memory.") {
			t.Errorf("the notice gave %s", got)
		}
		if got := end(c); !got.has(opRemove, `[data-state="draft"]`) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestALaterRewindTakesBackAnEarlierOne(t *testing.T) {
	c := connect(t)
	for n, item := range []string{"first", "second"} { // events 1 to 4, and 5 to 8
		c.in(event.Main, &event.RunStarted{}, &event.PlanUpdated{Todos: []event.Todo{{Content: item}}},
			&event.ModelCalled{InputTokens: n + 1, Window: 9}, &event.RunFinished{})
	}
	for _, want := range []struct {
		seq                  uint64
		spans, plan, context string
	}{
		{4, `[{"from":4,"to":9}]`, "first", "Context 1 of 9"},
		{9, `[{"from":9,"to":10},{"from":4,"to":9}]`, "first", "Context 1 of 9"},
		{8, `[{"from":8,"to":11}]`, "second", "Context 2 of 9"},
	} {
		got := c.event(&event.ConversationRewound{Seq: want.seq})
		if markup := got.markup(); got.signal("rewound") != want.spans || !strings.Contains(markup, want.plan) || !strings.Contains(markup, want.context) {
			t.Errorf("to %d: got %+v", want.seq, got)
		}
	}
}

func TestAConnectionCanBeginAtAnyEvent(t *testing.T) {
	whole := connect(t)
	whole.in(event.Main, &event.UserMessage{Text: "Go."}, &event.RunStarted{},
		&event.ModelCalled{InputTokens: 5, Window: 9, Truncated: true}, step("a", "", "ls"), &event.ToolFinished{Call: "a"},
		&event.ModelCalled{InputTokens: 6, Window: 9, Truncated: true}, step("b", "", "eval"),
		&event.ToolStarted{Call: "b.1", Name: "task", Parent: "b"})
	whole.in("sub", &event.SubagentStarted{Call: "b.1"}, step("c", "", "ask_user"), &event.InputRequested{Request: "r", Question: "Why?"},
		&event.InputAnswered{Request: "r"}, &event.ToolFinished{Call: "c"}, &event.SubagentFinished{Status: event.Completed})
	whole.in(event.Main, &event.ToolFinished{Call: "b.1", Parent: "b"}, &event.ToolFinished{Call: "b"},
		&event.AssistantMessage{Message: "d", Text: "Hal", Stop: "length"}, &event.AssistantMessage{Message: "e", Text: "ves."})

	rest := func(cut int, before func(*Feed, *event.Event)) []patch {
		c := &connection{t: t, feed: New(t.Context(), ui.Links{})}
		for _, e := range whole.log[:cut] {
			before(c.feed, e)
		}
		c.flush()
		for _, e := range whole.log[cut:] {
			c.feed.Event(e)
		}
		// A new connection also clears away drafts, and the clock goes on.
		return slices.DeleteFunc(c.flush().Patches, func(p patch) bool { return strings.Contains(p.Target, "draft") || p.Name == "worked" })
	}
	for cut := range whole.log {
		if stayed, returned := rest(cut, (*Feed).Event), rest(cut, (*Feed).Recall); !reflect.DeepEqual(stayed, returned) {
			t.Errorf("after event %d:\n%+v\n%+v", cut, stayed, returned)
		}
	}
}

func TestCopiedCallsCountForNothing(t *testing.T) {
	got := connect(t).in(event.Main, &event.ModelCalled{InputTokens: 5, Window: 9},
		&event.ModelCalled{InputTokens: 7, Window: 9, Truncated: true, Copied: true}).markup()
	if !strings.Contains(got, "Context 5 of 9") || !strings.Contains(got, ">5 tokens") || strings.Contains(got, "warning") {
		t.Errorf("got %s", got)
	}
}

func TestThePartsOfALogShowEverythingOnce(t *testing.T) {
	c, texts := connect(t), 0
	text := func() string { texts++; return fmt.Sprintf("text %d.", texts) }
	steps := func(thread string, n int) {
		for range n {
			id := fmt.Sprint(c.seq)
			c.in(thread, step(id, "", "ls"), &event.ToolFinished{Call: id, Output: text()})
		}
	}
	for run := range 30 {
		id := fmt.Sprint("task", run)
		c.in(event.Main, &event.UserMessage{Text: text()}, &event.RunStarted{})
		steps(event.Main, run%3*30)
		c.in(event.Main, step(id, "", "task"), &event.ToolStarted{Call: id, Name: "task"})
		c.in(id, &event.SubagentStarted{Call: id})
		steps(id, run%2*10)
		c.in(id, &event.SubagentFinished{Status: event.Completed})
		c.in(event.Main, &event.ToolFinished{Call: id}, &event.RunFinished{Error: text()})
	}
	var events []event.Event
	for _, e := range c.log {
		events = append(events, *e)
	}
	gaps, shown := regexp.MustCompile(`data-kind="(\w+)" data-from="(\d+)" data-to="(\d+)"`), map[string]int{}
	for parts := []Part{{}}; len(parts) > 0; parts = parts[1:] {
		var got frame
		raw, err := Replay(t.Context(), ui.Links{}, events, parts[0])
		if err != nil || json.Unmarshal(raw, &got) != nil {
			t.Fatal(err, string(raw))
		}
		found := regexp.MustCompile(`text \d+\.`).FindAllString(got.markup(), -1)
		if len(found) > 70 {
			t.Errorf("%+v has %d texts", parts[0], len(found))
		}
		for _, one := range found {
			shown[one]++
		}
		for _, gap := range gaps.FindAllStringSubmatch(got.markup(), -1) {
			var part Part
			_, _ = fmt.Sscan(strings.Join(gap[1:], " "), &part.Kind, &part.From, &part.To)
			if at := slices.IndexFunc(got.Patches, func(p patch) bool { return p.Target == "#"+part.id() }); at >= 0 {
				_, _ = fmt.Sscan(got.Patches[at].Value, &part.To)
			}
			parts = append(parts, part)
		}
	}
	for n := range texts {
		if one := fmt.Sprintf("text %d.", n+1); shown[one] != 1 {
			t.Fatalf("%s is shown %d times", one, shown[one])
		}
	}
}

func TestRounded(t *testing.T) {
	for n, want := range map[int]string{0: "0", 950: "950", 8192: "8.2k", 9990: "10k", 128_000: "128k", 999_700: "1M", 1_540_000: "1.5M"} {
		if got := rounded(t.Context(), n); got != want {
			t.Errorf("%d: got %s, want %s", n, got, want)
		}
	}
}
