package api

import (
	"context"
	"time"
)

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
