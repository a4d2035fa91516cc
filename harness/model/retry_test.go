package model

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func quietly(string) {}

// failing fails with each error in turn and then succeeds, on a fake clock. Its prompt has 1,000 tokens.
func failing(t *testing.T, timeout time.Duration, failures ...error) (tries int, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		start := time.Now()
		_, err = new(Queue).Retry(ctx, 1000, func() (*Reply, error) {
			tries++
			if tries <= len(failures) {
				return nil, failures[tries-1]
			}
			return &Reply{}, nil
		}, quietly)
		took = time.Since(start)
	})
	return tries, took, err
}

func forGood(failure *Error) []error { return slices.Repeat([]error{failure}, 1000) }

func TestRetryHonoursRetryAfter(t *testing.T) {
	tries, took, err := failing(t, time.Hour, &Error{Transient: true, Busy: true, RetryAfter: 7 * time.Minute})
	if err != nil || tries != 2 || took != 7*time.Minute {
		t.Errorf("%d tries in %s: %v", tries, took, err)
	}
}

func TestRetryGivesUpAfterTenMinutesWithTheReason(t *testing.T) {
	for _, wait := range []time.Duration{0, time.Millisecond} {
		tries, took, err := failing(t, time.Hour, forGood(&Error{Message: "HTTP 503.", Transient: true, Busy: true, RetryAfter: wait})...)
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Transient || !strings.Contains(failure.Message, "503") || tries > 40 || took != 10*time.Minute {
			t.Errorf("%d tries in %s: %#v", tries, took, err)
		}
	}
}

func TestRepliesThatBreakOffAreNotPaidForWithoutEnd(t *testing.T) {
	if tries, _, err := failing(t, time.Hour, forGood(&Error{Transient: true, Begun: true})...); err == nil || tries != 6 {
		t.Errorf("%d tries: %v", tries, err)
	}
}

func TestRetryDoesNotWaitInVain(t *testing.T) {
	for says, failure := range map[string]error{
		"wrong key": &Error{Message: "wrong key"},
		"other":     errors.New("other"),
		"1h0m0s":    &Error{Transient: true, RetryAfter: time.Hour},
	} {
		if tries, took, err := failing(t, time.Hour, failure); err == nil || !strings.Contains(err.Error(), says) || tries != 1 ||
			took != 0 {
			t.Errorf("%s: %d tries in %s: %v", says, tries, took, err)
		}
	}
}

func TestAPromptAboveTheCapHasToShrink(t *testing.T) {
	tries, _, err := failing(t, time.Hour, forGood(&Error{Transient: true, Busy: true, TokensPerMinute: 900})...)
	if failure, ok := errors.AsType[*Error](err); !ok || !failure.Overflow || failure.TokensPerMinute != 900 || tries != 2 {
		t.Errorf("%d tries: %#v", tries, err)
	}
	if _, _, err := failing(t, time.Hour, forGood(&Error{Transient: true, Busy: true, TokensPerMinute: 1100})[:5]...); err != nil {
		t.Errorf("a prompt below the cap only has to wait: %v", err)
	}
}

func TestRetryEndsWithItsContext(t *testing.T) {
	_, took, err := failing(t, time.Second, &Error{Transient: true, RetryAfter: time.Minute})
	if !errors.Is(err, context.DeadlineExceeded) || took != time.Second {
		t.Errorf("after %s: %v", took, err)
	}
}

func TestCallsBackOffTogetherOnlyIfTheProviderIsBusy(t *testing.T) {
	for busy, want := range map[bool]time.Duration{true: time.Minute, false: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			var queue Queue
			var group sync.WaitGroup
			start, failed := time.Now(), false
			group.Go(func() {
				_, _ = queue.Retry(t.Context(), 0, func() (*Reply, error) {
					if failed {
						return &Reply{}, nil
					}
					failed = true
					return nil, &Error{Message: "Slow down.", Transient: true, Busy: busy, RetryAfter: time.Minute}
				}, quietly)
			})
			time.Sleep(time.Second)
			notice := ""
			_, _ = queue.Retry(t.Context(), 0, func() (*Reply, error) { return &Reply{}, nil }, func(words string) { notice = words })
			if time.Since(start) != want || busy != (notice == "Slow down. Waiting 59s.") {
				t.Errorf("the second call went after %s, and was told %q", time.Since(start), notice)
			}
			group.Wait()
		})
	}
}

func TestCallsThatFillOneWindowTogetherAreRepeatedAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var queue Queue
		var group sync.WaitGroup
		var atOnce atomic.Int32
		for range 4 {
			group.Go(func() {
				_, err := queue.Retry(t.Context(), 0, func() (*Reply, error) {
					atOnce.Add(1)
					defer atOnce.Add(-1)
					time.Sleep(time.Second)
					if atOnce.Load() > 1 {
						return nil, &Error{Overflow: true, Contended: true}
					}
					return &Reply{}, nil
				}, quietly)
				if err != nil {
					t.Errorf("got %#v", err)
				}
			})
		}
		group.Wait()
	})
}
