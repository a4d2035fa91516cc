package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Queue decides when calls may go to one model: only so many at once, and none while its provider is busy.
// All threads of all conversations share it. The zero value is ready.
type Queue struct {
	Concurrency int           // the most calls at once; 0 for no limit
	RetryFor    time.Duration // how long Retry outlasts a failure; 0 for ten minutes

	once  sync.Once
	turns *semaphore.Weighted

	mu          sync.Mutex
	pausedUntil time.Time
	pausedBy    *Error
}

func (q *Queue) capacity() int64 { return int64(cmp.Or(q.Concurrency, math.MaxInt32)) }

// Admit waits until the model may take another call. Before each wait it tells waiting why.
func (q *Queue) Admit(ctx context.Context, waiting func(notice string)) (release func(), err error) {
	return q.admit(ctx, 1, waiting)
}

func (q *Queue) admit(ctx context.Context, turns int64, waiting func(notice string)) (release func(), err error) {
	q.once.Do(func() { q.turns = semaphore.NewWeighted(q.capacity()) })
	if !q.turns.TryAcquire(turns) {
		waiting("Waiting for a turn with the model.")
		if err := q.turns.Acquire(ctx, turns); err != nil {
			return nil, err
		}
	}
	release = func() { q.turns.Release(turns) }
	for {
		q.mu.Lock()
		pause, cause := time.Until(q.pausedUntil), q.pausedBy
		q.mu.Unlock()
		if pause <= 0 {
			return release, nil
		}
		waiting(fmt.Sprintf("%s Waiting %s.", cause.Message, rounded(pause)))
		if err := sleep(ctx, pause); err != nil {
			release()
			return nil, err
		}
	}
}

// pause holds back all calls for a time.
func (q *Queue) pause(length time.Duration, cause *Error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if until := time.Now().Add(length); until.After(q.pausedUntil) {
		q.pausedUntil, q.pausedBy = until, cause
	}
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

func rounded(length time.Duration) time.Duration {
	if length < 10*time.Second {
		return max(length.Round(100*time.Millisecond), 100*time.Millisecond)
	}
	return length.Round(time.Second)
}
