// Package queue owns the turns of jobs: a bounded number work at once, and of the others the oldest goes next.
package queue

import (
	"slices"
	"sync"
	"time"
)

// Queue is safe for concurrent use.
type Queue struct {
	mu      sync.Mutex
	free    int
	waiting []*place // by age
}

type place struct {
	since time.Time
	turn  chan struct{}
}

// New returns a Queue that lets so many work at once.
func New(atOnce int) *Queue { return &Queue{free: atOnce} }

// Join takes a place for a job that was created at since. turn is closed once it may work. Call leave once.
func (q *Queue) Join(since time.Time) (turn <-chan struct{}, leave func()) {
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

// Hold gives no further turns.
func (q *Queue) Hold() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free = -1 << 30
}

// Waiting counts those whose turn has not come.
func (q *Queue) Waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}

func (q *Queue) admit() {
	for ; q.free > 0 && len(q.waiting) > 0; q.free-- {
		close(q.waiting[0].turn)
		q.waiting = q.waiting[1:]
	}
}
