package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestFramesEqualStoredEvents(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t,
		servertest.Call("write_file", `{"file_path":"/outputs/a.md","content":"<ä> & \u2028"}`),
		servertest.Say("It is <written> & done."),
	))
	id := p.NewConversation()
	ws := p.connect(id, "")
	ws.send("Write it.")
	frames := ws.until("run.finished")
	if got := streamed(frames); got != "It is <written> & done." {
		t.Errorf("the deltas add up to %q", got)
	}
	events, replayed := p.rawEvents(id), p.connect(id, "after=0")
	for i, live := range stored(frames) {
		if again := replayed.next(); live.Raw != string(events[i]) || again.Raw != live.Raw || live.Seq != uint64(i+1) {
			t.Errorf("event %d differs:\nlive     %s\nreplayed %s\nlisted   %s", i+1, live.Raw, again.Raw, events[i])
		}
	}
}

func TestBadFramesLeaveTheSocketOpen(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	ws := p.connect(p.NewConversation(), "after=1")
	for _, c := range []struct {
		kind                 websocket.MessageType
		frame, command, part string
	}{
		{websocket.MessageText, `{"type":`, "", "not valid JSON"},
		{websocket.MessageText, ``, "", "not valid JSON"},
		{websocket.MessageText, `"send"`, "", "must be an object"},
		{websocket.MessageText, "{\"text\":\"\xff\"}", "", "UTF-8"},
		{websocket.MessageBinary, sendCommand("a", "Hello."), "", "binary"},
		{websocket.MessageText, `{"type":"dance","id":"b"}`, "b", "dance"},
		{websocket.MessageText, `{"type":"send","text":5,"id":"c"}`, "c", `"text" takes a string`},
		{websocket.MessageText, `{"type":"send","txt":"Hello.","id":"d"}`, "d", `"txt"`},
		{websocket.MessageText, sendCommand("e", strings.Repeat("a", 1<<20+1)), "e", "message"},
		{websocket.MessageText, sendCommand("f", strings.Repeat("a", 3<<20)), "", "--max-json"},
	} {
		must(t, ws.conn.Write(ws.ctx, c.kind, []byte(c.frame)))
		if got := ws.next(); got.Type != "error" || got.Data.Command != c.command || !strings.Contains(got.Data.Message, c.part) {
			t.Errorf("%.60q got %.300s, want an error for %q with %q", c.frame, got.Raw, c.command, c.part)
		}
	}
	ws.send(strings.Repeat("a", 50_000)) // past the library's own default limit
	if users := ofType(ws.until("run.finished"), "message.user"); len(users) != 1 || len(users[0].Data.Text) != 50_000 {
		t.Errorf("want only the last message stored, got %d", len(users))
	}
}

func TestRepeatedCommandIsAcknowledgedAndDoneOnce(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	id := p.NewConversation()
	first := p.connect(id, "")
	first.write(sendCommand("once", "Hello."))
	if acks := ofType(first.until("run.finished"), "ack"); len(acks) > 0 {
		t.Errorf("an ack that nobody asked for: %s", acks[0].Raw)
	}
	p.Kill()
	p.Start()

	again := p.connect(id, fmt.Sprint("ack=true&after=", len(p.Events(id))))
	again.write(sendCommand("once", "Hello."))
	if got := last(again.until("ack")); got.Raw != `{"type":"ack","data":{"command":"once"}}` {
		t.Errorf("got %s", got.Raw)
	}
	p.API("POST", "/conversations/"+id+"/commands", sendCommand("once", "Hello."), nil)
	if log := jsonText(p.Events(id)); strings.Count(log, `"message.user"`) != 1 || len(model.Steps()) != 1 {
		t.Errorf("the command was done again: %s", log)
	}
}

func TestJoiningMidAnswerGivesTheTextSoFarThenTheRest(t *testing.T) {
	t.Parallel()
	const before, rest = "Die Frist beträgt 九十四 ", "Tage, ab Zugang."
	hold := servertest.NewHold()
	p := startServer(t, servertest.NewModel(t, servertest.Reply{Text: before, Hold: hold, Rest: rest}))
	id := p.NewConversation()
	first := p.connect(id, "")
	first.send("How long?")
	seen := stored(first.untilText(before))
	first.drop()

	sockets := map[string]*apiSocket{"joined": p.connect(id, "after=0"), "reconnected": p.connect(id, fmt.Sprint("after=", last(seen).Seq))}
	frames := map[string][]frame{"reconnected": seen}
	for name, ws := range sockets {
		frames[name] = append(frames[name], ws.untilText(before)...)
	}
	hold.Release()
	for name, ws := range sockets {
		all := slices.Concat(frames[name], ws.until("run.finished"))
		offset := 0
		for _, delta := range ofType(all, "delta") {
			if delta.Data.Offset != offset {
				t.Errorf("%s: after %d characters came %s", name, offset, delta.Raw)
			}
			offset += len([]rune(delta.Data.Text))
		}
		if replies := ofType(all, "message.assistant"); streamed(all) != before+rest || len(replies) != 1 || replies[0].Data.Text != before+rest {
			t.Errorf("%s: streamed %q, and stored %+v", name, streamed(all), replies)
		}
		for i, event := range stored(all) {
			if event.Seq != uint64(i+1) {
				t.Errorf("%s: event %d has seq %d", name, i+1, event.Seq)
			}
		}
	}
}

func TestStalledReaderDelaysNobody(t *testing.T) {
	t.Parallel()
	// A reply goes out as deltas and again as an event: together, more than the kernel buffers for a socket.
	word := strings.Repeat("x", 64<<10) + " "
	long := servertest.Say(strings.Repeat(word, 16))
	const runs = 8
	p := startServer(t, servertest.NewModel(t, slices.Repeat([]servertest.Reply{long}, runs)...), "--context-window", "100000000")
	id := p.NewConversation()
	stalled := p.connect(id, "")
	for range runs {
		p.ask(id, "More.", "completed")
	}
	var caughtUp []frame
	for range runs {
		caughtUp = append(caughtUp, stored(stalled.until("run.finished"))...)
	}
	if replies := ofType(caughtUp, "message.assistant"); len(replies) != runs || last(caughtUp).Seq != uint64(len(caughtUp)) {
		t.Errorf("the reader that woke up got %d replies in %d events, up to seq %d", len(replies), len(caughtUp), last(caughtUp).Seq)
	}
}

func TestDeletingClosesSocketsForGood(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	id := p.NewConversation()
	ws := p.connect(id, "")
	p.API("DELETE", "/conversations/"+id, "", nil)
	if status := ws.closeStatus(); status != 4404 {
		t.Errorf("closed with %d", status)
	}
}
