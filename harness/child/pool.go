package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pbnjay/memory"
)

// ErrClosed is returned for work that a closed pool cannot start.
var ErrClosed = errors.New("the pool of child processes is closed")

// leastCharge also bounds the number of idle children, each of which holds
// threads and pipes.
const leastCharge = 32 << 20

type state int

const (
	waiting state = iota // in the midst of work or about to begin, but not computing
	working              // may grow to its cap, and is charged that
	resting              // idle, and kept for its holder
	spare                // idle, and anybody's
	gone
)

// Pool shares one memory budget among children. A working child is charged its
// cap, any other what it holds. Work that does not fit queues, but never while
// no child is working: those that wait may be waiting for that very work.
type Pool struct {
	total  int64
	living sync.WaitGroup

	mu       sync.Mutex
	children []*Child
	queue    []*Child
	closed   bool
}

// NewPool makes a pool with a budget in bytes. Zero means half the memory of
// the machine or of the cgroup.
func NewPool(total int64) *Pool {
	if total <= 0 {
		total = groupMemory(int64(cmp.Or(memory.TotalMemory(), 4<<30))) / 2
	}
	return &Pool{total: total}
}

// Close kills every child and waits until they are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for len(p.children) > 0 {
		p.remove(p.children[0])
	}
	p.mu.Unlock()
	p.living.Wait()
}

// Start returns a working child, a spare one if there is one. If it has to wait
// for room it first calls queued, which may be nil. The caller ends the work with
// Rest, Release or Kill.
func (p *Pool) Start(ctx context.Context, kind Kind, queued func()) (*Child, error) {
	for ctx.Err() == nil {
		c, isNew, err := p.take(kind)
		if err != nil {
			return nil, err
		}
		err = c.Resume(ctx, queued)
		if isNew {
			return c.begin(err)
		}
		if err == nil {
			return c, nil
		}
	}
	return nil, ctx.Err()
}

func (p *Pool) take(kind Kind) (c *Child, isNew bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, false, ErrClosed
	}
	if c := p.spare(kind); c != nil {
		c.become(waiting, c.charge)
		return c, false, nil
	}
	return p.add(kind), true, nil
}

// Warm starts a spare child, unless there is one or it would take another's room.
func (p *Pool) Warm(kind Kind) {
	p.mu.Lock()
	used, _, _ := p.usage()
	if p.closed || p.spare(kind) != nil || used+kind.Memory > p.total {
		p.mu.Unlock()
		return
	}
	c := p.add(kind)
	p.mu.Unlock()
	if _, err := c.begin(nil); err == nil { // the next Start reports a failure
		c.settle(spare, min(leastCharge, kind.Memory))
	}
}

// begin launches a new child, unless its admission failed.
func (c *Child) begin(err error) (*Child, error) {
	if errors.Is(err, ErrKilled) {
		err = ErrClosed // nothing else can kill it yet
	}
	if err == nil {
		err = c.launch()
		if err == nil {
			return c, nil
		}
		err = fmt.Errorf("starting a child process: %w", err)
	}
	c.Kill()
	c.finish()
	return nil, err
}

// Wait says that the child computes nothing until Resume, so that other work can
// have its room. It is not evicted.
func (c *Child) Wait() { c.settle(waiting, c.held()) }

// Rest keeps the child for its holder to Resume, unless it is evicted or reaped first.
func (c *Child) Rest() { c.settle(resting, c.held()) }

// Release gives the child to the next Start of its kind. The caller must forget it.
func (c *Child) Release() { c.settle(spare, c.held()) }

// Resume makes the child a working one again, after waiting for room as Start
// does. On an error the child is dead: ErrKilled, or the error of ctx.
func (c *Child) Resume(ctx context.Context, queued func()) error {
	p := c.pool
	granted := make(chan struct{})
	p.mu.Lock()
	if c.state == gone {
		p.mu.Unlock()
		return ErrKilled
	}
	c.granted = granted
	c.become(waiting, c.charge)
	p.queue = append(p.queue, c)
	p.admit()
	mustWait := c.state == waiting
	p.mu.Unlock()
	if mustWait && queued != nil {
		queued()
	}
	select {
	case <-granted:
		return nil
	case <-c.kill:
		return ErrKilled
	case <-ctx.Done():
		c.Kill()
		return ctx.Err()
	}
}

// Kill ends the child and frees its room, without waiting for it to go.
func (c *Child) Kill() {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.pool.remove(c)
	c.pool.admit()
}

func (c *Child) held() int64 {
	if bytes, known := footprint(c.pid); known {
		return min(max(bytes, leastCharge), c.kind.Memory)
	}
	return c.kind.Memory
}

func (c *Child) settle(next state, charge int64) {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	if c.state != gone {
		c.become(next, charge)
		c.pool.admit()
	}
}

// The rest of this file needs the pool's lock.

func (c *Child) idle() bool { return c.state == resting || c.state == spare }

func (c *Child) become(next state, charge int64) {
	if c.reaper != nil {
		c.reaper.Stop()
	}
	c.state, c.charge = next, charge
	if !c.idle() {
		return
	}
	since := time.Now()
	c.since = since
	c.reaper = time.AfterFunc(cmp.Or(c.kind.Idle, time.Minute), func() {
		c.pool.mu.Lock()
		defer c.pool.mu.Unlock()
		if c.idle() && c.since.Equal(since) {
			c.pool.remove(c)
		}
	})
}

func (p *Pool) add(kind Kind) *Child {
	c := &Child{pool: p, kind: kind, kill: make(chan struct{}), done: make(chan struct{})}
	p.children = append(p.children, c)
	p.living.Add(1)
	return c
}

func (p *Pool) remove(c *Child) {
	if c.state == gone {
		return
	}
	c.become(gone, 0)
	close(c.kill)
	same := func(other *Child) bool { return other == c }
	p.children, p.queue = slices.DeleteFunc(p.children, same), slices.DeleteFunc(p.queue, same)
}

// spare finds the one used last, so that a surplus grows old and is reaped.
func (p *Pool) spare(kind Kind) (found *Child) {
	for _, c := range p.children {
		if c.state == spare && c.kind == kind && (found == nil || c.since.After(found.since)) {
			found = c
		}
	}
	return found
}

func (p *Pool) usage() (used, evictable int64, busy bool) {
	for _, c := range p.children {
		used += c.charge
		busy = busy || c.state == working
		if c.idle() {
			evictable += c.charge
		}
	}
	return used, evictable, busy
}

// admit lets the queue advance, in order, as far as there is room.
func (p *Pool) admit() {
	for len(p.queue) > 0 {
		next := p.queue[0]
		used, evictable, busy := p.usage()
		lacking := used + next.kind.Memory - next.charge - p.total
		if lacking > evictable && busy {
			return
		}
		p.evict(lacking)
		p.queue = slices.Delete(p.queue, 0, 1)
		next.become(working, next.kind.Memory)
		close(next.granted)
	}
}

// evict frees room: spare children first, because nothing is lost with them,
// and then the least recently used.
func (p *Pool) evict(lacking int64) {
	if lacking <= 0 {
		return
	}
	idle := slices.DeleteFunc(slices.Clone(p.children), func(c *Child) bool { return !c.idle() })
	slices.SortFunc(idle, func(a, b *Child) int { return cmp.Or(cmp.Compare(b.state, a.state), a.since.Compare(b.since)) })
	for _, c := range idle {
		if lacking <= 0 {
			return
		}
		lacking -= c.charge
		p.remove(c)
	}
}
