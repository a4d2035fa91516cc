package event

import "encoding/json"

// InputRequested puts something before a person. Its call, or else its thread, waits for InputAnswered.
type InputRequested struct {
	Request string `json:"request"`
	Kind    string `json:"kind"` // Question, Escalation, Approval or Review
	Call    string `json:"call,omitempty"`
	// Question is what the person is asked, in words.
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty"`
	// Name and Arguments are the call's, for an Approval or an Escalation. An Approval's are all that will be sent.
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Group     string          `json:"group,omitempty"` // the entry of the definition that the tool comes from
	// Fixed names those of an Approval's Arguments that the definition binds. Nobody can edit them.
	Fixed []string `json:"fixed,omitempty"`
	// Destination is a digest of where an Approval's call goes, and Files has the hash of each file that its Arguments name, by path.
	Destination string            `json:"destination,omitempty"`
	Files       map[string]string `json:"files,omitempty"`
	// Again says why a call that a person has approved is put before them once more: Filtered, Escalated or Changed.
	Again string `json:"again,omitempty"`
	// Schema is what the answer's arguments must satisfy: the tool's for an Approval, the form for an Escalation.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Text is what a Review is of: a call's result, the message at the event Message, or Reply.
	Text    string            `json:"text,omitempty"`
	Message uint64            `json:"message,omitempty"`
	Reply   *AssistantMessage `json:"reply,omitempty"`
	// Assignee, if set, may answer it too, and sees nothing else of the conversation.
	Assignee string `json:"assignee,omitempty"`
	// Memory, if set, is where the answer can be remembered, together with the Arguments or else the Question.
	Memory *Audience `json:"memory,omitempty"`
}

// Editable returns the Arguments that are not Fixed.
func (r *InputRequested) Editable() json.RawMessage { return Unbound(r.Arguments, r.Fixed) }

// Unbound returns a call's arguments without the fixed ones.
func Unbound(arguments json.RawMessage, fixed []string) json.RawMessage {
	var values map[string]json.RawMessage
	if len(fixed) == 0 || json.Unmarshal(arguments, &values) != nil {
		return arguments
	}
	for _, name := range fixed {
		delete(values, name)
	}
	rest, _ := json.Marshal(values) // they have just been decoded
	return rest
}

// The kinds of request.
const (
	Question   = "question"   // from ask_user
	Escalation = "escalation" // from an escalation tool
	Approval   = "approval"   // of a call, before it runs
	Review     = "review"     // of a text that a guardrail holds back
)

// Why an approval is asked for again.
const (
	Filtered  = "filtered"  // a guardrail has changed the person's edit
	Escalated = "escalated" // a guardrail holds their edit back
	Changed   = "changed"   // the call is no longer what they saw
)

// InputAssigned replaces an open request's Assignee.
type InputAssigned struct {
	Request  string `json:"request"`
	Assignee string `json:"assignee"`
}

// InputAnswered closes a request.
type InputAnswered struct {
	Request   string          `json:"request"`
	Decision  string          `json:"decision"` // one of those below, or Cancelled
	Text      string          `json:"text,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Filtered says that a guardrail has changed an edit's Arguments, and Escalated why one holds them back.
	// Either way the call waits again.
	Filtered  bool   `json:"filtered,omitempty"`
	Escalated string `json:"escalated,omitempty"`
	// Kind and Name are the request's, if a person has answered it.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	// Memory is the id of the memory that the answer has become, or with Reused has come from.
	Memory string `json:"memory,omitempty"`
	Reused bool   `json:"reused,omitempty"`
}

// How a request is closed.
const (
	Respond  = "respond"
	Approve  = "approve"
	Edit     = "edit"
	Reject   = "reject"
	Declined = "declined" // the person sent a message instead
)

// ToolReleased says that an approved call is about to run. After it, a crash leaves the call's outcome unknown.
type ToolReleased struct {
	Call      string          `json:"call"`
	Arguments json.RawMessage `json:"arguments,omitempty"` // as they are sent
}

// GuardrailTripped says what a guardrail did. It never holds the text that tripped it.
type GuardrailTripped struct {
	Guardrail string `json:"guardrail"`
	Action    string `json:"action"`
	Reason    string `json:"reason"`
	// Subject is what was checked, such as "the message" or "the arguments of lookup".
	Subject string `json:"subject"`
}

func (*InputRequested) eventType() string   { return "input.requested" }
func (*InputAssigned) eventType() string    { return "input.assigned" }
func (*InputAnswered) eventType() string    { return "input.answered" }
func (*ToolReleased) eventType() string     { return "tool.released" }
func (*GuardrailTripped) eventType() string { return "guardrail.tripped" }
