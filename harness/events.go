package harness

import "github.com/werkbank/werkbank/harness/event"

// Event is one immutable entry of a conversation's log. Its JSON form is the one that docs/api.md describes.
type Event = event.Event

// EventData is what an Event says: a pointer to one of the payload types below. Later releases add types.
type EventData = event.Data

// The payloads of an Event.
type (
	// ConversationCreated is the first event of every log.
	ConversationCreated = event.ConversationCreated
	// ConversationRenamed sets the title.
	ConversationRenamed = event.ConversationRenamed
	// ConversationPinned pins or unpins.
	ConversationPinned = event.ConversationPinned
	// ConversationShared sets who may read.
	ConversationShared = event.ConversationShared
	// ConversationAliased sets a name for other protocols.
	ConversationAliased = event.ConversationAliased
	// ModelChosen sets a conversation's model and effort, from the next run on.
	ModelChosen = event.ModelChosen
	// DateTold gives a thread today's date.
	DateTold = event.DateTold
	// InputAssigned lets another person answer a request.
	InputAssigned = event.InputAssigned
	// UserMessage is what a person sent.
	UserMessage = event.UserMessage
	// AssistantMessage is one reply of the model.
	AssistantMessage = event.AssistantMessage
	// ModelCalled meters one model call.
	ModelCalled = event.ModelCalled
	// RunStarted opens a run.
	RunStarted = event.RunStarted
	// RunFinished ends a run.
	RunFinished = event.RunFinished
	// ToolStarted says that a call has reached the gate.
	ToolStarted = event.ToolStarted
	// ToolFinished is a call's outcome.
	ToolFinished = event.ToolFinished
	// FileChanged is a new version of a file, or its removal.
	FileChanged = event.FileChanged
	// FileEncodingSet remembers a file's text encoding.
	FileEncodingSet = event.FileEncodingSet
	// FileRead is the text that a document reads as.
	FileRead = event.FileRead
	// SubagentStarted opens a sub-agent's thread.
	SubagentStarted = event.SubagentStarted
	// SubagentFinished ends a sub-agent's thread.
	SubagentFinished = event.SubagentFinished
	// ReplyRejected sends a final reply back to the model.
	ReplyRejected = event.ReplyRejected
	// PlanUpdated replaces a thread's plan.
	PlanUpdated = event.PlanUpdated
	// InputRequested puts something before a person.
	InputRequested = event.InputRequested
	// InputAnswered closes a request.
	InputAnswered = event.InputAnswered
	// ToolReleased says that an approved call is about to run.
	ToolReleased = event.ToolReleased
	// GuardrailTripped says what a guardrail did.
	GuardrailTripped = event.GuardrailTripped
	// RunSuspended says that no thread can advance until a person answers.
	RunSuspended = event.RunSuspended
	// RunResumed ends a suspension.
	RunResumed = event.RunResumed
	// ConversationRewound puts the context back.
	ConversationRewound = event.ConversationRewound
	// ContextCompacted makes a thread's context smaller.
	ContextCompacted = event.ContextCompacted
	// ModelStarted is what a model call counts for if a crash cuts it off.
	ModelStarted = event.ModelStarted
	// BudgetWarned tells a thread that its run is near a limit.
	BudgetWarned = event.BudgetWarned
	// RunClocked says that a run with a limit on its time is still at work.
	RunClocked = event.RunClocked
	// RunRestarted follows a time in which the server was down.
	RunRestarted = event.RunRestarted
	// RunQueued says that a job waits for its turn.
	RunQueued = event.RunQueued
	// RunDequeued ends that wait.
	RunDequeued = event.RunDequeued
	// WorkspacePruned says that a job's working files were removed.
	WorkspacePruned = event.WorkspacePruned
	// MemoryRecalled gives a run examples from a memory space.
	MemoryRecalled = event.MemoryRecalled
)

// Call is a tool call in an AssistantMessage, as the model wrote it.
type Call = event.Call

// Todo is an item of a plan.
type Todo = event.Todo

type (
	// Section is a page, sheet or slide of a document's text.
	Section = event.Section
	// Source is the version of a file that something was made from.
	Source = event.Source
	// Citation is a quotation, and what came of looking it up.
	Citation = event.Citation
	// Passage is the place of a verified quotation.
	Passage = event.Passage
	// Example is a memory as a run is given it.
	Example = event.Example
	// Audience is a memory space, and the agents that read it.
	Audience = event.Audience
)

// MainThread is the thread of the agent that the person talks to.
const MainThread = event.Main

// The values of RunFinished.Status.
const (
	Completed = event.Completed
	Failed    = event.Failed
	Cancelled = event.Cancelled
)

// Delta is a piece of something that is still being written. Deltas are never stored.
type Delta = event.Delta

// DeltaKind is a Delta's frame type.
type DeltaKind = event.DeltaKind

// The kinds of Delta.
const (
	TextDelta      = event.TextDelta      // the reply's text
	ReasoningDelta = event.ReasoningDelta // the model's reasoning
	ArgumentsDelta = event.ArgumentsDelta // the reply's calls, one to a line
	NoticeDelta    = event.NoticeDelta    // why nothing is happening
	ProgressDelta  = event.ProgressDelta  // how far the reading of the document at the path Message is
)

// File is one version of a workspace file.
type File = event.File
