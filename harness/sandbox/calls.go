package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/text"
)

// calls carries a cell's tool calls to the host and their results back. It has
// its own goroutine, so that a host may deliver from inside Call.
type calls struct {
	cell    Cell
	limits  Limits
	largest int64 // of a result; decoding needs room for a second copy
	made    int
	held    atomic.Int64 // bytes of arguments whose calls are outstanding
	results chan *result
	added   chan struct{}
	over    chan struct{}
	worker  sync.WaitGroup

	mu    sync.Mutex
	queue []call
}

type call struct {
	number          int
	name, arguments string
}

type result struct {
	number  int
	tag     byte
	body    []byte
	written chan struct{}
}

func newCalls(ctx context.Context, cell Cell, limits Limits) *calls {
	c := &calls{
		cell: cell, limits: limits, largest: min(limits.Memory/4, child.MaxMessage/2),
		results: make(chan *result), added: make(chan struct{}, 1), over: make(chan struct{}),
	}
	c.worker.Go(func() {
		for range c.added {
			c.mu.Lock()
			batch := c.queue
			c.queue = nil
			c.mu.Unlock()
			for i := 0; i < len(batch) && ctx.Err() == nil; i++ {
				c.invoke(batch[i])
				batch[i] = call{}
			}
		}
	})
	return c
}

// add takes a call from the child. The child keeps to these limits by itself,
// with better messages, but it runs untrusted code.
func (c *calls) add(message []byte) error {
	name, arguments := splitCall(message)
	if c.made >= c.limits.Calls || c.held.Add(int64(len(arguments))) > c.limits.Memory || !slices.Contains(c.cell.Tools, name) {
		return errors.New("it made a call that it may not make")
	}
	c.mu.Lock()
	c.queue = append(c.queue, call{c.made, name, arguments})
	c.mu.Unlock()
	c.made++
	select {
	case c.added <- struct{}{}:
	default:
	}
	return nil
}

func (c *calls) invoke(made call) {
	number, size := made.number, int64(len(made.arguments))
	c.cell.Call(made.name, made.arguments, func(value []byte, failure string) {
		c.held.Add(-size)
		if length := int64(max(len(value), len(failure))); length > c.largest {
			failure = fmt.Sprintf("The result is larger than the limit of %s. Ask for a part at a time.", text.Size(c.largest))
		}
		next := &result{number, tagValue, value, make(chan struct{})}
		if failure != "" {
			next.tag, next.body = tagFailure, []byte(failure)
		}
		select {
		case c.results <- next:
			<-next.written
		case <-c.over:
		}
	})
}

// close returns once the host has been given every call that the cell made.
func (c *calls) close() {
	close(c.over)
	close(c.added)
	c.worker.Wait()
}
