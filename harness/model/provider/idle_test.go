package provider

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/model"
)

// slowServer gives a byte after each pause.
type slowServer struct {
	ctx    context.Context
	pauses []time.Duration
}

func (s *slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	s.ctx = request.Context()
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(s)}, nil
}

func (s *slowServer) Read(p []byte) (int, error) {
	if len(s.pauses) == 0 {
		return copy(p, "{}"), io.EOF
	}
	select {
	case <-s.ctx.Done():
		return 0, s.ctx.Err()
	case <-time.After(s.pauses[0]):
		s.pauses = s.pauses[1:]
		return copy(p, " "), nil
	}
}

func TestIdleTimeoutIsForTheNextByte(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		get := func(pauses ...time.Duration) error {
			endpoint := newEndpoint("chat", Config{URL: "http://127.0.0.1/v1"}, nil)
			endpoint.client = &http.Client{Transport: &slowServer{pauses: pauses}}
			return endpoint.get(t.Context(), "models", &struct{}{})
		}
		if err := get(9*time.Minute, 9*time.Minute, 9*time.Minute); err != nil {
			t.Error(err)
		}
		failure, ok := errors.AsType[*model.Error](get(time.Minute, 11*time.Minute))
		if !ok || !failure.Transient || !strings.Contains(failure.Message, "nothing for 10m") {
			t.Errorf("got %#v", failure)
		}
	})
}
