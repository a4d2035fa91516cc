package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// These tell a client not to reconnect. Codes from 4000 are the application's.
const statusRevoked, statusDeleted websocket.StatusCode = 4401, 4404

// forward writes the subscription's frames until either end goes away.
func (c *client) forward(ctx context.Context, subscription *session.Subscription) {
	for {
		frames, err := subscription.Next(ctx)
		var messages [][]byte
		if err == nil {
			messages, err = c.Encode(frames)
		}
		if err != nil {
			if ctx.Err() == nil {
				c.closeFor(err)
			}
			return
		}
		for _, message := range messages {
			if c.revoked.Load() {
				<-ctx.Done()
				return
			}
			if c.write(message) != nil {
				return
			}
			c.silentPings.Store(0) // a peer that is working through a backlog has not reached our pings yet
		}
		if !c.behind(frames) {
			time.Sleep(c.Gather)
		}
	}
}

// behind reports whether stored events follow frames, which need no gathering.
func (c *client) behind(frames []session.Frame) bool {
	last := frames[len(frames)-1].Event
	return last != nil && last.Seq < c.stored
}

func (c *client) closeFor(err error) {
	status, reason := websocket.StatusInternalError, "Something went wrong on the server; its log has the cause."
	switch route.ProblemOf(err, c.route).Status {
	case http.StatusServiceUnavailable:
		status, reason = websocket.StatusGoingAway, "The server is going away. Reconnect with ?after."
	case http.StatusNotFound:
		status, reason = statusDeleted, "The conversation was deleted, or is no longer shared with you."
	}
	_ = c.conn.Close(status, reason) // the peer need not answer
}

func encodeJSON(frames []session.Frame) ([][]byte, error) {
	messages := make([][]byte, len(frames))
	for i, frame := range frames {
		var err error
		if messages[i], err = frame.MarshalJSON(); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

// verdict is the `error` or `ack` frame for a command.
type verdict struct {
	Type string `json:"type"`
	Data struct {
		Command string `json:"command"`
		Message string `json:"message,omitempty"`
		Status  int    `json:"status,omitempty"`
	} `json:"data"`
}

// receive does the peer's commands, in order, until the connection ends.
func (c *client) receive() {
	for {
		kind, frame, err := c.conn.Reader(context.Background())
		if err != nil || c.handle(kind, frame) != nil {
			return
		}
	}
}

// handle reads and answers one frame. Its error is the connection's, never the command's.
func (c *client) handle(kind websocket.MessageType, frame io.Reader) error {
	raw, err := route.ReadLimited(frame, c.frameLimit)
	if _, tooLarge := errors.AsType[*fault.Error](err); tooLarge {
		if err = c.answer("", err); err == nil {
			_, err = io.Copy(io.Discard, frame)
		}
		return err
	}
	if err != nil {
		return err
	}
	if kind != websocket.MessageText {
		return c.answer("", fault.New(fault.Invalid, "This frame is binary. Send each command as one JSON object in a text frame."))
	}
	var command loop.Command
	err = route.DecodeJSON(raw, &command)
	if c.revoked.Load() {
		return nil
	} else if err == nil {
		err = c.conversation.Do(command)
	}
	return c.answer(command.ID, err)
}

func (c *client) answer(command string, outcome error) error {
	if outcome == nil && !c.ack {
		return nil
	}
	frame := verdict{Type: "ack"}
	frame.Data.Command = command
	if outcome != nil {
		refusal := route.ProblemOf(outcome, c.route)
		if c.Translate != nil {
			refusal = refusal.Translated(c.Translate)
		}
		frame.Type, frame.Data.Message, frame.Data.Status = "error", refusal.Detail, refusal.Status
	}
	return c.write(text.JSON(frame))
}
