package server_test

import (
	"os"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestACopyOutlivesAPurgeUntilItIsPurgedToo(t *testing.T) {
	t.Parallel()
	copying := map[string]any{"file_path": "/uploads/a.txt", "to": "/outputs/a.txt"}
	p := startServer(t, servertest.NewModel(t, servertest.Call("copy_file", copying), servertest.Say("Copied.")))
	id, content := p.NewConversation(), strings.Repeat(marker+"\n", 50_000)
	p.Upload(id, "/uploads/a.txt", content)
	p.ask(id, "Copy it.", "completed")

	p.API("DELETE", "/conversations/"+id+"/files/uploads/a.txt?purge=true", "", nil)
	same(t, p.Do("GET", conversationPath(id)+"/files/outputs/a.txt", "").Body == content, true)
	p.API("DELETE", "/conversations/"+id+"/files/outputs/a.txt?purge=true", "", nil)
	same(t, strings.Contains(archivedText(t, os.DirFS(p.Data)), marker), false)
}
