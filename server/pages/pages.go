// Package pages owns the routes of the browser's page: it gathers what package web shows.
// Whatever the page can do through /api/v1, it does there.
package pages

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/web"
	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// Config is what the routes work on.
type Config struct {
	Store      *session.Store
	Agents     *agents.Store
	Models     *config.Models
	People     *people.Directory
	SignIn     *auth.SignIn
	OIDC       *auth.OIDC
	Sockets    *api.Sockets
	Programs   document.Programs
	Base       string // the prefix that links need and requests no longer carry: "" or a path such as "/chat"
	MaxUpload  int64
	MaxMessage int64
	Retention  time.Duration // 0 keeps everything
}

// Routes returns them all.
func (c Config) Routes() []route.Route {
	page := func(access route.Access, pattern string, handle route.Handler) route.Route {
		return newRoute(access, pattern, func(w http.ResponseWriter, r *http.Request) error {
			if err := handle(w, r); err != nil {
				c.Refuse(w, r, err)
			}
			return nil
		})
	}
	audited := func(action string, r route.Route) route.Route { r.Audit = action; return r }
	const anybody, members, admins = route.Anybody, route.Members, route.Administrators
	return []route.Route{
		page(anybody, "GET /{$}", c.entrance),
		page(anybody, "GET /sign-in", c.signInAddress),
		page(anybody, "POST /sign-in", c.signIn),
		page(anybody, "GET /sign-in/oidc", c.startOIDC),
		page(anybody, "GET "+auth.CallbackPath, c.finishOIDC),
		page(anybody, "GET /join", c.join),
		page(anybody, "POST /join", c.join),
		audited("sign-out", page(members, "POST /sign-out", c.signOut)),

		page(members, "GET /c", c.start),
		page(members, "GET /c/{id}", c.within(c.conversation)),
		page(members, "GET /c/{id}/output/{seq}", c.within(output)),
		page(members, "GET /c/{id}/transcript.md", c.within(transcript)),
		page(members, "GET /c/{id}/example/{run}", c.within(c.example)),
		page(members, "GET /c/{id}/share", c.within(c.share)),
		page(members, "GET /c/{id}/reviews/{name}", c.within(c.review)),
		page(members, "GET /c/{id}/review-form", c.within(c.reviewForm)),
		page(members, "GET /shared", c.shared),
		page(members, "GET /libraries", c.libraries),
		page(members, "GET /libraries/{name}", c.inLibrary(c.library)),
		page(members, "GET /inbox", c.inbox),
		page(members, "GET /jobs", c.jobs),
		page(members, "GET /new-job", c.newJob),
		page(members, "GET /memory", c.memory),
		page(members, "GET /usage", c.usage),
		page(members, "GET /account", c.account),
		page(members, "GET /agents", c.listAgents),
		page(members, "GET /agents/{name}/start", c.startAgent),
		page(admins, "GET /agents/{name}", c.editAgent),
		page(admins, "GET /new-agent", c.newAgent),
		page(admins, "GET /people", c.listPeople),
		page(admins, "GET /audit", c.audit),
		page(admins, "GET /setup", c.setup),

		// These are for scripts, and answer an error with a problem document.
		newRoute(members, "GET /list", c.list),
		newRoute(members, "GET /c/{id}/part", c.within(c.part)),
		newRoute(members, "GET /c/{id}/message/{seq}", c.within(userMessage)),
		newRoute(members, "GET /c/{id}/ws", c.within(c.follow)),
		newRoute(members, "GET /c/{id}/tree", c.within(c.tree)),
		newRoute(members, "GET /c/{id}/view", c.within(c.view)),
		newRoute(members, "GET /c/{id}/reviews/{name}/rows", c.within(c.reviewRows)),
		newRoute(members, "GET /c/{id}/reviews/{name}/cell", c.within(c.reviewCell)),
		newRoute(members, "GET /c/{id}/review-documents", c.within(c.reviewDocuments)),
		newRoute(members, "GET /c/{id}/picture/{hash}", c.content(picture)),
		newRoute(members, "GET /c/{id}/drawing/{hash}", c.content(asStored("image/svg+xml"))),
		newRoute(members, "GET /c/{id}/version/{hash}", c.content(asStored("application/octet-stream"))),
		newRoute(members, "GET /c/{id}/frame/{hash}", c.content(frame)),
		newRoute(members, "GET /libraries/{name}/view", c.inLibrary(c.libraryView)),
		newRoute(members, "GET /libraries/{name}/picture/{hash}", c.libraryContent(picture)),
		newRoute(members, "GET /libraries/{name}/drawing/{hash}", c.libraryContent(asStored("image/svg+xml"))),
		newRoute(members, "GET /libraries/{name}/version/{hash}", c.libraryContent(asStored("application/octet-stream"))),
		newRoute(members, "GET /libraries/{name}/frame/{hash}", c.libraryContent(frame)),
		newRoute(members, "POST /libraries/{name}/encoding", c.inLibrary(setEncoding)),
		newRoute(members, "POST /tour", c.startTour),
		newRoute(admins, "POST /setup/models", c.listModels),
		newRoute(admins, "POST /setup/test", c.testModel),
		audited("agent.save", newRoute(admins, "POST /agents/{name}", c.createAgent)),
		audited("agent.save", newRoute(admins, "PUT /agents/{name}", c.saveAgent)),
	}
}

func newRoute(access route.Access, pattern string, handle route.Handler) route.Route {
	method, path, _ := strings.Cut(pattern, " ")
	forViewer := func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Add("Vary", "Accept-Language")
		return handle(w, withViewer(r))
	}
	return route.Route{Method: method, Path: path, Access: access, Handler: route.Handler(forViewer)}
}

func withViewer(r *http.Request) *http.Request { return r.WithContext(viewerContext(r.Context(), r)) }

// viewerContext says for whom a page is rendered, in which language and in which time zone.
func viewerContext(ctx context.Context, r *http.Request) context.Context {
	who := auth.Who(r)
	ctx = i18n.WithZone(i18n.With(ctx, r.Header.Get("Accept-Language")), zoneOf(r))
	return ui.WithViewer(ctx, ui.Viewer{Name: who.Name, Admin: who.Admin})
}

// zoneOf is the name of the browser's time zone, which zone.js keeps in a cookie.
func zoneOf(r *http.Request) string {
	cookie, err := r.Cookie("werkbank_zone")
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Refuse answers with a page that says why, or with the sign-in form.
func (c Config) Refuse(w http.ResponseWriter, r *http.Request, cause error) {
	refusal, r := route.ProblemOf(cause, r.Pattern), withViewer(r)
	var err error
	if refusal.Status == http.StatusUnauthorized {
		var form web.SignIn
		if r.Method == http.MethodGet { // what was posted, such as a sign-out, has no page to go on to
			form.Then = r.URL.RequestURI()
		}
		err = c.signInForm(w, r, form, nil)
	} else {
		err = render(w, r, refusal.Status, web.ErrorPage(c.Base, refusal.Status == http.StatusNotFound, refusal.Detail))
	}
	if err != nil {
		route.WriteProblem(w, r, err)
	}
}

func nowhere(http.ResponseWriter, *http.Request) error {
	return fault.New(fault.NotFound, "There is no page at this address.")
}

func render(w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	var body bytes.Buffer
	if err := component.Render(r.Context(), &body); err != nil && r.Context().Err() == nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a client that has gone needs no answer
	return nil
}

func send(w http.ResponseWriter, mediaType string, body []byte) error {
	w.Header().Set("Content-Type", mediaType)
	_, _ = w.Write(body) // a client that has gone needs no answer
	return nil
}
