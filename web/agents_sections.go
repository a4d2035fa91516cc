package web

import (
	"context"

	"github.com/werkbank/werkbank/web/i18n"
)

// yamlSection is a field of a definition that the editor takes as YAML.
type yamlSection struct {
	field, title, about string
	examples            []example
}

type example struct{ name, text string }

func yamlSections(ctx context.Context) []yamlSection {
	return []yamlSection{
		{
			"input", i18n.T(ctx, "Input"),
			i18n.T(ctx, "A JSON Schema. Whoever starts a conversation fills it in as a form."),
			[]example{{i18n.T(ctx, "A choice and a file"), inputExample}},
		},
		{
			"output", i18n.T(ctx, "Output"),
			i18n.T(ctx, "A JSON Schema. A job’s last reply must satisfy it."),
			[]example{{i18n.T(ctx, "A verdict and a file"), outputExample}},
		},
		{
			"builtin_tools", i18n.T(ctx, "Built-in tools"),
			i18n.T(ctx, "The groups that the agent has on the advanced harness: all of them, if this is empty. It can always read files."),
			[]example{{i18n.T(ctx, "Only tables and code"), "- tables\n- code\n"}},
		},
		{
			"tools", i18n.T(ctx, "Tools"),
			i18n.T(ctx, "Services that the agent may call, and escalations, which ask a person. With “approval: true”, each call waits for you. Put your own address into an example."),
			[]example{{"HTTP", httpExample}, {"OpenAPI", openAPIExample}, {"MCP", mcpExample},
				{i18n.T(ctx, "Escalation"), escalationExample}},
		},
		{
			"guardrails", i18n.T(ctx, "Guardrails"),
			i18n.T(ctx, "Checks on what goes in and out. The scope is agent, model or tool; the action is log, filter, escalate or block."),
			[]example{
				{i18n.T(ctx, "Words"), guardrailExample("promises", "agent", "output", "{words: [refund, guarantee]}", "escalate")},
				{i18n.T(ctx, "Pattern"), guardrailExample("staff numbers", "agent", "output", `{regex: 'EMP-\d{6}'}`, "filter")},
				{i18n.T(ctx, "Number"),
					guardrailExample("large amounts", "tool", "input", "{field: amount, number: {max: 5000}}", "escalate")},
				{i18n.T(ctx, "Yes or no"),
					guardrailExample("confidential records", "tool", "output", "{field: confidential, boolean: true}", "block")},
				{i18n.T(ctx, "Personal data"),
					guardrailExample("personal data", "agent", "input", "{pii: [email, phone, iban, card]}", "filter")},
				{i18n.T(ctx, "A model as judge"), guardrailExample("legal advice", "agent", "output", "{judge: Legal advice.}", "log")},
			},
		},
		{
			"subagents", i18n.T(ctx, "Sub-agents"),
			i18n.T(ctx, "Specialists that the agent may delegate to, each with its own prompt and some of the tools. Only the advanced harness uses them."),
			[]example{{i18n.T(ctx, "A checker"), subagentExample}},
		},
	}
}

func guardrailExample(name, scope, stage, rule, action string) string {
	return "- name: " + name + "\n  scope: " + scope + "\n  stage: " + stage + "\n  rule: " + rule + "\n  action: " + action
}

const inputExample = `type: object
required: [region]
properties:
  region: {type: string, title: Region, enum: [EU, UK, US]}
  contract: {type: string, title: Contract, format: file}`

const outputExample = `type: object
required: [acceptable]
properties:
  acceptable: {type: boolean}
  report: {type: string, format: file}`

const httpExample = `- name: book_invoice
  type: http
  method: POST
  url: https://erp.example/bookings
  description: Books one invoice.
  parameters:
    type: object
    required: [supplier, amount]
    properties:
      supplier: {type: string}
      amount: {type: number}
  approval: true`

const openAPIExample = `- name: shop
  type: openapi
  document: https://shop.example/openapi.yaml
  operations: [getOrder]`

const mcpExample = `- name: wiki
  type: mcp
  url: https://wiki.example/mcp`

const escalationExample = `- name: ask_expert
  type: escalation
  description: Puts a doubtful case before an expert.
  parameters:
    type: object
    required: [concern]
    properties:
      concern: {type: string}
  form:
    type: object
    required: [acceptable]
    properties:
      acceptable: {type: boolean, title: Acceptable}
      advice: {type: string, title: Advice}`

const subagentExample = `- name: checker
  description: Checks one claim against the files.
  prompt: You check one claim. Quote the passage that decides it.
  tools: [read_file, grep]`
