package server

import (
	"net/http"
	"strings"

	"github.com/werkbank/werkbank/server/route"
)

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func withSafeHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // no-referrer would make our own forms send Origin: null
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// withPlainPath refuses the paths that the mux would tidy up and redirect,
// which would let an upload land somewhere other than where it was sent.
func withPlainPath(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		closed := r.URL.Path + "/" // decoded, so %2e%2e and %2f count too
		if strings.Contains(closed, "/../") || strings.Contains(closed, "/./") || strings.Contains(r.URL.Path, "//") {
			route.Refuse(w, http.StatusBadRequest, `The path has a "..", "." or empty segment. Give the path in full, without them.`)
			return
		}
		next.ServeHTTP(w, r)
	})
}
