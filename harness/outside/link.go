package outside

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

const probeTimeout = 5 * time.Second

// link is the one connection to an MCP server, made at first need and again after it breaks.
type link struct {
	client      *Client
	name        string
	program     Program
	destination *destination // nil for a program

	turn    *semaphore.Weighted // of one
	current *connection
}

type connection struct {
	session *mcp.ClientSession
	process *process
	// life ends when the connection breaks or is retired. The calls under way may still finish.
	life   context.Context
	retire context.CancelFunc
	// doubted is set after a failure that may have been the connection's.
	doubted atomic.Bool
}

func (c *Client) linkTo(t spec.Tool) (_ *link, err error) {
	l := &link{client: c, name: t.Server, program: c.programs[t.Server], turn: semaphore.NewWeighted(1)}
	key := t.Server
	if t.Server == "" {
		if l.destination, err = c.destination(t, t.URL); err != nil {
			return nil, err
		}
		l.name, key = l.destination.url.Host, t.URL+" "+string(text.JSON(t.Headers))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.links[key] == nil {
		c.links[key] = l
	}
	return c.links[key], nil
}

// use runs work once, whatever happens. So a connection that may be stale is tried out before, not repaired after.
func (l *link) use(ctx context.Context, work func(*mcp.ClientSession) error) error {
	conn, fresh, err := l.connection(ctx)
	// An HTTP server that has restarted forgets its sessions, and tells nobody.
	if err == nil && !fresh && (conn.doubted.Load() || conn.session.ID() != "") && !conn.answers(ctx) {
		if err = ctx.Err(); err == nil {
			conn.retire()
			conn, _, err = l.connection(ctx)
		}
	}
	if err != nil {
		return err
	}
	defer conn.process.watch(ctx)()
	err = work(conn.session)
	conn.doubted.Store(err != nil && refusalIn(err) == nil)
	return err
}

func (c *connection) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	defer c.process.watch(ctx)()
	err := c.session.Ping(ctx, nil)
	if refusal := refusalIn(err); refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound { // newer protocols have no ping
		_, err = c.session.ListTools(ctx, nil)
	}
	return err == nil
}

func (l *link) connection(ctx context.Context) (conn *connection, fresh bool, err error) {
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, false, err
	}
	defer l.turn.Release(1)
	if l.current != nil && l.current.life.Err() == nil {
		return l.current, false, nil
	}
	l.current, err = l.connect(ctx)
	return l.current, true, err
}

func (l *link) connect(ctx context.Context) (*connection, error) {
	c := l.client
	c.mu.Lock()
	err := c.life.Err()
	if err == nil {
		c.sessions.Add(1) // under the lock, so that Close misses none
	}
	c.mu.Unlock()
	if err != nil {
		return nil, err
	}
	session, p, err := l.handshake(ctx)
	if err != nil {
		c.sessions.Done()
		return nil, fault.New(fault.Unavailable, "No connection to the MCP server %s could be made, so nothing was sent: %s",
			l.name, c.redactor.start(err.Error()))
	}
	conn := &connection{session: session, process: p}
	conn.life, conn.retire = context.WithCancel(c.life)
	go func() {
		_ = session.Wait() // the calls that it cut off have said why
		conn.retire()
	}()
	context.AfterFunc(conn.life, func() {
		defer c.sessions.Done()
		_ = session.Close()
		p.sweep()
	})
	return conn, nil
}

// lastWithInitialize is the last version of the protocol whose sessions begin with initialize.
const lastWithInitialize = "2025-11-25"

// handshake begins a session. Many programs exit or stay silent if their first message is the newer server/discover,
// and silence cannot be told from a slow start. So a program is sent initialize, and one that refuses that is started anew.
func (l *link) handshake(ctx context.Context) (*mcp.ClientSession, *process, error) {
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}}
	client := mcp.NewClient(&mcp.Implementation{Name: "werkbank", Version: "1"}, options)
	if d := l.destination; d != nil {
		transport := &mcp.StreamableClientTransport{
			Endpoint: d.url.String(), HTTPClient: d.client(), DisableStandaloneSSE: true, MaxEventSize: maxMessage,
		}
		session, err := client.Connect(ctx, transport, nil)
		return session, nil, err
	}
	var failures []string
	for _, version := range []string{lastWithInitialize, ""} { // none means the newest
		p := newProcess(l.program)
		transport := &mcp.CommandTransport{Command: p.command, TerminateDuration: grace, MaxLineLength: maxMessage}
		session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err == nil {
			return session, p, nil
		}
		p.sweep()
		failures = append(failures, sentences(err.Error(), p.complaint()))
		if ctx.Err() != nil {
			break
		}
	}
	return nil, nil, errors.New(sentences(slices.Compact(failures)...))
}
