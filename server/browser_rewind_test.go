package server_test

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserRewinds(t *testing.T) {
	const log = ".bubble, .reply .prose p, .call summary, .file-note .object, #plan summary"
	hold := servertest.NewHold()
	model := servertest.NewModel(t,
		writing("/outputs/a.md", "one"), servertest.Say("First answer."),
		planOf(0, "Write more"), writing("/outputs/b.md", "two"), held(servertest.Say("Second answer."), hold),
		servertest.Say("Another answer."))
	server := startServer(t, model)
	b := signedIn(t, server)
	b.say("First.")
	b.answered("First answer.")
	b.drop(localFile(t, "notes.txt", "Notes."))
	b.sees("#files", "notes.txt")
	b.say("Second,\nin two lines.")
	b.sees(".tail", "Second answer.")
	b.say("And be brief.")
	b.until(`shown(".message:not(.unsent)").length === 3`)
	b.seesExactly(`[data-action="rewind"]`)
	hold.Release()
	b.answered("Another answer.")
	b.until(`shown('[data-action="rewind"]').length === 2`)
	id := b.conversation()
	beforeRewind := last(server.Events(id)).Seq
	whole := evaluate[[]string](b, "shown("+jsonText(log)+")")
	other := signedIn(t, server)
	other.open("/c/" + id)
	other.seesExactly(log, whole...)

	b.click(`.message:has(.chip) [data-action="rewind"]`)
	b.sees("#rewind-dialog", "The files go back too")
	b.look("rewind-asks")
	b.click(`#rewind-dialog [value="confirm"]`)
	kept := []string{"First.", "Wrote /outputs/a.md", "First answer.", "/uploads/notes.txt"}
	for _, tab := range []*browser{b, other} {
		tab.seesExactly(log, kept...)
		tab.seesExactly("#files .name", "a.md", "notes.txt")
	}
	b.until(`$("#text").value === "Second,\nin two lines." && document.activeElement === $("#text")`)
	b.seesExactly("#attachments .chip", "notes.txt")
	b.look("rewound")
	b.enter(0)
	b.answered("done")
	if text := last(model.Steps()).Text(); strings.Contains(text, "Second answer.") || !strings.Contains(text, "Attached: /uploads/notes.txt") {
		t.Errorf("the model then saw: %s", text)
	}
	other.reload()
	other.seesExactly(log, append(kept, "Second, in two lines.", "done")...)

	server.API("POST", "/conversations/"+id+"/commands", jsonText(fields{"type": "rewind", "id": "undo", "seq": beforeRewind}), nil)
	for range 2 {
		b.seesExactly(log, whole...)
		b.seesExactly("#files .name", "a.md", "b.md", "notes.txt")
		b.reload()
	}

	b.click(`[data-action="rewind"]`)
	b.click(`#rewind-dialog [value="confirm"]`)
	b.seesExactly(log)
	b.sees(".welcome", "What shall we work on?")
}
