// Package spec owns an agent's definition: the document that people write, as YAML or JSON, and its checks.
// docs/agents.md describes each field.
package spec

import "encoding/json"

// The harnesses.
const (
	Advanced = "advanced"
	Standard = "standard"
)

// Definition is an agent as a team designs it. A setting that its harness does not use is kept.
type Definition struct {
	Description string `json:"description,omitempty"`
	Harness     string `json:"harness,omitempty"` // Advanced if empty
	// Prompt may name the run's input as {{input.NAME}}.
	Prompt string `json:"prompt,omitempty"`
	Model  string `json:"model,omitempty"` // one of the server's named models; "default" if empty

	Input  json.RawMessage `json:"input,omitempty"`  // a JSON Schema
	Output json.RawMessage `json:"output,omitempty"` // a JSON Schema, for jobs
	Limits Limits          `json:"limits,omitzero"`

	// BuiltinTools are the groups of built-in tools that the agent has: all of them if nil, none if empty.
	BuiltinTools []string `json:"builtin_tools,omitzero"`

	Tools      []Tool      `json:"tools,omitempty"`
	Guardrails []Guardrail `json:"guardrails,omitempty"`
	Subagents  []Subagent  `json:"subagents,omitempty"`
	Skills     []string    `json:"skills,omitempty"` // names of the server's skills
	// Libraries are those that it works with, as far as the person who uses it may read them.
	Libraries []string `json:"libraries,omitempty"`

	Memory        Memory `json:"memory,omitzero"`
	KeepWorkspace string `json:"keep_workspace,omitempty"` // for jobs: on_suspend or always
}

// Limits bound one run, with its sub-agents. Zero means none, or for ModelCalls the harness's default.
type Limits struct {
	ModelCalls int     `json:"model_calls,omitempty"`
	Tokens     int     `json:"tokens,omitempty"`
	Cost       float64 `json:"cost,omitempty"`
	Minutes    float64 `json:"minutes,omitempty"` // not counting waits for a person
}

// Memory names the agent's memory space.
type Memory struct {
	Space string `json:"space,omitempty"`
}

// The types of a Tool.
const (
	HTTP       = "http"
	OpenAPI    = "openapi"
	MCP        = "mcp"
	Escalation = "escalation"
)

// Tool is one outside tool, or for OpenAPI and MCP a group of them, each named NAME_OPERATION.
type Tool struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// Parameters is the JSON Schema of an HTTP or escalation tool's arguments.
	Parameters json.RawMessage `json:"parameters,omitempty"`

	Method string `json:"method,omitempty"` // HTTP; POST if empty
	// URL is an HTTP tool's address, an OpenAPI service's base, or an MCP server's endpoint.
	URL string `json:"url,omitempty"`
	// Headers may name a secret as {{secret.NAME}}.
	Headers map[string]string `json:"headers,omitempty"`
	// Document is an OpenAPI document: the object itself, or its URL as a string.
	Document json.RawMessage `json:"document,omitempty"`
	// Server names one of the MCP programs in the configuration file, in place of URL.
	Server string `json:"server,omitempty"`
	// Operations, if set, are the only ones of the group that are offered, by their own names.
	Operations []string `json:"operations,omitempty"`
	Timeout    float64  `json:"timeout,omitempty"` // seconds

	// Form is the JSON Schema of what a person gives an escalation tool. Without one, they give text.
	Form json.RawMessage `json:"form,omitempty"`
	// Assignee is a person who is asked too, beside the conversation's owner.
	Assignee string `json:"assignee,omitempty"`

	Bind     map[string]Binding `json:"bind,omitempty"`
	Approval bool               `json:"approval,omitempty"`
}

// Binding gives an argument its value. Exactly one field is set.
type Binding struct {
	Static   json.RawMessage `json:"static,omitempty"`
	Input    string          `json:"input,omitempty"`
	Template string          `json:"template,omitempty"` // text with {{input.NAME}}
}

// The scopes, stages and actions of a Guardrail.
const (
	AgentScope = "agent"
	ModelScope = "model"
	ToolScope  = "tool"

	Input  = "input"
	Output = "output"

	Log      = "log"
	Filter   = "filter"
	Escalate = "escalate"
	Block    = "block"
)

// Guardrail checks text at some points of a run.
type Guardrail struct {
	Name   string   `json:"name,omitempty"`
	Scope  string   `json:"scope"`
	Stage  string   `json:"stage,omitempty"` // both if empty
	Tools  []string `json:"tools,omitempty"` // ToolScope: all if empty; a group's name means all its operations
	Rule   Rule     `json:"rule"`
	Action string   `json:"action"`
}

// Rule says what trips a Guardrail. Exactly one of its kinds is set.
type Rule struct {
	// Field, if set, is the only part of JSON arguments or results that is looked at, such as order.amount.
	Field string `json:"field,omitempty"`

	Words   []string `json:"words,omitempty"`
	Regex   string   `json:"regex,omitempty"`
	Number  *Range   `json:"number,omitempty"`
	Boolean *bool    `json:"boolean,omitempty"` // the value that trips it
	PII     []string `json:"pii,omitempty"`     // email, phone, iban, card
	Judge   string   `json:"judge,omitempty"`   // what a model is to look for
}

// Range is the numbers that are allowed. One outside it trips the rule.
type Range struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Subagent is a type of sub-agent that the task tool offers.
type Subagent struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Prompt      string `json:"prompt,omitempty"`
	Model       string `json:"model,omitempty"` // its parent's if empty
	// Tools are a part of its parent's: all of them if nil, none if empty.
	Tools []string `json:"tools,omitzero"`
}
