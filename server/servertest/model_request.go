package servertest

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// Request is one request that the model got.
type Request struct {
	Header   http.Header `json:"-"`
	Body     string      `json:"-"` // as it was sent
	Model    string      `json:"model"`
	Effort   string      `json:"reasoning_effort"`
	Stream   bool        `json:"stream"`
	Messages []Message   `json:"messages"`
}

// Message is one message of a Request.
type Message struct {
	Role       string  `json:"role"`
	Content    Content `json:"content"`
	ToolCallID string  `json:"tool_call_id"`
	ToolCalls  []struct {
		ID string `json:"id"`
	} `json:"tool_calls"`
}

// Content is a message's text, whether it came as a string or in parts.
type Content string

// UnmarshalJSON reads either form.
func (c *Content) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		return json.Unmarshal(raw, (*string)(c))
	}
	var parts []struct{ Text Content }
	err := json.Unmarshal(raw, &parts)
	for _, part := range parts {
		*c += part.Text
	}
	return err
}

// Purpose is why the request was made, such as "step".
func (r Request) Purpose() string { return r.Header.Get("X-Werkbank-Purpose") }

// Text is all the messages' content.
func (r Request) Text() string {
	var text strings.Builder
	for _, message := range r.Messages {
		text.WriteString(string(message.Content) + "\n")
	}
	return text.String()
}

// Results are the tool results that follow the last assistant message.
func (r Request) Results() []string {
	var results []string
	for _, message := range r.Messages {
		switch message.Role {
		case "assistant":
			results = nil
		case "tool":
			results = append(results, string(message.Content))
		}
	}
	return results
}

// checkPairing refuses what hosted providers refuse.
func (r Request) checkPairing() error {
	var open []string
	for _, message := range r.Messages {
		if message.Role == "tool" {
			at := slices.Index(open, message.ToolCallID)
			if at < 0 {
				return errors.New("a tool message answers no preceding tool call")
			}
			open = slices.Delete(open, at, at+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		for _, call := range message.ToolCalls {
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return errors.New("a tool call has no tool message")
	}
	return nil
}
