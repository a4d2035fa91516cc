package server_test

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestTheViewerShowsWhatLibreOfficeConverted(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil && os.Getenv("CI") == "" {
		t.Skip("LibreOffice (soffice) is not installed")
	}
	t.Parallel()
	server := startServer(t, servertest.NewModel(t))
	id := server.NewConversation()
	// Excel 2's records: the beginning, a text in A1, and the end.
	const workbook = "\x09\x00\x04\x00\x02\x00\x10\x00" + "\x04\x00\x0C\x00\x00\x00\x00\x00\x00\x00\x00\x04Rent" + "\x0A\x00\x00\x00"
	for _, c := range []struct{ path, content, tag string }{{"/uploads/a.xls", workbook, "td"}, {"/uploads/a.rtf", `{\rtf1 Rent}`, "p"}} {
		server.Upload(id, c.path, c.content)
		if shown := server.previewed(id, c.path, c.tag); !slices.Contains(shown, "Rent") {
			t.Errorf("%s shows %q", c.path, shown)
		}
	}
}
