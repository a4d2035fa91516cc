harness: advanced                      # or standard
prompt: "Review {{input.contract}} for {{input.region}}."
model: default
input: {type: object, properties: {contract: {type: string, format: file}, region: {type: string}}}
output: {type: object}                 # JSON Schema; a job's last reply is JSON that must satisfy it
limits: {model_calls: 1000}            # also tokens, cost, minutes; per run; every call but `title` counts; reaching one fails the run
tools:
  - name: lookup
    type: http                         # arguments go as the JSON body; or mcp, openapi
    method: POST
    url: https://erp.example/suppliers # the administrator's choice; may be on the local network
    description: Finds a supplier.
    parameters: {type: object, properties: {name: {type: string}, tenant: {type: string}}}
    bind: {tenant: {static: acme}}     # or {input: region}; hidden from the model
    approval: false
guardrails:
  - {scope: tool, tools: [lookup], rule: {regex: "DE\\d{20}"}, action: block}   # log, filter, escalate
subagents:
  - {name: clause-checker, description: Checks one clause., prompt: You check clauses., tools: [read_file, grep]}
memory: {space: legal}
keep_workspace: on_suspend             # jobs only; or always
