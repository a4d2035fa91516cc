package api

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session"
)

// openSocket connects to a new conversation, which has one event. The server's end closes ended.
func openSocket(t *testing.T, query string, onPing func(context.Context, []byte) bool) (conn *websocket.Conn, ended chan struct{}) {
	return openWith(t, query, onPing, func(*session.Conversation) SocketOptions { return SocketOptions{} })
}

func openWith(t *testing.T, query string, onPing func(context.Context, []byte) bool, prepare func(*session.Conversation) SocketOptions) (conn *websocket.Conn, ended chan struct{}) {
	store, err := session.Open(session.Config{Dir: t.TempDir(), Agent: func(loop.AgentRef) (*harness.Agent, error) { return &harness.Agent{}, nil }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	summary, err := store.Start("owner", session.Start{Agent: "advanced"})
	if err != nil {
		t.Fatal(err)
	}
	conversation, err := store.Conversation(summary.ID, "owner")
	if err != nil {
		t.Fatal(err)
	}
	ended = make(chan struct{})
	dial := servertest.ServeInMemory(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var open Sockets
		open.Serve(w, r, conversation, prepare(conversation))
		open.Wait()
		close(ended)
	}))
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return dial(), nil }}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}, OnPingReceived: onPing}
	conn, _, err = websocket.Dial(t.Context(), "ws://localhost/?"+query, options) //nolint:bodyclose // Dial owns the body
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = conn.CloseNow()
		<-ended
	})
	return conn, ended
}

func endsWithin(ended chan struct{}, limit time.Duration) bool {
	select {
	case <-ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func TestQuietSocketIsPingedAndKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pings atomic.Int32
		conn, ended := openSocket(t, "after=1", func(context.Context, []byte) bool { pings.Add(1); return true })
		conn.CloseRead(t.Context())
		if endsWithin(ended, time.Hour+time.Second) || pings.Load() != 240 {
			t.Errorf("want the socket open after an hour, and 240 pings; got %d", pings.Load())
		}
	})
}

func TestSocketThatAnswersNoPingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, ended := openSocket(t, "after=1", func(context.Context, []byte) bool { return false })
		conn.CloseRead(t.Context())
		if endsWithin(ended, 2*time.Minute) || !endsWithin(ended, time.Minute) {
			t.Error("want the socket dropped in its third minute")
		}
	})
}

func TestSocketThatStallsMidFrameIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, ended := openSocket(t, "after=0", nil)
		if endsWithin(ended, 2*time.Minute) || !endsWithin(ended, time.Minute) {
			t.Error("want the socket dropped in its third minute")
		}
	})
}
