// Package model owns what the loop knows of a language model. The protocols are in package provider.
package model

import (
	"context"
	"encoding/json"
)

// Client speaks one protocol to one model. It is safe for concurrent use.
type Client interface {
	// Complete makes one attempt at a streamed reply and hands its pieces to emit, from the calling goroutine.
	// A stream that ends early is an error. Errors are *Error, unless ctx ended.
	Complete(ctx context.Context, request *Request, emit func(Piece)) (*Reply, error)
	// List names the models that the provider offers.
	List(ctx context.Context) ([]Info, error)
}

// Info is an entry of a provider's model list.
type Info struct {
	Name          string
	ContextWindow int  // tokens; 0 if the provider does not say
	Provisional   bool // the window is settled only when the server loads the model
}

// Request is one call of a model. A client changes nothing in it but the Prepared caches.
type Request struct {
	Purpose string // sent as X-Werkbank-Purpose
	// Conversation is the same for all requests that share a prefix, for providers that route their cache by a key.
	Conversation string
	Effort       string // low, medium or high; empty for the model's default
	System       string
	Tools        []*Tool
	Messages     []*Message
}

// Tool is a tool as the model is told of it. It is immutable and shared by all conversations.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
	Prepared    Prepared
}

// Role says who wrote a Message.
type Role string

// An Assistant message's calls are followed by one Result each, in the order of the calls.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "tool"
)

// Message is one immutable entry of a context.
type Message struct {
	Role     Role
	Text     string
	Images   []Image         // User: shown before the text
	Calls    []Call          // Assistant
	Native   json.RawMessage // Assistant: the Reply's, which may come from another protocol or model
	CallID   string          // Result
	Failed   bool            // Result
	Prepared Prepared
}

// Call is a tool call as the model wrote it.
type Call struct {
	ID        string // in a Reply it may be empty or used before; the loop then gives it another
	Name      string
	Arguments string // not always valid JSON
}

// Reply is a model's whole answer to a Request.
type Reply struct {
	Text      string
	Reasoning string // for people to read
	Calls     []Call
	Native    json.RawMessage // what must go back unchanged in later requests; nil if nothing must
	Stop      Stop
	Usage     Usage
}

// Stop says why a Reply ended.
type Stop string

// The ways in which a Reply ends.
const (
	Whole   Stop = ""
	Length  Stop = "length"  // the output limit cut it short
	Refusal Stop = "refusal" // the provider's filter ended it
)

// Usage is the provider's count of tokens; zero if it gave none.
type Usage struct {
	Input      int // the whole prompt, cached or not
	Output     int
	Cached     int // the part of Input that was read from a cache
	CacheWrite int // the part of Input that was written to one
}

// Piece is a part of a reply as it streams. The Text pieces add up to the Reply's text.
type Piece struct {
	Text      string
	Reasoning string
	CallName  string // set once, when a call begins
	Arguments string // more of the latest call's arguments
}
