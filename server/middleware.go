package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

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

// withBodyTimeout gives up on a request whose body stalls. One that keeps moving may take as long as it needs.
func withBodyTimeout(idle time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength == 0 {
			next.ServeHTTP(w, r)
			return
		}
		body := &movingBody{ReadCloser: r.Body, control: http.NewResponseController(w), idle: idle}
		body.extend() // net/http itself drains a body that the handler leaves unread
		timed := *r   // and for that it must find its own Body in r
		timed.Body = body
		next.ServeHTTP(w, &timed)
	})
}

// movingBody is a request's body whose read errors are refusals that a client may see.
type movingBody struct {
	io.ReadCloser
	control *http.ResponseController
	idle    time.Duration
	err     error
}

func (b *movingBody) extend() {
	_ = b.control.SetReadDeadline(time.Now().Add(b.idle)) // fails only if the connection has, and then so does Read
}

func (b *movingBody) Read(p []byte) (int, error) {
	if b.err != nil { // past the end, a deadline would fall on net/http's own read and cancel the request
		return 0, b.err
	}
	b.extend()
	n, err := b.ReadCloser.Read(p)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		b.err = err
	case errors.Is(err, os.ErrDeadlineExceeded):
		b.err = &route.Refusal{Status: http.StatusRequestTimeout,
			Detail: fmt.Sprintf("No more of the upload came for %s, so nothing was stored. Send it again.", b.idle)}
	default:
		// It must not wrap io.ErrUnexpectedEOF, which those who read in blocks take for a short last block.
		b.err = &route.Refusal{Status: http.StatusBadRequest,
			Detail: "The upload was cut off before its end, so nothing was stored. Send it again."}
	}
	return n, b.err
}
