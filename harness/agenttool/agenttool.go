// Package agenttool owns the tools with which an agent organises its work: code, sub-agents, the plan and questions.
package agenttool
