package state

import "github.com/werkbank/werkbank/harness/event"

// Usage sums model calls.
type Usage struct {
	ModelCalls int `json:"model_calls"`
	// RefusedCalls are the requests that a provider answered with an error. They are not among ModelCalls.
	RefusedCalls int     `json:"refused_calls"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CachedTokens int     `json:"cached_tokens"` // the part of InputTokens that came from a provider's cache
	Milliseconds int64   `json:"ms"`
	Units        float64 `json:"units"`
	Cost         float64 `json:"cost,omitempty"` // of the calls whose models have prices
	// The estimates are for calls whose tokens the provider did not report. They are in none of the figures above.
	EstimatedTokens int     `json:"estimated_tokens,omitempty"`
	EstimatedCost   float64 `json:"estimated_cost,omitempty"`
}

// UsageOf is what one call counts for.
func UsageOf(call *event.ModelCalled) Usage {
	switch {
	case call.Copied:
		return Usage{}
	case call.Failure == "refused":
		return Usage{RefusedCalls: 1, Milliseconds: call.Milliseconds}
	}
	return Usage{
		1, 0, call.InputTokens, call.OutputTokens, call.CachedTokens, call.Milliseconds,
		call.Units, call.Cost, call.EstimatedTokens, call.EstimatedCost,
	}
}

// Plus is the sum of two.
func (u Usage) Plus(more Usage) Usage {
	return Usage{
		u.ModelCalls + more.ModelCalls, u.RefusedCalls + more.RefusedCalls, u.InputTokens + more.InputTokens,
		u.OutputTokens + more.OutputTokens, u.CachedTokens + more.CachedTokens, u.Milliseconds + more.Milliseconds,
		u.Units + more.Units, u.Cost + more.Cost, u.EstimatedTokens + more.EstimatedTokens, u.EstimatedCost + more.EstimatedCost,
	}
}
