package feed

import (
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func TestACallThroughUseToolShowsTheToolThatIsMeant(t *testing.T) {
	wrapped := event.Call{ID: "c1", Name: "use_tool", Arguments: `{"name": "erp_send", "arguments": "{\"file_path\": \"/a.pdf\"}"}`}
	got := connect(t).event(&event.AssistantMessage{Message: "m1", Calls: []event.Call{wrapped}}).markup()
	if !strings.Contains(got, "erp_send</bdi> /a.pdf") || strings.Contains(got, "use_tool") {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheBuiltInSearchHasPassages(t *testing.T) {
	output := "/a.md:3 (Rent): It is due\n/b.md:1: is quoted here\n\n/a.md:9: Later\n[Nearly the same is in /c.md]"
	call := &event.ToolFinished{Name: "search", Output: output}
	if isSearch(call) {
		t.Error("a tool that has read no file is taken for the built-in search")
	}
	call.Sources = []event.Source{{Path: "/a.md", Hash: "1"}}
	want := []string{"/a.md:3 (Rent): It is due\n/b.md:1: is quoted here", "/a.md:9: Later", "[Nearly the same is in /c.md]"}
	if got := passagesOf(call); !isSearch(call) || !slices.Equal(got, want) {
		t.Errorf("the passages are %q", got)
	}
}
