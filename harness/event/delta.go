package event

// Delta is a piece of something that is still being written. Deltas are never stored.
type Delta struct {
	Kind    DeltaKind `json:"kind"`
	Thread  string    `json:"thread"`
	Message string    `json:"message"` // the id of the reply that it belongs to
	// Offset counts the Unicode code points before Text. At 0, Text replaces all that came before.
	Offset int    `json:"offset"`
	Text   string `json:"text"`
}

// DeltaKind is a Delta's frame type.
type DeltaKind string

// Each thread has at most one text of each kind under way. All end with the thread's next reply or the run.
const (
	TextDelta      DeltaKind = "delta"     // the reply's text
	ReasoningDelta DeltaKind = "reasoning" // the model's reasoning
	ArgumentsDelta DeltaKind = "arguments" // the reply's calls, one to a line: the name, a space, the arguments
	NoticeDelta    DeltaKind = "notice"    // why nothing is happening, such as a wait before a retry
	// ProgressDelta says how far the reading of a document is. Its Message is the path, and it ends with the FileRead.
	ProgressDelta DeltaKind = "progress"
)
