package feed

import (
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
