package api

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
)

// A conversation's WebSocket sends frames from a cursor, takes commands, and pings. An idle one costs two parked
// goroutines and a timer; the HTTP request behind it is let go.

// SocketOptions says how frames are written.
type SocketOptions struct {
	// Encode turns frames into text messages. It is never called concurrently. With nil, each frame is one JSON message.
	Encode func([]session.Frame) ([][]byte, error)
	// Gather is the least time between writes, so that deltas merge.
	Gather time.Duration
	// Translate, if set, puts the reason for a refused command into the reader's language.
	Translate func(string) string
}

type client struct {
	SocketOptions
	conn         *websocket.Conn
	conversation *session.Conversation
	route        string // for the log
	stored       uint64 // the last event when the socket opened
	frameLimit   int64
	ack          bool
	silentPings  atomic.Int32
	revoked      atomic.Bool
}

// Serve upgrades the request and streams the conversation from ?after=N. It returns
// once the socket is open, so r's context ends while the socket lives on.
// The caller has checked the sign-in and the Origin.
func (s *Sockets) Serve(w http.ResponseWriter, r *http.Request, conversation *session.Conversation, options SocketOptions) {
	var summary state.Summary
	var subscription *session.Subscription
	after, err := SeqAfter(r)
	if err == nil && options.Gather > 0 {
		summary, err = conversation.Summary()
	}
	if err == nil {
		subscription, err = conversation.Subscribe(after)
	}
	if err != nil {
		route.WriteProblem(w, r, err)
		return
	}
	c := &client{
		SocketOptions: options,
		conversation:  conversation,
		route:         r.Pattern,
		stored:        summary.LastSeq,
		frameLimit:    route.JSONLimit(r),
		ack:           r.URL.Query().Get("ack") == "true",
	}
	if c.Encode == nil {
		c.Encode = encodeJSON
	}
	leave := s.join()
	c.conn, err = websocket.Accept(w, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // auth.Site.Guard checks the Origin, and knows the public URL
		OnPongReceived:     func(context.Context, []byte) { c.silentPings.Store(0) },
	})
	if err != nil { // Accept has answered
		subscription.Close()
		leave()
		return
	}
	c.conn.SetReadLimit(-1) // receive has the limit, and can refuse a frame without closing

	ctx, hangUp := context.WithCancel(context.Background())
	release := auth.Who(r).Watch(c.revoke, c.recheckSharing)
	c.pingLater(ctx)
	go func() {
		defer release()
		defer hangUp()
		defer c.finish()
		c.receive()
	}()
	go func() {
		defer leave()
		defer c.finish()
		defer subscription.Close()
		c.forward(ctx, subscription)
	}()
}

// SeqAfter reads the cursor ?after=N, which is 0 if absent.
func SeqAfter(r *http.Request) (uint64, error) {
	text := cmp.Or(r.URL.Query().Get("after"), "0")
	after, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fault.New(fault.Invalid, "The parameter after is %.40q. Give the seq of the last event that you have, or 0.", text)
	}
	return after, nil
}

// revoke takes effect at once, though closing takes a round trip.
func (c *client) revoke() {
	c.revoked.Store(true)
	go func() { _ = c.conn.Close(statusRevoked, "Your access has been revoked.") }() // the peer need not answer
}

// recheckSharing sends a reader away whose conversation's owner has been disabled, of which an idle log says nothing.
func (c *client) recheckSharing() {
	if !c.conversation.ReadOnly() {
		return
	}
	go func() {
		if err := c.conversation.CheckAccess(); err != nil {
			c.closeFor(err)
		}
	}()
}

// finish closes the connection, and keeps a panic to this socket as net/http keeps one to its request.
func (c *client) finish() {
	if cause := recover(); cause != nil {
		slog.Error("socket failed", "route", c.route, "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
	}
	_ = c.conn.CloseNow() // it may be closed already
}

// write blocks for as long as the peer does not read. The pings put an end to that.
func (c *client) write(message []byte) error {
	return c.conn.Write(context.Background(), websocket.MessageText, message)
}

// Sockets is the sockets of a server. http.Server forgets a connection once it is a socket, so shutdown waits on this.
type Sockets struct {
	sync.WaitGroup
	Open atomic.Int64
}

func (s *Sockets) join() (leave func()) {
	s.Add(1)
	s.Open.Add(1)
	return func() { s.Open.Add(-1); s.Done() }
}

const (
	pingInterval = 15 * time.Second // half of the shortest idle time-out that proxies commonly have
	pingWait     = 5 * time.Second
	// maxSilentPings allows a peer two minutes in which it neither answers a ping nor takes a frame.
	maxSilentPings = 8
)

// pingLater pings on a timer until ctx ends, and drops a peer that has stopped reading.
func (c *client) pingLater(ctx context.Context) {
	time.AfterFunc(pingInterval, func() {
		if ctx.Err() != nil {
			return
		}
		if c.silentPings.Add(1) > maxSilentPings {
			_ = c.conn.CloseNow() // a close frame would not be read either
			return
		}
		c.pingLater(ctx)
		wait, cancel := context.WithTimeout(ctx, pingWait)
		defer cancel()
		_ = c.conn.Ping(wait) // a late pong still counts, through OnPongReceived
	})
}
