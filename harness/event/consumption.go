package event

// ModelCalled meters one request to a model, whatever its purpose and however it ended.
type ModelCalled struct {
	Purpose      string `json:"purpose"`
	Model        string `json:"model"`
	Provider     string `json:"provider,omitempty"` // the protocol
	InputTokens  int    `json:"input_tokens"`       // the whole prompt, cached or not
	OutputTokens int    `json:"output_tokens"`
	CachedTokens int    `json:"cached_tokens,omitempty"`
	// CacheWriteTokens is the part of the prompt that the provider charged for storing.
	CacheWriteTokens int     `json:"cache_write_tokens,omitempty"`
	Milliseconds     int64   `json:"ms"`
	Cost             float64 `json:"cost,omitempty"`    // if the model has prices
	Harness          string  `json:"harness,omitempty"` // set if it is not the advanced one
	Tier             string  `json:"tier,omitempty"`
	// Units are the tier's rate times the harness's factor, as both were at the time.
	Units float64 `json:"units,omitempty"`
	// Failure is empty for a call that was answered, and otherwise Refused or Broken.
	Failure string `json:"failure,omitempty"`
	// The estimates are set if the provider counted nothing. They count towards a budget, and towards no total.
	EstimatedTokens int     `json:"estimated_tokens,omitempty"`
	EstimatedCost   float64 `json:"estimated_cost,omitempty"`
	// Started is the call's ModelStarted, if it has one.
	Started uint64 `json:"started,omitempty"`
	// Copied marks the place of a call that was made in another conversation. It counts for nothing.
	Copied bool `json:"copied,omitempty"`
	// Window is the context window that the request was fitted to.
	Window int `json:"window,omitempty"`
	// Truncated says that the provider counted far fewer tokens than were sent: it has probably cut the prompt.
	Truncated bool `json:"truncated,omitempty"`
}

// How a model call fails.
const (
	Refused = "refused" // the provider gave an error instead of a reply, which costs nothing
	Broken  = "broken"  // it was cut off, so it counts as a call whose tokens are unknown
)

// ModelStarted is what a call counts for if a crash cuts it off. Only agents with limits of their own record it.
type ModelStarted ModelCalled

// BudgetWarned tells a thread that its run is near a limit.
type BudgetWarned struct {
	Limit string `json:"limit"` // model_calls, tokens, cost or minutes
	Left  string `json:"left"`  // in words, such as "3 of its 25 model calls"
}

// RunClocked puts on record that a run with a limit on its time is still at work.
type RunClocked struct{}

// RunRestarted says that the time since the event before was not spent on the run: the server was down.
type RunRestarted struct{}

func (*ModelCalled) eventType() string  { return "model.called" }
func (*ModelStarted) eventType() string { return "model.started" }
func (*BudgetWarned) eventType() string { return "budget.warned" }
func (*RunRestarted) eventType() string { return "run.restarted" }
func (*RunClocked) eventType() string   { return "run.clocked" }
