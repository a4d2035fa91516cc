// Package client owns the commands that call a server's API. "run" starts a job, follows it, and saves what it delivers.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// Server is one that is running.
type Server struct {
	URL   string // with its path prefix, if it has one
	Token string
}

// errAway is in the error of a request that may well work later.
var errAway = errors.New("the server does not answer")

// Call returns the body of a request that has succeeded.
func (s Server) Call(ctx context.Context, method, path, contentType string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(s.URL, "/")+"/api/v1"+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errAway, err)
	}
	if response.StatusCode < 300 {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := struct{ Detail string }{"the server answered " + response.Status}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&problem) // a proxy's page leaves the status to speak
	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("the server at %s does not take the token; give one with --token or WERKBANK_TOKEN", s.URL)
	case response.StatusCode > http.StatusInternalServerError && method == http.MethodGet:
		return nil, fmt.Errorf("%w: %s", errAway, problem.Detail)
	}
	return nil, errors.New(problem.Detail)
}

// restartWait is how long a server may be away. Its jobs go on when it is back.
const restartWait = 2 * time.Minute

// Get decodes JSON, and waits for a server that is restarting.
func (s Server) Get(ctx context.Context, path string, out any) error {
	for began := time.Now(); ; {
		body, err := s.Call(ctx, http.MethodGet, path, "", nil)
		if err == nil {
			if err = errors.Join(json.NewDecoder(body).Decode(out), body.Close()); err != nil {
				err = fmt.Errorf("%w: %w", errAway, err)
			}
		}
		if !errors.Is(err, errAway) || time.Since(began) > restartWait || !Pause(ctx) {
			return err
		}
	}
}

// Copy downloads.
func (s Server) Copy(ctx context.Context, to io.Writer, path string) error {
	body, err := s.Call(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(to, body)
	return err
}

// Pause waits between two requests, and reports whether ctx has outlasted that.
func Pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(200 * time.Millisecond):
		return true
	}
}
