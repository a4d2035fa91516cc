package server

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/felixge/httpsnoop"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/pages"
	"github.com/werkbank/werkbank/server/protocol"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/static"
)

func (in *instance) pages() pages.Config {
	s, limits := in.settings, in.settings.StoreLimits()
	oidc := &auth.OIDC{
		SignIn: in.signIn, Issuer: s.OIDCIssuer, ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret, Join: s.OIDCJoin,
	}
	return pages.Config{
		Store: in.store, Agents: in.agents, Models: in.models, People: in.people, SignIn: in.signIn, Retention: time.Duration(s.Retention),
		OIDC: oidc, Programs: in.programs, Base: s.PublicURL.Base(), MaxUpload: limits.Upload, MaxMessage: int64(limits.Message),
		Sockets: &in.sockets,
	}
}

// routes is the whole of what the server answers, below its prefix.
func (in *instance) routes() []route.Route {
	protocols := protocol.Config{Store: in.store, Agents: in.agents, SignIn: in.signIn, Stopping: in.stopping}
	return slices.Concat(in.probes(), protocols.Routes(), in.pages().Routes(), api.Config{
		Store: in.store, Agents: in.agents, Models: in.models, People: in.people, SignIn: in.signIn, Protocols: protocols,
		Base: in.settings.PublicURL.Base(), Version: version(), MaxUpload: in.settings.StoreLimits().Upload, Sockets: &in.sockets,
	}.Routes(), []route.Route{
		{Method: "GET", Path: "/static/", Access: route.Anybody, Handler: static.Handler()},
		{Method: "GET", Path: "/metrics", Access: route.Administrators, Handler: in.metrics},
	})
}

func isForPrograms(path string) bool {
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/v1/") || path == "/metrics"
}

// handler is the routes, and what stands in front of them.
func (in *instance) handler() http.Handler {
	site, base, known := in.settings.PublicURL, in.settings.PublicURL.Base(), http.NewServeMux()
	for _, r := range in.routes() {
		known.Handle(r.Pattern(), in.admit(r))
	}
	// Strangers are not told which routes there are.
	notFound := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && !isForPrograms(r.URL.Path) {
			in.pages().Refuse(w, r, fault.New(fault.NotFound, "There is no page at this address."))
		} else {
			known.ServeHTTP(w, r)
		}
	})
	unknown := in.admit(route.Route{Method: "ANY", Path: "unknown", Access: route.Members, Handler: notFound})
	below := http.NewServeMux()
	below.Handle(base+"/", http.StripPrefix(base, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := known.Handler(r); pattern == "" {
			unknown.ServeHTTP(w, r)
		} else {
			known.ServeHTTP(w, r)
		}
	})))
	// Probes come under any name, and need not know the prefix.
	all := http.NewServeMux()
	all.Handle("/", site.Guard(below))
	for _, probe := range in.probes() {
		for _, prefix := range slices.Compact([]string{"", base}) {
			all.Handle("GET "+prefix+probe.Path, probe.Handler)
		}
	}
	if base != "" {
		below.Handle("GET /{$}", http.RedirectHandler(base+"/", http.StatusFound))
	}
	refusing := in.pages().RefusePeople(withPlainPath(route.ConvertJSON(all)))
	return withSafeHeaders(withBodyTimeout(in.settings.UploadIdleTimeout, refusing))
}

// admit is the one way to a route's handler. It checks who is calling, and records what came of it.
func (in *instance) admit(to route.Route) http.Handler {
	pattern := to.Pattern()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, status, detail := time.Now(), 0, ""
		w = httpsnoop.Wrap(w, httpsnoop.Hooks{WriteHeader: func(next httpsnoop.WriteHeaderFunc) httpsnoop.WriteHeaderFunc {
			return func(code int) { status = cmp.Or(status, code); next(code) }
		}})
		defer func() { in.metrics.Request(pattern, cmp.Or(status, http.StatusOK), time.Since(began)) }()
		if to.Path != "/static/" && to.Path != "/metrics" { // a client may have been with another node a moment ago
			if err := in.store.Refresh(); err != nil {
				route.WriteProblem(w, r, err)
				return
			}
		}
		if to.Access != route.Anybody {
			r = in.identify(w, r, to.Access)
			if r == nil {
				return
			}
		}
		if to.Audit != "" {
			defer func() { // also for a download that is cut off
				if status < http.StatusBadRequest {
					subject, from := strings.TrimPrefix(r.URL.Path, "/api/v1"), in.signIn.Proxies.Client(r).String()
					in.people.Record(people.Entry{Actor: auth.Actor(r), Action: to.Audit, Subject: subject, Detail: detail, Address: from})
				}
			}()
			r = route.WithDetail(r, &detail)
		}
		to.Handler.ServeHTTP(w, r)
	})
}

var errStranger = &route.Refusal{Status: http.StatusUnauthorized,
	Detail: "You are not signed in. Send a token as Authorization: Bearer, or sign in on the page."}

// identify returns nil once it has refused the request.
func (in *instance) identify(w http.ResponseWriter, r *http.Request, access route.Access) *http.Request {
	signedIn, err := in.signIn.Identify(r)
	switch {
	case err != nil:
	case signedIn == nil || isFromAnothersPage(signedIn):
		w.Header().Set("WWW-Authenticate", `Bearer realm="Werkbank"`)
		err = errStranger
	case access == route.Administrators && !auth.Who(signedIn).Admin:
		r, err = signedIn, fault.New(fault.Forbidden, "Only administrators can do this.")
	case access == route.Owner && auth.Actor(signedIn) != people.Owner:
		r, err = signedIn, fault.New(fault.Forbidden, "Only the owner can do this, with the server's token or one of their own.")
	default:
		return signedIn
	}
	opensAPage := r.Method == http.MethodGet || strings.Contains(r.Header.Get("Accept"), "text/html")
	if opensAPage && r.Header.Get("Upgrade") == "" && !isForPrograms(r.URL.Path) {
		in.pages().Refuse(w, r, err)
	} else {
		route.WriteProblem(w, r, err)
	}
	return nil
}

// isFromAnothersPage reports a request from a tab that was opened before someone else signed in on its browser.
func isFromAnothersPage(r *http.Request) bool {
	viewer, _ := url.PathUnescape(r.Header.Get("Werkbank-Viewer")) // only the page's scripts send it
	return viewer != "" && viewer != auth.Actor(r)
}

// probes say whether the process is alive, and whether it should be sent work.
func (in *instance) probes() []route.Route {
	alive := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }
	ready := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case in.draining.Load():
			route.Refuse(w, http.StatusServiceUnavailable, "The server is shutting down.")
		case !in.store.Ready():
			route.Refuse(w, http.StatusServiceUnavailable, "The cluster's storage does not answer.")
		default:
			alive(w, r)
		}
	}
	return []route.Route{
		{Method: "GET", Path: "/healthz", Access: route.Anybody, Handler: http.HandlerFunc(alive)},
		{Method: "GET", Path: "/readyz", Access: route.Anybody, Handler: http.HandlerFunc(ready)},
	}
}
