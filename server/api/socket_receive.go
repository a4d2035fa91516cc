package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/route"
)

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
	if err = route.DecodeJSON(raw, &command); c.revoked.Load() {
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
	message, err := json.Marshal(frame)
	if err != nil {
		return err
	}
	return c.write(message)
}
