package model

// These estimates err high for prose. The provider's counts correct them as soon as there are any.

// BytesOfTokens is how many bytes of plain text count as one token.
const BytesOfTokens = 3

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

// TextTokens estimates a text.
func TextTokens(s string) int {
	sum := 0
	for i := range len(s) {
		sum += int(weights[s[i]])
	}
	return (sum + BytesOfTokens - 1) / BytesOfTokens
}

// MessageTokens estimates a message.
func MessageTokens(m *Message) int {
	n := framing + TextTokens(m.Text) + len(m.CallID)/BytesOfTokens + len(m.Native)/(BytesOfTokens+1)
	for _, call := range m.Calls {
		n += framing + (len(call.ID)+len(call.Name))/BytesOfTokens + TextTokens(call.Arguments)
	}
	return n
}

// ToolTokens estimates the offers of a request.
func ToolTokens(tools []*Tool) (n int) {
	for _, t := range tools {
		n += framing + (len(t.Name)+len(t.Description)+len(t.Schema))/BytesOfTokens
	}
	return n
}

// picture is about what providers count for a page or a photo.
const picture = 1500

// RequestTokens estimates a whole request.
func RequestTokens(r *Request) int {
	n := framing + TextTokens(r.System) + ToolTokens(r.Tools)
	for _, m := range r.Messages {
		n += MessageTokens(m) + picture*len(m.Images)
	}
	return n
}
