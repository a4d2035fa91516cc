package api

import (
	"context"
	"sync"
	"sync/atomic"
)

// Sockets is the sockets of a server. http.Server forgets a connection once it is a socket, so shutdown waits on this.
type Sockets struct {
	sync.WaitGroup
	Open atomic.Int64
}

type groupKey struct{}

// WithSockets counts the sockets of the requests that descend from ctx.
func WithSockets(ctx context.Context, group *Sockets) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}

func join(ctx context.Context) (leave func()) {
	group, ok := ctx.Value(groupKey{}).(*Sockets)
	if !ok {
		return func() {}
	}
	group.Add(1)
	group.Open.Add(1)
	return func() { group.Open.Add(-1); group.Done() }
}
