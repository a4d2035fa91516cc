// Package agenttool owns the tools with which an agent organises its work: code, sub-agents, the plan and questions.
package agenttool

import "github.com/werkbank/werkbank/harness/tool"

// All lists the tools that are the same for every advanced agent.
var All = []*tool.Tool{eval, writeTodos, AskUser}
