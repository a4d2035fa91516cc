// Package api owns the routes under /api/v1, which docs/api.md describes, and their OpenAPI document.
package api

import (
	"net/http"
	"slices"

	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/server/protocol"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/people"
)

// Config is what the routes work on.
type Config struct {
	Store     *session.Store
	Agents    *agents.Store
	Models    *config.Models
	People    *people.Directory
	SignIn    *auth.SignIn
	Sockets   *Sockets
	Protocols protocol.Config
	Base      string // the server's prefix: "" or a path such as "/chat"
	Version   string
	MaxUpload int64
}

const prefix = "/api/v1"

const (
	ok, created, accepted, noContent = http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent

	anyBytes, zipFile = "application/octet-stream", "application/zip"
)

// operations is the one table that both the routes and their document are made from.
func (c Config) operations() []operation {
	return slices.Concat(
		openTo(route.Members, c.forMembers()...),
		openTo(route.Administrators, c.forAdministrators()...),
		openTo(route.Owner, raw("GET /backup", "Download a backup", ok, zipFile, c.backup).audited("backup")),
		openTo(route.Anybody, raw("GET /openapi.json", "This document", ok, jsonType, c.describeAPI)),
	)
}

func openTo(access route.Access, operations ...operation) []operation {
	for i := range operations {
		operations[i].Access = access
	}
	return operations
}

func (c Config) forMembers() []operation {
	const paging, usageFilter = "q limit cursor", "by from to agent conversation everybody"
	return []operation{
		typed("POST /conversations", "Start a conversation", created, c.create),
		typed("GET /conversations", "List or search conversations", ok, c.list).query(paging + " shared"),
		typed("POST /conversations/import", "Import an archive", created, c.importArchive).takes(zipFile, nil),
		typed("GET /conversations/{id}", "Describe a conversation", ok, describe),
		typed("PATCH /conversations/{id}", "Rename or pin a conversation, or choose its model and libraries", ok, c.update),
		typed("DELETE /conversations/{id}", "Delete a conversation", noContent, remove),
		typed("GET /conversations/{id}/events", "Read a page of events", ok, events).query("after"),
		raw("GET /conversations/{id}/ws", "Follow a conversation over a WebSocket", http.StatusSwitchingProtocols, "", c.follow).
			query("after ack"),
		typed("POST /conversations/{id}/commands", "Send a command", accepted, command),
		typed("GET /conversations/{id}/usage", "Sum a conversation's model calls", ok, usage),
		typed("POST /conversations/{id}/fork", "Fork a conversation", created, fork),
		typed("PUT /conversations/{id}/readers", "Share a conversation for reading", ok, c.share).audited("conversation.share"),
		typed("PUT /conversations/{id}/assignments/{request}", "Assign a request to a colleague", noContent, c.assign).
			audited("request.assign"),
		typed("GET /conversations/{id}/example/{run}", "Propose a run as an example", ok, c.proposeExample),
		typed("GET /conversations/{id}/reviews", "List the reviews", ok, listReviews),
		raw("GET /conversations/{id}/reviews/{name}", "Read a review", ok, "", readReview).gives(jsonType, reviewPage{}).
			gives("application/octet-stream", nil).query("limit cursor format"),
		typed("POST /conversations/{id}/review-plan", "Estimate a call of the tool review", ok, planReview),
		raw("GET /conversations/{id}/archive", "Export a conversation", ok, zipFile, exportArchive),
		raw("GET /conversations/{id}/workspace", "Download all files", ok, zipFile, downloadAll),
		typed("GET /conversations/{id}/versions/{path...}", "List a file's versions", ok, listVersions).query("file"),
		raw("GET /conversations/{id}/contents/{hash}", "Download any version", ok, anyBytes, downloadContent),
		typed("GET /conversations/{id}/files", "List the files", ok, listFiles),
		raw("GET /conversations/{id}/files/{path...}", "Download a file", ok, anyBytes, download).query("format"),
		typed("PUT /conversations/{id}/files/{path...}", "Upload a file", created, c.upload).takes(anyBytes, nil).query("encoding"),
		typed("PATCH /conversations/{id}/files/{path...}", "Rename or restore a file", noContent, changeFile).query("file"),
		typed("DELETE /conversations/{id}/files/{path...}", "Delete or purge a file", noContent, deleteFile).query("purge unpacked file"),

		typed("GET /libraries", "List the libraries that you may read", ok, c.listLibraries),
		typed(makesLibrary, "Make a library, or say what it is for and who may use it", ok, c.putLibrary).or(created).audited("library.save"),
		typed("GET /libraries/{name}", "Describe a library", ok, describeLibrary),
		typed("DELETE /libraries/{name}", "Delete a library", noContent, deleteLibrary).audited("library.delete"),
		typed("GET /libraries/{name}/search", "Find the passages that best fit some words", ok, searchLibrary).query("q path limit"),
		typed("GET /libraries/{name}/files", "List a library's files", ok, listLibraryFiles).query("after limit"),
		raw("GET /libraries/{name}/files/{path...}", "Download a library's file", ok, anyBytes, download).query("format"),
		typed("PUT /libraries/{name}/files/{path...}", "Upload a file to a library", created, c.upload).takes(anyBytes, nil).query("encoding"),
		typed("POST /libraries/{name}/files/{path...}", "Save a conversation's file to a library", created, c.saveToLibrary),
		typed("PATCH /libraries/{name}/files/{path...}", "Restore a library's file", noContent, changeFile).query("file"),
		typed("DELETE /libraries/{name}/files/{path...}", "Delete or purge a library's file", noContent, deleteFile).query("purge file"),
		typed("GET /libraries/{name}/versions/{path...}", "List the versions of a library's file", ok, listVersions).query("file"),
		raw("GET /libraries/{name}/contents/{hash}", "Download any version of a library's file", ok, anyBytes, downloadContent),

		typed("GET /inbox", "List the requests that wait for you", ok, c.inbox),
		typed("POST /inbox/{conversation}/{request}", "Answer a request", noContent, c.answer),
		typed("POST /jobs", "Start a job", created, c.startJob).
			takes(jsonType, jobRequest{}).takes("multipart/form-data", jobRequest{}).or(ok),
		typed("GET /jobs", "List jobs", ok, c.listJobs).query(paging),
		typed("GET /jobs/{id}", "Describe a job", ok, c.describeJob),
		typed("GET /usage", "Add up consumption", ok, c.consumption).query(usageFilter),
		raw("GET /usage.csv", "Add up consumption, as CSV", ok, "text/csv", c.consumptionCSV).query(usageFilter),
		raw("POST /ag-ui/{name}", "Run an agent by the AG-UI protocol", ok, "text/event-stream", c.agui).
			takes(jsonType, protocol.RunInput{}),

		typed("GET /question-sets", "List your saved questions for reviews", ok, c.listQuestionSets),
		typed("PUT /question-sets/{name}", "Save questions for reviews", ok, c.saveQuestionSet),
		typed("DELETE /question-sets/{name}", "Delete saved questions", noContent, c.deleteQuestionSet),

		typed("GET /memory", "List the memory spaces", ok, c.listSpaces),
		typed("GET /memory/{space}", "List or search memories", ok, c.listMemories).query("q"),
		typed("POST /memory/{space}", "Store an example", created, c.addExample).audited("memory.add"),
		typed("PATCH /memory/{space}/{id}", "Edit a memory", ok, c.changeMemory).audited("memory.change"),
		typed("POST /memory/{space}/{id}/confirmation", "Let a dormant resolution decide", ok, c.confirmMemory).audited("memory.change"),
		typed("DELETE /memory/{space}/{id}", "Delete a memory", noContent, c.deleteMemory).audited("memory.delete"),

		typed("GET /models", "List the models", ok, c.listModels),
		typed("GET /agents", "List the agents", ok, c.listAgents),

		typed("GET /me", "Describe yourself", ok, c.me),
		typed("PUT /me/password", "Change your password", noContent, c.changePassword).audited("password.change"),
		typed("GET /me/tokens", "List your tokens", ok, c.listTokens),
		typed("POST /me/tokens", "Make a token", created, c.addToken).audited("token.add"),
		typed("DELETE /me/tokens/{id}", "Revoke a token", noContent, c.revokeToken).audited("token.revoke"),
		typed("GET /colleagues", "List the names that can be shared with", ok, c.listColleagues),
	}
}

