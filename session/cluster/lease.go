package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// LeaseLife is how long a node that has fallen silent keeps its conversations. One lease covers them all.
const (
	LeaseLife   = 4 * time.Second
	renewEvery  = time.Second
	pingTimeout = time.Second
)

func nodeKey(node string) string     { return "node." + node }
func pingSubject(node string) string { return "werkbank.ping." + node }

// KeepLease takes the node's lease and keeps it. If it has lapsed, lapsed is called, and must succeed, before HasLease is true again.
func (c *Conn) KeepLease(lapsed func() error) error {
	if _, err := c.nats.Subscribe(pingSubject(c.Node), func(m *nats.Msg) { _ = m.Respond(nil) }); err != nil { // no answer is an answer too
		return err
	}
	renew := func(ctx context.Context) error {
		began := time.Now()
		_, err := c.leases.Put(ctx, nodeKey(c.Node), nil)
		if err != nil {
			if c.failing.CompareAndSwap(nil, &began) && c.ctx.Err() == nil {
				c.logger.Warn("cannot renew this node's lease", "error", err)
			}
			return err
		}
		if c.failing.Swap(nil) != nil {
			c.logger.Info("this node's lease is renewed again")
		}
		if !c.HasLease() {
			err = lapsed()
		}
		if err == nil {
			c.renewed.Store(&began)
		}
		return err
	}
	if err := c.retry(renew); err != nil {
		return err
	}
	c.workers.Go(func() {
		for c.sleep(renewEvery) {
			ctx, cancel := context.WithTimeout(c.ctx, renewEvery)
			_ = renew(ctx) // it has logged that
			cancel()
		}
	})
	return nil
}

// HasLease reports whether no other node can have found this one gone.
func (c *Conn) HasLease() bool {
	renewed := c.renewed.Load()
	return renewed != nil && time.Since(*renewed) < LeaseLife
}

// Gone reports whether a node has no lease and does not answer. While NATS elects a leader, all leases may lapse, and nobody is gone.
func (c *Conn) Gone(node string) (bool, error) {
	var held bool
	err := c.retry(func(ctx context.Context) error {
		_, err := c.leases.Get(ctx, nodeKey(node))
		held = err == nil
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil
		}
		return err
	})
	if held || err != nil {
		return false, err
	}
	_, err = c.nats.Request(pingSubject(node), nil, pingTimeout)
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrTimeout), nil
}

// Lock waits until no other node uses a name. If this one falls silent for LeaseLife, another gets it too.
func (c *Conn) Lock(name string) (release func(), err error) {
	key := fmt.Sprintf("lock.%x", sha256.Sum256([]byte(name)))
	var revision uint64
	for revision == 0 {
		err := c.retry(func(ctx context.Context) (err error) {
			if revision, err = c.leases.Create(ctx, key, nil); errors.Is(err, jetstream.ErrKeyExists) || isWrongSequence(err) {
				return nil
			}
			return err
		})
		if err != nil {
			return nil, err
		} else if revision == 0 && !c.sleep(20*time.Millisecond) {
			return nil, ErrUnavailable
		}
	}
	released := make(chan struct{})
	go func() {
		for held := true; held; {
			select {
			case <-released:
				held = false
			case <-time.After(renewEvery):
			}
			ctx, cancel := context.WithTimeout(c.ctx, tryTimeout)
			if !held {
				_ = c.leases.Delete(ctx, key, jetstream.LastRevision(revision)) // otherwise it expires
			} else if renewed, err := c.leases.Update(ctx, key, nil, revision); err == nil {
				revision = renewed
			}
			cancel()
		}
	}()
	return func() { close(released) }, nil
}
