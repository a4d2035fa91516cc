// Package tokens owns the estimate of how much of a context window a text takes.
// It errs high for prose. The provider's counts correct it as soon as there are any.
package tokens

import "github.com/werkbank/werkbank/harness/model"

// Bytes is how many bytes of plain text count as one token.
const Bytes = 3

// framing is what a chat template adds to each message, call and tool.
const framing = 16

// weights counts what tokenisers and JSON spell out at length as more than a byte.
var weights = func() (w [256]uint8) {
	for b := range w {
		switch {
		case b == '\n', b == '\t', b == '\r', b == '"', b == '\\':
			w[b] = 2
		case b < ' ':
			w[b] = 6
		default:
			w[b] = 1
		}
	}
	return w
}()

// Text estimates a text.
func Text(s string) int {
	sum := 0
	for i := range len(s) {
		sum += int(weights[s[i]])
	}
	return (sum + Bytes - 1) / Bytes
}

// Message estimates a message.
func Message(m *model.Message) int {
	n := framing + Text(m.Text) + len(m.CallID)/Bytes + len(m.Native)/(Bytes+1)
	for _, call := range m.Calls {
		n += framing + (len(call.ID)+len(call.Name))/Bytes + Text(call.Arguments)
	}
	return n
}

// Tools estimates the offers of a request.
func Tools(tools []*model.Tool) (n int) {
	for _, t := range tools {
		n += framing + (len(t.Name)+len(t.Description)+len(t.Schema))/Bytes
	}
	return n
}

// picture is about what providers count for a page or a photo.
const picture = 1500

// Request estimates a whole request.
func Request(r *model.Request) int {
	n := framing + Text(r.System) + Tools(r.Tools)
	for _, m := range r.Messages {
		n += Message(m) + picture*len(m.Images)
	}
	return n
}
