package session

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
)

// question is a change on its way to a conversation's owner.
type question struct {
	Conversation string `json:"conversation"`
	Change       change `json:"change"`
}

// verdict is the owner's answer. With neither Again nor a Message, the change is durable.
type verdict struct {
	Again   bool       `json:"again,omitempty"`
	Code    fault.Code `json:"code,omitempty"`
	Message string     `json:"message,omitempty"`
}

// longestAnswer lets a guardrail's judge take its time.
const longestAnswer = time.Minute

func (n *node) forward(ctx context.Context, owner, id string, c change) (again bool, err error) {
	raw, err := json.Marshal(question{id, c})
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, longestAnswer)
	defer cancel()
	if raw, err = n.conn.Ask(ctx, owner, id, raw); err != nil {
		return errors.Is(err, cluster.ErrSilent), err
	}
	var v verdict
	switch err := json.Unmarshal(raw, &v); {
	case err != nil || v.Again:
		return v.Again, err
	case v.Message == errNotFound.Error():
		return false, errNotFound
	case v.Message != "":
		return false, fault.New(v.Code, "%s", v.Message)
	}
	return false, n.refresh() // so that whoever has asked finds it in the list
}

func (n *node) answer(raw []byte) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), longestAnswer/2)
	defer cancel()
	var asked question
	var v verdict
	err := json.Unmarshal(raw, &asked)
	if err == nil {
		err = n.store.hold(asked.Conversation, func(l *live, file *logfile.File) (err error) {
			_, v.Again, err = n.try(ctx, l, file, asked.Change)
			return err
		})
	}
	if shown, ok := errors.AsType[*fault.Error](err); v.Again || errors.Is(err, errClosed) || asked.Change.Read != nil && ctx.Err() != nil {
		v.Again = true
	} else if ok {
		v.Code, v.Message = shown.Code, shown.Message
	} else if err != nil {
		n.store.config.Logger.Error("internal error", "conversation", asked.Conversation, "error", err)
		v.Code, v.Message = fault.Unavailable, "The node "+n.conn.Node+" met an internal error. Its log has the details."
	}
	raw, _ = json.Marshal(v) // strings encode
	return raw
}