func (c Config) forAdministrators() []operation {
	return []operation{
		typed("PUT /models/{name}", "Add or replace a model", ok, c.saveModel).audited("model.save"),
		typed("DELETE /models/{name}", "Remove a model", noContent, c.deleteModel).audited("model.delete"),
		typed("GET /agents/{name}", "Read an agent's draft", ok, c.describeAgent),
		typed("PUT /agents/{name}", "Save an agent's draft", ok, c.saveAgent).audited("agent.save").
			takes(jsonType, spec.Definition{}).takes("application/yaml", spec.Definition{}),
		typed("DELETE /agents/{name}", "Delete an agent", noContent, c.deleteAgent).audited("agent.delete"),
		typed("POST /agents/{name}/publish", "Publish an agent's draft", ok, c.publishAgent).audited("agent.publish"),
		typed("GET /agents/{name}/versions/{n}", "Read a version of an agent", ok, c.describeAgentVersion),
		raw("GET /agents/{name}/clone", "Clone an agent as a Go module", ok, zipFile, c.cloneAgent),
		typed("GET /people", "List the accounts", ok, c.listPeople),
		typed("POST /people", "Invite a person", created, c.invite).audited("person.invite"),
		typed("PATCH /people/{name}", "Change a person's role, quota or state", ok, c.changePerson).audited("person.change"),
		typed("POST /people/{name}/invitation", "Make a link that sets a person's password", created, c.inviteAgain).
			audited("person.reset"),
		typed("GET /audit", "Read the audit log", ok, c.audit).query("actor action q cursor"),
	}
}

// Routes returns them all.
func (c Config) Routes() (routes []route.Route) {
	for _, o := range c.operations() {
		o.Path, o.Handler = prefix+o.Path, c.handler(o)
		routes = append(routes, o.Route)
	}
	return routes
}

func (c Config) agui(r *call) error { return c.Protocols.AGUI(r.w, r.Request) }
