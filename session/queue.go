package session

import (
	"slices"
	"sync"
	"time"
)

// jobQueue gives jobs their turns: a bounded number work at once, and of the others the oldest goes next. It is safe for concurrent use.
type jobQueue struct {
	mu      sync.Mutex
	free    int
	waiting []*place // by age
}

type place struct {
	since time.Time
	turn  chan struct{}
}

// join takes a place for a job that was created at since. turn is closed once it may work. Call leave once.
func (q *jobQueue) join(since time.Time) (turn <-chan struct{}, leave func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p, at := &place{since, make(chan struct{})}, len(q.waiting)
	for at > 0 && q.waiting[at-1].since.After(since) {
		at--
	}
	q.waiting = slices.Insert(q.waiting, at, p)
	q.admit()
	return p.turn, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if at := slices.Index(q.waiting, p); at >= 0 {
			q.waiting = slices.Delete(q.waiting, at, at+1)
		} else {
			q.free++
		}
		q.admit()
	}
}

// pause gives no further turns.
func (q *jobQueue) pause() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free = -1 << 30
}

// length counts those whose turn has not come.
func (q *jobQueue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}

func (q *jobQueue) admit() {
	for ; q.free > 0 && len(q.waiting) > 0; q.free-- {
		close(q.waiting[0].turn)
		q.waiting = q.waiting[1:]
	}
}
