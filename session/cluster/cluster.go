// Package cluster owns what nodes keep in NATS JetStream and send over core NATS: logs, contents, shared state and the queue of work.
// Only one thing keeps two nodes from writing over each other: an append names the message that it follows.
// Leases decide when another node should try. docs/cluster.md gives the subjects.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/harness/fault"
)

const (
	format, formatKey = "1", "werkbank-format"

	// An operation is tried for patience, which outlasts the election of a stream's leader.
	tryTimeout, patience = 2 * time.Second, 12 * time.Second
	// maxInline leaves room for headers within a server's default limit of 1 MB.
	maxInline = 512 << 10
)

// ErrUnavailable is the refusal of anything that NATS has not answered in time.
var ErrUnavailable = fault.New(fault.Unavailable,
	"The cluster's storage does not answer; NATS may have lost its quorum. "+
		"All that was confirmed is safe, and this was not confirmed. Try again later.")

// Conn is one node's connection. It is safe for concurrent use.
type Conn struct {
	// Node names this node until it stops.
	Node string

	nats                  *nats.Conn
	js                    jetstream.JetStream
	logs, contents, state jetstream.Stream
	leases                jetstream.KeyValue
	logger                *slog.Logger

	ctx     context.Context
	abort   func()
	workers sync.WaitGroup
	renewed atomic.Pointer[time.Time] // when the last renewal of the lease began that has succeeded
	failing atomic.Pointer[time.Time] // since when renewals fail; nil if they do not
}

// Connect makes the streams, unless they are there. url may be several, with commas between.
func Connect(url string, replicas int, logger *slog.Logger) (c *Conn, err error) {
	c = &Conn{Node: strings.ToLower(rand.Text()[:12]), logger: logger}
	c.nats, err = nats.Connect(url, nats.Name("werkbank "+c.Node), nats.NoEcho(), nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond), nats.PingInterval(time.Second), nats.MaxPingsOutstanding(3), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // what has been given up on must not be sent later
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { logger.Warn("NATS reports a fault", "error", err) }))
	if err != nil {
		return nil, fault.New(fault.Unavailable, "Cannot connect to NATS; check --nats: %v.", withoutAddress(err))
	}
	c.ctx, c.abort = context.WithCancel(context.Background())
	if c.js, err = jetstream.New(c.nats); err == nil {
		err = c.prepare(replicas)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// withoutAddress keeps the password of an address that cannot be parsed out of the message.
func withoutAddress(err error) error {
	if strings.HasPrefix(err.Error(), "parse ") {
		return errors.New("it is no address such as nats://HOST:4222")
	}
	return err
}

func (c *Conn) prepare(replicas int) error {
	if err := checkVersion(c.nats.ConnectedServerVersion()); err != nil {
		return err
	}
	if c.nats.MaxPayload() < 2*maxInline {
		return fault.New(fault.Invalid,
			"NATS has a max_payload of %d bytes. Werkbank needs the default of 1 MB, or more.", c.nats.MaxPayload())
	}
	stream := func(into *jetstream.Stream, kind string, perSubject int64) func(context.Context) error {
		return func(ctx context.Context) (err error) {
			*into, err = c.openStream(ctx, jetstream.StreamConfig{
				Name: "WERKBANK_" + strings.ToUpper(kind), Subjects: []string{"werkbank." + kind + ".>"}, Replicas: replicas,
				MaxMsgsPerSubject: perSubject, Metadata: map[string]string{formatKey: format},
			})
			return err
		}
	}
	leases := func(ctx context.Context) (err error) {
		// They are in memory, so that a full disk ends none.
		config := jetstream.KeyValueConfig{Bucket: "WERKBANK_LEASES", TTL: LeaseLife, Replicas: replicas, Storage: jetstream.MemoryStorage}
		if c.leases, err = c.js.KeyValue(ctx, config.Bucket); errors.Is(err, jetstream.ErrBucketNotFound) {
			c.leases, err = c.js.CreateKeyValue(ctx, config)
		}
		return err
	}
	logs, contents, shared := stream(&c.logs, "log", -1), stream(&c.contents, "content", 1), stream(&c.state, "state", 1)
	for _, create := range []func(context.Context) error{logs, contents, shared, leases} {
		var cause error
		err := c.retry(func(ctx context.Context) error { cause = create(ctx); return cause })
		if errors.Is(err, ErrUnavailable) {
			return fault.New(fault.Unavailable,
				"Cannot make the streams. NATS needs JetStream, and %d servers for --nats-replicas %d: %v.", replicas, replicas, cause)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) openStream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := c.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = c.js.CreateStream(ctx, config)
	} else if err == nil && lostItsFormat(stream.CachedInfo(), config) {
		marked := stream.CachedInfo().Config
		marked.Metadata = config.Metadata
		stream, err = c.js.UpdateStream(ctx, marked)
	}
	if err != nil {
		return nil, err
	}
	if lostItsFormat(stream.CachedInfo(), config) { // by a server other than the one that we are connected to
		return nil, fault.New(fault.Invalid, "NATS has not kept the metadata of the stream %s. %s", config.Name, needsVersion)
	}
	return stream, checkStream(stream.CachedInfo().Config, config.Replicas)
}

func checkStream(found jetstream.StreamConfig, replicas int) error {
	switch {
	case found.Metadata[formatKey] != format:
		return fault.New(fault.Conflict, "The stream %s has format %q, which another program or a newer Werkbank wrote. "+
			"Upgrade to open it.", found.Name, found.Metadata[formatKey])
	case found.Replicas != replicas:
		return fault.New(fault.Conflict, "The stream %s has %d replicas, and --nats-replicas is %d. "+
			"Change the flag, or the stream with NATS's own tools.", found.Name, found.Replicas, replicas)
	case found.AllowDirect || found.MaxAge != 0 || found.MaxMsgs > 0 || found.MaxBytes > 0 && found.Discard == jetstream.DiscardOld:
		return fault.New(fault.Conflict,
			"The stream %s has been set to drop messages, or to allow direct reads, which may be stale. Take that back.", found.Name)
	}
	return nil
}

// Abort makes all that waits for NATS fail.
func (c *Conn) Abort() { c.abort() }

// Close gives up the lease, so that others take over at once.
func (c *Conn) Close() {
	c.abort()
	c.workers.Wait()
	if c.renewed.Load() != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = c.leases.Delete(ctx, nodeKey(c.Node)) // otherwise it expires
	}
	c.nats.Close()
}

// retry repeats try until it succeeds or gives a refusal. Once NATS has been away for longer than patience, it tries once.
func (c *Conn) retry(try func(context.Context) error) error {
	began := time.Now()
	if since := c.failing.Load(); since != nil {
		began = *since
	}
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		ctx, cancel := context.WithTimeout(c.ctx, tryTimeout)
		err := try(ctx)
		cancel()
		if _, refused := errors.AsType[*fault.Error](err); err == nil || refused {
			return err
		} else if isFull(err) {
			return fault.New(fault.NoSpace,
				"The cluster's storage is full. What was stored before is safe. Give NATS more room and try again.")
		}
		if time.Since(began) > patience || !c.sleep(pause) {
			return fmt.Errorf("%w (%w)", ErrUnavailable, err)
		}
	}
}

func isFull(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (strings.Contains(refusal.Description, "resource") || strings.Contains(refusal.Description, "maximum bytes"))
}

// sleep reports whether the connection is still in use.
func (c *Conn) sleep(pause time.Duration) bool {
	select {
	case <-c.ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
