package event

import "encoding/json"

// SubagentStarted opens a sub-agent's thread. It is that thread's first event.
type SubagentStarted struct {
	Description string `json:"description"`
	Parent      string `json:"parent"`                  // the thread that delegated
	Call        string `json:"call"`                    // its call of task
	Type        string `json:"subagent_type,omitempty"` // empty for the general-purpose one
	// Briefing is what the harness adds to the description: the workspace's files, and the form of the answer.
	Briefing string `json:"briefing,omitempty"`
	// Schema, if set, is the JSON Schema that the summary must satisfy.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Files are those whose text comes with the description, as far as it fits.
	Files []Attachment `json:"files,omitempty"`
	// Worker says that a tool has given it one narrow job, such as a row of a review.
	Worker bool `json:"worker,omitempty"`
}

// Attachment is a version of a file that a sub-agent is given.
type Attachment struct {
	File
	// Text is the hash of a document's text. TextSize is 0 if the file has no text that can be read.
	Text     string `json:"text,omitempty"`
	TextSize int64  `json:"text_size,omitempty"`
	// Lacks says what of the file is not in its text, and Folder is where the files are that came out of it.
	Lacks  string `json:"lacks,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Recognised says that some of the text was read from a scan.
	Recognised bool `json:"recognised,omitempty"`
}

// IsReadable reports whether it has a text.
func (a Attachment) IsReadable() bool { return a.TextSize > 0 }

// Readable returns that text as a file.
func (a Attachment) Readable() File {
	if a.Text == "" {
		return a.File
	}
	return File{Path: a.Path, Size: a.TextSize, Hash: a.Text}
}

// SubagentFinished is the last event of a sub-agent's thread.
type SubagentFinished struct {
	Status  string `json:"status"` // Completed, Failed or Cancelled
	Summary string `json:"summary"`
	Error   string `json:"error,omitempty"`
	// Citations are those of the summary, which says so after each that is not verified.
	Citations []Citation `json:"citations,omitempty"`
}

// ReplyRejected sends a thread's final reply back to the model.
type ReplyRejected struct {
	Reason string `json:"reason"`
	Schema bool   `json:"schema,omitempty"` // it failed its schema; otherwise a quotation was not found
}

// PlanUpdated replaces a thread's plan.
type PlanUpdated struct {
	Todos []Todo `json:"todos"`
}

// Todo is an item of a plan.
type Todo struct {
	Content string `json:"content" jsonschema:"minLength=1,maxLength=500"`
	Status  string `json:"status" jsonschema:"enum=pending,enum=in_progress,enum=completed"`
}

// RunSuspended says that no thread can advance until a person answers.
type RunSuspended struct{}

// RunResumed ends a suspension.
type RunResumed struct{}

// ConversationRewound puts the context back as it was just after the event Seq.
// The FileChanged events that put the files back come just before it.
type ConversationRewound struct {
	Seq uint64 `json:"seq"`
}

// ContextCompacted makes a thread's context smaller. All that it takes out is in the file at Path.
type ContextCompacted struct {
	Stage string `json:"stage"` // StageMessage, StageResults or StageSummary
	// The tokens are estimates, corrected by the provider's counts.
	TokensBefore int    `json:"tokens_before"`
	TokensAfter  int    `json:"tokens_after"`
	Path         string `json:"path"`
	// Text stands in for what was taken out, at StageMessage and StageSummary.
	Text string `json:"text,omitempty"`
	// Through is the last event that Text stands in for.
	Through uint64 `json:"through,omitempty"`
	// Results stand in for those of the same calls, at StageResults.
	Results []Stub `json:"results,omitempty"`
}

// Stub is what stays in a context of a result that went to a file.
type Stub struct {
	Call string `json:"call"`
	Text string `json:"text"`
}

// The stages of compaction.
const (
	StageMessage = "message" // a huge message went to a file before the model saw it
	StageResults = "results" // tool results went to a file
	StageSummary = "summary" // older history was summarised
)

func (*SubagentStarted) eventType() string     { return "subagent.started" }
func (*SubagentFinished) eventType() string    { return "subagent.finished" }
func (*ReplyRejected) eventType() string       { return "reply.rejected" }
func (*PlanUpdated) eventType() string         { return "plan.updated" }
func (*RunSuspended) eventType() string        { return "run.suspended" }
func (*RunResumed) eventType() string          { return "run.resumed" }
func (*ConversationRewound) eventType() string { return "conversation.rewound" }
func (*ContextCompacted) eventType() string    { return "context.compacted" }
