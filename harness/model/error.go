package model

import "time"

// Error is a failed model call.
type Error struct {
	// Message says what happened and what to do. It is shown and stored, so it never holds a key.
	Message    string
	Transient  bool          // the same request may work later
	Busy       bool          // with Transient: the provider takes nobody's requests just now
	Begun      bool          // with Transient: a reply was under way, so every further try may be billed
	Persistent bool          // it was transient, and retrying did not help
	RetryAfter time.Duration // how long the provider asked us to wait; 0 if it did not say

	NoAPI bool // the server does not serve the protocol at this URL

	Overflow  bool // the prompt has to be smaller
	Window    int  // with Overflow, the context window in tokens, if the provider named it
	Contended bool // with Overflow: requests in parallel may have filled one window between them
	// TokensPerMinute is the account's cap, if the provider named it. With Overflow, the prompt alone is larger.
	TokensPerMinute int
}

func (e *Error) Error() string { return e.Message }
