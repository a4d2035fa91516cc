// Package route owns what all routes share: who may call one, whether that goes into the audit log, reading and writing
// JSON, and refusing with an RFC 9457 document.
package route

import (
	"context"
	"net/http"
)

// Access says who may call a route. Whose conversation it is, is for the store to decide.
type Access int

// Those who may call a route. One that does not say is closed to all but administrators.
const (
	Administrators Access = iota
	Members               // everybody who is signed in
	Anybody
	Owner
)

// Route is one thing that the server answers.
type Route struct {
	Method string
	Path   string // a pattern of http.ServeMux, below the server's prefix
	Access Access
	// Audit, if set, is the action under which a call that succeeds is recorded.
	Audit   string
	Handler http.Handler
}

// Pattern is the route as http.ServeMux takes it.
func (r Route) Pattern() string { return r.Method + " " + r.Path }

type detailKey struct{}

// WithDetail returns r with a place for what Detail is told.
func WithDetail(r *http.Request, detail *string) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), detailKey{}, detail))
}

// Detail adds to the audit entry of a request, if it gets one. It must be neither content nor a secret.
func Detail(r *http.Request, detail string) {
	if place, ok := r.Context().Value(detailKey{}).(*string); ok {
		*place = detail
	}
}

// Handler answers, or returns the error to answer with as a problem document.
type Handler func(http.ResponseWriter, *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		WriteProblem(w, r, err)
	}
}
