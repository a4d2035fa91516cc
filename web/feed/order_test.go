package feed

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/ui"
)

func TestCardsStandInTheOrderOfTheCalls(t *testing.T) {
	c := connect(t)
	c.event(&event.AssistantMessage{Calls: []event.Call{{ID: "a", Name: "task"}, {ID: "cell", Name: "eval"}, {ID: "b", Name: "task"}}})
	var page []string
	for _, id := range []string{"b", "cell.10", "a", "cell.2"} {
		started := &event.ToolStarted{Call: id, Name: "task"}
		if strings.Contains(id, ".") {
			started.Parent = "cell"
		}
		for _, p := range c.event(started).Patches {
			if strings.HasSuffix(p.Target, "-cards") {
				at := slices.IndexFunc(page, func(other string) bool { return ui.ID("call", other)+"-card" == p.Before })
				if at < 0 {
					at = len(page)
				}
				page = slices.Insert(page, at, id)
			}
		}
	}
	if want := []string{"a", "cell.2", "cell.10", "b"}; !slices.Equal(page, want) {
		t.Errorf("got %v", page)
	}
}

func TestTheMeterLeavesOutDowntimeAndTheQueue(t *testing.T) {
	c, start := connect(t), time.Now()
	for _, e := range []struct {
		second int
		data   event.Data
	}{
		{0, &event.RunStarted{}}, {0, &event.RunQueued{}}, {100, &event.RunDequeued{}},
		{103, &event.RunClocked{}}, {5000, &event.RunRestarted{}}, {5004, &event.RunFinished{}},
	} {
		c.feed.Event(&event.Event{Time: start.Add(time.Duration(e.second) * time.Second), Thread: event.Main, Data: e.data})
	}
	if got := c.flush().signal("worked"); got != "7000" {
		t.Errorf("worked %s ms", got)
	}
}
