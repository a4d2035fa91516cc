// Package harness assembles an agent from the packages below it: its model, tools, guardrails and loop.
// It stores nothing. A [loop.Runner] works on the log and the workspace that it is given.
//
// Only the Go names that a clone of an agent uses are stable: those in api.go, and [Agent] with its Check, [Model],
// [ModelConfig], [NewModel], [Prices], [NewConnections], [Tool] and [NewTool]. All else may change in any release.
package harness

import (
	"io/fs"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tools"
)

// A clone needs no other package of the harness than this one. Werkbank's own code uses the names on the right.
type (
	// AgentRef names the agent that a run needs.
	AgentRef = loop.AgentRef
	// Command is what a person asks of a conversation. docs/api.md describes each type.
	Command = loop.Command
	// Error is a refusal whose message is safe to show.
	Error = fault.Error

	// AssistantMessage is one reply of the model.
	AssistantMessage = event.AssistantMessage
	// InputRequested puts something before a person.
	InputRequested = event.InputRequested
	// RunFinished ends a run.
	RunFinished = event.RunFinished
	// ToolStarted says that a call has reached the gate.
	ToolStarted = event.ToolStarted

	// Secret is a value that tools may send to its hosts, and to no other.
	Secret = outside.Secret
	// Program is an MCP server that is spoken to over standard input and output.
	Program = outside.Program
)

const (
	// MainThread is the thread of the agent that the person talks to.
	MainThread = event.Main
	// Completed is the status of a run that has ended well.
	Completed = event.Completed
	// Invalid is the code of an Error about wrong input.
	Invalid = fault.Invalid
)

// ParseDefinition reads and checks an agent in YAML or JSON. Its Error names the field that is wrong.
func ParseDefinition(document []byte) (*spec.Definition, error) {
	d, err := spec.Parse(document)
	if err != nil {
		return nil, err
	}
	if err := d.CheckBuiltIns(builtInNames); err != nil {
		return nil, err
	}
	return d, nil
}

// FindPrograms looks for LibreOffice and tesseract, which read old formats and scans, for a session.Config.
func FindPrograms() (document.Programs, error) {
	return document.FindPrograms(document.ProgramSettings{})
}

// LoadSkills reads the folders of root that have a SKILL.md.
func LoadSkills(root fs.FS) ([]tools.Skill, error) { return tools.LoadSkills(root) }

// NewConnections takes the secrets and programs that definitions may name, for any number of agents.
// It connects to nothing until a run needs it.
func NewConnections(secrets map[string]Secret, programs map[string]Program) *outside.Client {
	return outside.New(secrets, programs)
}
