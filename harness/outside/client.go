// Package outside owns the tools that run elsewhere: HTTP endpoints, the operations of OpenAPI documents, and MCP servers.
// It keeps each call on its tool's host, and secrets out of all that comes back.
package outside

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

const (
	defaultTimeout = 60 * time.Second
	// maxMessage bounds an answer, a document, and the files of one call together.
	maxMessage = 32_000_000
	// listLifetime is how long a group's operations are used before they are asked for again.
	listLifetime = 5 * time.Minute
	maxLists     = 1024
)

// Secret is a value that headers name as {{secret.NAME}}.
type Secret struct {
	Value string
	// Hosts are the only ones that get it, each as host (any port) or host:port.
	Hosts []string
}

// Program is an MCP server over stdio.
type Program struct {
	Command []string          `yaml:"command"`
	Env     map[string]string `yaml:"env"`
}

// Client holds the connections that all conversations share. It is safe for concurrent use.
type Client struct {
	secrets  map[string]Secret
	programs map[string]Program
	redactor redactor
	network  *network

	life context.Context // ends at Close
	end  context.CancelFunc

	mu       sync.Mutex
	lists    map[[sha256.Size]byte]*list
	links    map[string]*link
	sessions sync.WaitGroup
}

// list is the cached operations of one tool.
type list struct {
	turn       *semaphore.Weighted // of one: a lock that one can give up waiting for
	operations []tool.Outside
	expires    time.Time
}

// New makes a Client. It connects to nothing and starts nothing before a tool needs it.
func New(secrets map[string]Secret, programs map[string]Program) *Client {
	c := &Client{secrets: secrets, programs: programs, redactor: newRedactor(secrets, programs), network: newNetwork()}
	c.lists, c.links = map[[sha256.Size]byte]*list{}, map[string]*link{}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close stops the calls under way, and returns when every program has ended.
func (c *Client) Close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.sessions.Wait()
	c.network.pooled.CloseIdleConnections()
}

// Check says, without I/O, whether the secrets and the program that a tool names are there for it.
// The message begins with the field within the tool.
func (c *Client) Check(t spec.Tool) error {
	var err error
	switch {
	case t.Type == spec.Escalation:
	case t.Server != "":
		if len(c.programs[t.Server].Command) == 0 {
			err = fault.New(fault.Invalid, "server: the configuration file has no MCP program %q; add it there, or give a url.", t.Server)
		}
	case t.Type == spec.OpenAPI && t.URL == "":
		err = c.checkDocument(t)
	default:
		_, err = c.destination(t, t.URL)
	}
	return err
}

// Operations returns what an HTTP, OpenAPI or MCP tool offers, in a stable order. It is cheap to ask again.
// Each Schema is self-contained, and of type object. Run takes arguments that are valid and complete. Its Result always
// has a Text, a json.RawMessage as its Value if the answer is JSON, and files as Effects.
func (c *Client) Operations(ctx context.Context, t spec.Tool) ([]tool.Outside, error) {
	if err := c.Check(t); err != nil {
		return nil, err
	}
	l, err := c.listOf(t)
	if err != nil {
		return nil, err
	}
	return bounded(ctx, c, t, func(ctx context.Context) ([]tool.Outside, error) {
		if err := l.turn.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer l.turn.Release(1)
		if time.Now().After(l.expires) {
			// While a service is away, its last list serves: only the calls to it fail.
			if operations, err := c.discover(ctx, t); err == nil {
				l.operations = operations
			} else if l.expires.IsZero() {
				return nil, err
			}
			l.expires = time.Now().Add(listLifetime)
		}
		return slices.Clone(l.operations), nil
	})
}

func (c *Client) listOf(t spec.Tool) (*list, error) {
	definition, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(definition)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lists[key] == nil {
		if len(c.lists) >= maxLists {
			clear(c.lists) // most are of drafts long gone
		}
		c.lists[key] = &list{turn: semaphore.NewWeighted(1)}
	}
	return c.lists[key], nil
}

func (c *Client) discover(ctx context.Context, t spec.Tool) (operations []tool.Outside, err error) {
	switch t.Type {
	case spec.HTTP:
		operations, err = c.httpOperations(t)
	case spec.OpenAPI:
		operations, err = c.openAPIOperations(ctx, t)
	case spec.MCP:
		operations, err = c.mcpOperations(ctx, t)
	default:
		err = fault.New(fault.Invalid, "type: a tool of type %q has no operations.", t.Type)
	}
	for i, o := range operations {
		operations[i].Description = c.redactor.text(o.Description)
		operations[i].Schema = json.RawMessage(c.redactor.text(string(o.Schema)))
		if !json.Valid(operations[i].Schema) {
			operations[i].Schema = json.RawMessage(anyObject)
		}
		operations[i].Run = func(ctx context.Context, env *tool.Env, arguments json.RawMessage) (tool.Result, error) {
			return bounded(ctx, c, t, func(ctx context.Context) (tool.Result, error) { return o.Run(ctx, env, arguments) })
		}
	}
	return operations, err
}

// bounded does some work within the tool's time-out and the Client's life. Its error is safe to show.
func bounded[T any](caller context.Context, c *Client, t spec.Tool, work func(context.Context) (T, error)) (result T, err error) {
	timeout := defaultTimeout
	if t.Timeout > 0 {
		timeout = time.Duration(min(t.Timeout, 1e9) * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(caller, timeout)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	if err = c.life.Err(); err == nil {
		if result, err = work(ctx); err == nil {
			return result, nil
		}
	}
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case caller.Err() != nil:
		err = caller.Err()
	case c.life.Err() != nil:
		err = fault.New(fault.Unavailable, "%s was cut off, because the server is shutting down.", t.Name)
	case ctx.Err() != nil:
		err = fault.New(fault.Unavailable, "%s timed out: it did not answer within its time-out of %g s. %s",
			t.Name, timeout.Seconds(), uncertain)
	case overLimit(err):
		err = errTooLarge
	case isKnown:
		err = &fault.Error{Code: known.Code, Message: c.redactor.text(known.Message)}
	default:
		err = fault.New(fault.Unavailable, "%s failed: %s. %s", t.Name, c.redactor.start(err.Error()), uncertain)
	}
	return result, err
}

const uncertain = "If the call changes something, check whether it took effect before you repeat it."

// overLimit goes by the words, because the MCP library keeps its errors for this to itself.
func overLimit(err error) bool {
	if _, known := errors.AsType[*fault.Error](err); known {
		return false
	}
	return slices.ContainsFunc([]string{"http: request body too large", "maximum line length", "SSE event exceeded"},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}
