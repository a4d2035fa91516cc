package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session/state"
)

// client calls the API of a server that is running.
type client struct {
	url   string // with its path prefix, if it has one
	token string
}

// errAway is in the error of a request that may well work later.
var errAway = errors.New("the server does not answer")

// call returns the body of a request that has succeeded.
func (c client) call(ctx context.Context, method, path, contentType string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.url, "/")+"/api/v1"+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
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
		return nil, fmt.Errorf("the server at %s does not take the token; give one with --token or WERKBANK_TOKEN", c.url)
	case response.StatusCode == http.StatusNotFound:
		return nil, fault.New(fault.NotFound, "%s", problem.Detail)
	case response.StatusCode > http.StatusInternalServerError && method == http.MethodGet:
		return nil, fmt.Errorf("%w: %s", errAway, problem.Detail)
	}
	return nil, errors.New(problem.Detail)
}

// restartWait is how long a server may be away. Its jobs go on when it is back.
const restartWait = 2 * time.Minute

// get decodes JSON, and waits for a server that is restarting.
func (c client) get(ctx context.Context, path string, out any) error {
	for began := time.Now(); ; {
		body, err := c.call(ctx, http.MethodGet, path, "", nil)
		if err == nil {
			if err = errors.Join(json.NewDecoder(body).Decode(out), body.Close()); err != nil {
				err = fmt.Errorf("%w: %w", errAway, err)
			}
		}
		if !errors.Is(err, errAway) || time.Since(began) > restartWait || !pause(ctx) {
			return err
		}
	}
}

func (c client) download(ctx context.Context, to io.Writer, path string) error {
	body, err := c.call(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(to, body)
	return err
}

// pause waits between two requests, and reports whether ctx has outlasted that.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(200 * time.Millisecond):
		return true
	}
}

// findServer returns one without a URL if there is none.
func findServer(data, named, token string) (server client, err error) {
	switch {
	case named != "":
		server.url = named
	case state.Folder(data).InUse():
		address, err := os.ReadFile(filepath.Join(data, addressFile))
		if err != nil {
			return server, fmt.Errorf("the data folder %s is in use by another command; for several at once, start werkbank serve on it",
				data)
		}
		server.url = strings.TrimSpace(string(address))
	default:
		return server, nil
	}
	server.token = strings.TrimSpace(token)
	if server.token == "" && named == "" { // this folder's token goes to no server elsewhere
		server.token, err = auth.ReadToken(state.Folder(data))
	}
	return server, err
}

const healthTimeout = 5 * time.Second

// probe calls /healthz, for images that hold no other program to call it with.
func probe(ctx context.Context, addr string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+reachable(addr)+"/healthz", nil)
	if err != nil {
		return fmt.Errorf("--addr must be HOST:PORT: %w", err)
	}
	direct := http.Client{Transport: &http.Transport{}, Timeout: healthTimeout} // never through HTTP_PROXY
	response, err := direct.Do(request)
	if err != nil {
		return fmt.Errorf("no server answers at %s: %w", addr, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server at %s is not healthy: /healthz answered %s", addr, response.Status)
	}
	return nil
}
