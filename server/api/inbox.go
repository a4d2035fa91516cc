package api

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session"
)

type inbox struct {
	Waiting []session.Waiting `json:"waiting"`
}

func (c Config) inbox(r *call, _ none) (inbox, error) {
	waiting, err := c.Store.Inbox(r.who.Name)
	return inbox{waiting}, err
}

type answer struct {
	Decision  string          `json:"decision"`
	Text      string          `json:"text,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Remember  *bool           `json:"remember,omitempty"`
}

func (c Config) answer(r *call, body answer) (none, error) {
	return none{}, c.Store.Answer(r.PathValue("conversation"), r.who.Name, loop.Command{
		Request: r.PathValue("request"), Decision: body.Decision, Text: body.Text, Arguments: body.Arguments, Remember: body.Remember,
	})
}
