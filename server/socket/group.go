package socket

import (
	"context"
	"sync"
	"sync/atomic"
)

// Group is the sockets of a server. http.Server forgets a connection once it is a socket, so shutdown waits on this.
type Group struct {
	sync.WaitGroup
	Open atomic.Int64
}

type groupKey struct{}

// WithGroup counts the sockets of the requests that descend from ctx.
func WithGroup(ctx context.Context, group *Group) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}

func join(ctx context.Context) (leave func()) {
	group, ok := ctx.Value(groupKey{}).(*Group)
	if !ok {
		return func() {}
	}
	group.Add(1)
	group.Open.Add(1)
	return func() { group.Open.Add(-1); group.Done() }
}
