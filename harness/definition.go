package harness

import (
	"io/fs"

	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/skill"
	"github.com/werkbank/werkbank/harness/spec"
)

// An agent's definition and its parts. docs/agents.md describes them.
type (
	// Definition is an agent as a team designs it.
	Definition = spec.Definition
	// DefinitionLimits bound one run.
	DefinitionLimits = spec.Limits
	// DefinitionMemory names a memory space.
	DefinitionMemory = spec.Memory
	// ToolDefinition is an outside tool, or a group of them.
	ToolDefinition = spec.Tool
	// Binding gives an argument its value.
	Binding = spec.Binding
	// Guardrail checks text at some points of a run.
	Guardrail = spec.Guardrail
	// Rule says what trips a Guardrail.
	Rule = spec.Rule
	// Range is the numbers that a Rule allows.
	Range = spec.Range
	// Subagent is a type of sub-agent.
	Subagent = spec.Subagent
)

// ParseDefinition reads and checks YAML or JSON. Its Error names the field that is wrong.
func ParseDefinition(document []byte) (*Definition, error) { return spec.Parse(document) }

// Skill is a folder of instructions that an agent reads on demand.
type Skill = skill.Skill

// LoadSkills reads the folders of root that have a SKILL.md.
func LoadSkills(root fs.FS) ([]Skill, error) { return skill.Load(root) }

type (
	// Secret is a value that tools may send to its hosts, and to no other.
	Secret = outside.Secret
	// Program is an MCP server that is spoken to over standard input and output.
	Program = outside.Program
)

// Connections reach outside tools, for any number of agents. They are safe for concurrent use.
type Connections struct{ client *outside.Client }

// NewConnections takes the secrets and programs that definitions may name. It connects to nothing until a run needs it.
func NewConnections(secrets map[string]Secret, programs map[string]Program) *Connections {
	return &Connections{outside.New(secrets, programs)}
}

// Close ends all connections and programs.
func (c *Connections) Close() { c.client.Close() }
