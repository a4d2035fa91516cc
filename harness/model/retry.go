package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	defaultRetryFor = 10 * time.Minute
	firstPause      = 500 * time.Millisecond
	longestPause    = 30 * time.Second
	// maxBroken bounds the replies that break off, since each may be billed.
	maxBroken = 6
	// trustedWaits is how often a provider's wait is taken as it is. If it goes on naming tiny ones, ours grow.
	trustedWaits = 5
)

// Retry calls attempt, each time in its turn, until it succeeds, fails for good, or has failed for the Queue's RetryFor.
// tokens is the size of the prompt. Before each wait it tells waiting why.
// An error that it gives up on is not Transient, so that an outer loop does not multiply the tries.
func (q *Queue) Retry(ctx context.Context, tokens int, attempt func() (*Reply, error), waiting func(notice string)) (*Reply, error) {
	r := retry{queue: q, tokens: tokens, turns: 1}
	for {
		reply, again, err := r.try(ctx, attempt, waiting)
		if again == nil {
			return reply, err
		}
		waiting(again.notice)
		if err := sleep(ctx, again.pause); err != nil {
			return nil, err
		}
	}
}

// retry is one request on its way through a Queue.
type retry struct {
	queue  *Queue
	tokens int
	turns  int64 // that an attempt takes: all of them, if it must run alone

	alone            bool
	deadline         time.Time // set at the first failure
	failures, broken int
}

type nextTry struct {
	pause  time.Duration
	notice string
}

// try keeps its turn until it has judged a failure, so that the next call in line meets the pause.
func (r *retry) try(ctx context.Context, attempt func() (*Reply, error), waiting func(string)) (*Reply, *nextTry, error) {
	release, err := r.queue.admit(ctx, r.turns, waiting)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	reply, err := attempt()
	failure, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return reply, nil, err
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case failure.Contended && !r.alone:
		r.alone, r.turns = true, r.queue.capacity()
		return nil, &nextTry{notice: "Requests in parallel may have filled the model's context window. Trying this one alone."}, nil
	case !failure.Transient:
		return nil, nil, err
	}
	again, err := r.plan(failure)
	return nil, again, err
}

// plan returns the next try after a transient failure, or the error to give up with.
func (r *retry) plan(failure *Error) (*nextTry, error) {
	if r.failures == 0 {
		r.deadline = time.Now().Add(cmp.Or(r.queue.RetryFor, defaultRetryFor))
	}
	r.failures++
	if failure.Begun {
		r.broken++
	}
	left := time.Until(r.deadline)
	// Some providers do not count cached tokens, so a prompt above the cap gets one wait to show that it cannot pass.
	overCap := failure.TokensPerMinute > 0 && r.tokens > failure.TokensPerMinute && r.failures > 1
	switch {
	case overCap:
		return nil, &Error{Message: failure.Message, Overflow: true, TokensPerMinute: failure.TokensPerMinute}
	case left <= 0, r.broken == maxBroken:
		return nil, &Error{Message: fmt.Sprintf("%s Gave up after %d tries.", failure.Message, r.failures), Persistent: true}
	case failure.RetryAfter > left:
		message := fmt.Sprintf("%s The provider asks for a wait of %s; try again after that.", failure.Message, rounded(failure.RetryAfter))
		return nil, &Error{Message: message, RetryAfter: failure.RetryAfter, Persistent: true}
	}

	pause := failure.RetryAfter
	if pause <= 0 {
		pause = backoff(r.failures)
	} else if r.failures > trustedWaits {
		pause = max(pause, backoff(r.failures-trustedWaits))
	}
	pause = min(pause, left)
	if failure.Busy {
		r.queue.pause(pause, failure)
	}
	notice := fmt.Sprintf("%s Trying again in %s, and for up to %s.", failure.Message, rounded(pause), rounded(left))
	return &nextTry{pause, notice}, nil
}

// backoff varies by a fifth either way, so that servers which failed together do not return together.
func backoff(failures int) time.Duration {
	pause := min(firstPause<<min(failures-1, 10), longestPause)
	return pause*4/5 + rand.N(pause*2/5)
}
