package fold

import (
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// Compaction keeps a context within its window. It acts rarely and in large batches, since every change costs the
// provider's cache.

// ResultBytes is the most that one result may take. It is 2.4 KB at a window of 8k tokens, 17 KB at 32k, and 65 KB at 200k.
func ResultBytes(window int) int { return max(min((window-4000)*3/5, 40_000+window/8), 1500) }

// MemoryBytes is the most of the workspace memory that is shown.
func MemoryBytes(window int) int { return min(max(window/5, 1000), 20_000) }

// Budget is a window as it applies to one context. But for Window, it counts in estimated tokens.
type Budget struct {
	Window int
	fixed  int     // the system prompt and the tools
	scale  float64 // the provider's tokens for each estimated one
	room   int     // for messages
	seen   int     // of the messages that scale was measured on
}

const (
	// usable is the share of the window that a prompt may take. The rest is for the reply, and for the estimate's error.
	usable  = 0.8
	minRoom = 1000
	// A count below minScale is not believed: some providers leave out cached tokens, or what they cut.
	minScale = 0.5
)

// NewBudget weighs the estimates by the provider's count of the last request.
func NewBudget(window, fixed int, count Count) (Budget, error) {
	b := Budget{Window: window, fixed: fixed, scale: 1}
	if scale := float64(count.Reported) / float64(fixed+count.Estimated); scale >= minScale {
		b.scale, b.seen = scale, count.Estimated
	}
	// What stays after compaction is another mix of text than was measured, so it gets no discount.
	if b.room = int(usable*float64(window)/max(b.scale, 1)) - fixed; b.room >= minRoom {
		return b, nil
	}
	if b.room = minRoom; b.scale > 1 && window-fixed > 2*minRoom {
		return b, nil // a count far above the estimate must not end a run that may well fit
	}
	return b, fault.New(fault.TooLarge, "%s", model.WindowTooSmall(window))
}

// Tokens predicts the provider's count of a request whose messages are estimated at n.
func (b Budget) Tokens(n int) int {
	measured := min(n, b.seen)
	return int(float64(b.fixed+measured)*b.scale + float64(n-measured)*max(b.scale, 1))
}

// Fits reports whether a request whose messages are estimated at n can go as it is.
func (b Budget) Fits(n int) bool { return n <= b.room || b.Tokens(n) <= int(usable*float64(b.Window)) }

// abridge cuts s down to about n estimated tokens.
func abridge(s string, n int) string {
	for size := n * model.BytesOfTokens; ; size = size * 3 / 4 {
		if short := text.Abridge(s, size); size <= 0 || model.TextTokens(short) <= n+20 {
			return short
		}
	}
}
