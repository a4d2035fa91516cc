package event

import "encoding/json"

// ConversationCreated is the first event of every log.
type ConversationCreated struct {
	Owner string `json:"owner"`
	Agent string `json:"agent"`
	// Draft says that runs use the agent's draft, not its published version.
	Draft bool            `json:"draft,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
	Job   *Job            `json:"job,omitempty"`
}

// ConversationRenamed sets the title. Until there is one, the first message gives it.
type ConversationRenamed struct {
	Title string `json:"title"`
}

// ConversationPinned keeps a conversation at the top of its owner's list, or lets it go.
type ConversationPinned struct {
	Pinned bool `json:"pinned"`
}

// ConversationShared sets who may read the conversation, beside its owner.
type ConversationShared struct {
	Readers []string `json:"readers"` // "*" is everybody
	// Checkers are those of them who may decide on the cells of reviews.
	Checkers []string `json:"checkers,omitempty"`
}

// ConversationAliased sets the name by which a client of another protocol finds the conversation.
type ConversationAliased struct {
	Alias string `json:"alias"`
}

// ModelChosen sets the conversation's model and effort, from the next run on. An empty field means the default.
type ModelChosen struct {
	Model  string `json:"model"`
	Effort string `json:"effort"` // low, medium or high
}

// DateTold gives a thread today's date.
type DateTold struct {
	Date     string `json:"date"`                // such as 2025-03-14
	TimeZone string `json:"time_zone,omitempty"` // the person's; the date is UTC's without one
}

// UserMessage is what a person sent.
type UserMessage struct {
	Text  string   `json:"text"`
	Files []string `json:"files,omitempty"` // workspace paths that the message is about
	// TimeZone is the IANA name of the sender's, if their client gave it.
	TimeZone string `json:"time_zone,omitempty"`
	// Escalated is why a guardrail keeps the message from the model until a person has approved it.
	Escalated string `json:"escalated,omitempty"`
	// Call, if set, is made in the model's place.
	Call *RequestedCall `json:"call,omitempty"`
}

// RequestedCall is a person's call of a tool.
type RequestedCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// AssistantMessage is one reply of the model. Its text is empty if it only calls tools.
type AssistantMessage struct {
	Message   string     `json:"message"` // the id that its deltas carried
	Text      string     `json:"text"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []Call     `json:"calls,omitempty"`
	Citations []Citation `json:"citations,omitempty"` // in the order of the text
	// Stop is empty for a whole reply. Otherwise it is "length", "refusal" or "cancelled".
	Stop string `json:"stop,omitempty"`
	// Seen is the last event that the request was built from. What people sent later follows this reply in the context.
	Seen uint64 `json:"seen"`
	// Native is what the provider wants back unchanged, such as signed reasoning. It is opaque.
	Native json.RawMessage `json:"native,omitempty"`
}

// Call is a tool call as the model wrote it.
type Call struct {
	ID        string `json:"call"` // unique in the conversation
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // not always valid JSON; as a guardrail has left them
	// Refused is why the call will not run. Escalated is why a person must approve it first.
	Refused   string `json:"refused,omitempty"`
	Escalated string `json:"escalated,omitempty"`
}

// RunStarted opens a run: all that the agent does about a message.
type RunStarted struct {
	// Revision names the definition that the run keeps to its end. Version is its number, if it is a published one.
	Revision string `json:"revision,omitempty"`
	Version  int    `json:"version,omitempty"`
	Memory   string `json:"memory,omitempty"` // the agent's memory space
	// Model and Effort are the conversation's choice, which the run keeps to its end too.
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
}

// RunFinished ends a run. Every call of the run has its outcome by then.
type RunFinished struct {
	Status string `json:"status"` // Completed, Failed or Cancelled
	Error  string `json:"error,omitempty"`
	Limit  string `json:"limit,omitempty"` // the one that has stopped it: model_calls, tokens, cost, minutes or quota
	// TooLow says that the Limit leaves no room for even one step, so that a new run would end in the same way.
	TooLow bool `json:"too_low,omitempty"`
	// Warned is the limit for which a run that has completed was told to wrap up. Its work may be unfinished.
	Warned string `json:"warned,omitempty"`
	// Output is a completed job's, and Files are the workspace paths that it and the job's earlier outputs name.
	Output json.RawMessage `json:"output,omitempty"`
	Files  []string        `json:"files,omitempty"`
	// Unverified are the citations of a completed job's output and deliverables that are not verified.
	Unverified []Unverified `json:"unverified,omitempty"`
}

// How a run ends.
const (
	Completed = "completed"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// ToolStarted says that a call has reached the gate.
type ToolStarted struct {
	Call string `json:"call"`
	Name string `json:"name"`
	// Arguments is the call's JSON, or a JSON string of what the model wrote if that is not valid.
	// From code, long strings in it are shortened.
	Arguments json.RawMessage `json:"arguments"`
	Fixed     []string        `json:"fixed,omitempty"`  // those of the Arguments that the definition binds
	Parent    string          `json:"parent,omitempty"` // the cell's call, if this one came from code
}

// ToolFinished is a call's outcome: Error if it failed, Output otherwise.
type ToolFinished struct {
	Call   string `json:"call"`
	Name   string `json:"name"`
	Output string `json:"output"`
	Error  string `json:"error,omitempty"`
	// Parent is the cell's call, if this one came from code. A call from code that only reads has no Output.
	Parent string `json:"parent,omitempty"`
	// Sources are the versions that the call has read. A call from code leaves out those that its thread's code had read before.
	Sources []Source `json:"sources,omitempty"`
}

func (*ConversationCreated) eventType() string { return "conversation.created" }
func (*ConversationRenamed) eventType() string { return "conversation.renamed" }
func (*ConversationPinned) eventType() string  { return "conversation.pinned" }
func (*ConversationShared) eventType() string  { return "conversation.shared" }
func (*ConversationAliased) eventType() string { return "conversation.aliased" }
func (*ModelChosen) eventType() string         { return "model.chosen" }
func (*DateTold) eventType() string            { return "date.told" }
func (*UserMessage) eventType() string         { return "message.user" }
func (*AssistantMessage) eventType() string    { return "message.assistant" }
func (*RunStarted) eventType() string          { return "run.started" }
func (*RunFinished) eventType() string         { return "run.finished" }
func (*ToolStarted) eventType() string         { return "tool.started" }
func (*ToolFinished) eventType() string        { return "tool.finished" }
