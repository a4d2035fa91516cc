package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/state"
)

// forwarded is a change on its way to a conversation's owner.
type forwarded[C any] struct {
	Conversation string `json:"conversation"`
	Change       C      `json:"change"`
}

// verdict is the owner's answer. With neither Again nor a Message, the change is durable.
type verdict struct {
	Again   bool       `json:"again,omitempty"`
	Code    fault.Code `json:"code,omitempty"`
	Message string     `json:"message,omitempty"`
}

// longestAnswer lets a guardrail's judge take its time.
const longestAnswer = time.Minute

// Forward has a conversation's owner make a change, and returns once the mirror shows it. again says that the owner is to be sought anew.
func (m *Mirror) Forward(ctx context.Context, owner, id string, change any) (again bool, err error) {
	raw, err := json.Marshal(forwarded[any]{id, change})
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, longestAnswer)
	defer cancel()
	if raw, err = m.conn.Ask(ctx, owner, id, raw); err != nil {
		return errors.Is(err, errSilent), err
	}
	var v verdict
	switch err := json.Unmarshal(raw, &v); {
	case err != nil || v.Again:
		return v.Again, err
	case v.Message == state.ErrNoConversation.Error():
		return false, state.ErrNoConversation
	case v.Message != "":
		return false, fault.New(v.Code, "%s", v.Message)
	}
	return false, m.Refresh()
}

// ServeChanges hands try what other nodes Forward to this one.
func ServeChanges[C any](c *Conn, try func(ctx context.Context, id string, change C) (again bool, err error)) error {
	return c.Serve(func(raw []byte) []byte {
		ctx, cancel := context.WithTimeout(context.Background(), longestAnswer/2)
		defer cancel()
		var asked forwarded[C]
		var v verdict
		err := json.Unmarshal(raw, &asked)
		if err == nil {
			v.Again, err = try(ctx, asked.Conversation, asked.Change)
		}
		switch shown, isShown := errors.AsType[*fault.Error](err); {
		case v.Again || err == nil:
		case isShown:
			v.Code, v.Message = shown.Code, shown.Message
		default:
			c.logger.Error("internal error", "conversation", asked.Conversation, "error", err)
			v.Code, v.Message = fault.Unavailable, "The node "+c.Node+" met an internal error. Its log has the details."
		}
		return text.JSON(v)
	})
}
