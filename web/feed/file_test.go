package feed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func TestReadingProgressGoesToTheRowAndEnds(t *testing.T) {
	page := connect(t)
	page.feed.Delta(&event.Delta{Kind: event.ProgressDelta, Thread: event.Main, Message: "/uploads/a.pdf", Text: "Page 120 of 1340"})
	if got := page.flush(); got.signal("reading") != `["/uploads/a.pdf","Page 120 of 1,340"]` || got.entries() != 0 {
		t.Errorf("progress gave %+v", got)
	}
	if got := page.event(&event.FileRead{Path: "/uploads/a.pdf"}); got.signal("reading") != `["/uploads/a.pdf",""]` || got.entries() != 0 {
		t.Errorf("the reading gave %+v", got)
	}
}

func TestRemarksOnManyDocumentsShareALine(t *testing.T) {
	var readings []event.Data
	for i := range 50 {
		readings = append(readings, &event.FileRead{Path: fmt.Sprint("/uploads/scans/", i), Notes: []string{"Page 2 is a scan."}})
	}
	got := connect(t).in(event.Main, readings...)
	if all := fmt.Sprint(got.Patches); got.entries() != maxRemarked+1 || strings.Count(all, "Page 2 is a scan.") != maxRemarked || !strings.Contains(all, "47 more files") {
		t.Errorf("got %d entries: %s", got.entries(), all)
	}
}
