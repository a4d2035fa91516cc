package auth

import (
	"crypto/sha256"
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
)

var errThrottled = fault.New(fault.Exhausted, "There have been too many wrong tries. Wait a minute, and try again.")

// throttle allows each key a burst of wrong tries, and then one for each interval that passes. Right ones cost nothing.
type throttle struct {
	burst    int
	interval time.Duration

	mu    sync.Mutex
	debts map[string]*debt
	limit int // of debts, at which those that are paid are dropped
}

type debt struct {
	paid     time.Time // when the tries so far will have been forgiven
	last     [sha256.Size]byte
	repeated bool
}

func newThrottle(burst int, interval time.Duration) *throttle {
	return &throttle{burst: burst, interval: interval, debts: map[string]*debt{}}
}

// network is the key of an address. One machine may have all of an IPv6 /64.
func network(address netip.Addr) string {
	if prefix, err := address.Prefix(64); err == nil {
		return prefix.String()
	}
	return address.String()
}

// of needs mu held.
func (t *throttle) of(key string) *debt {
	now := time.Now()
	if len(t.debts) >= t.limit {
		maps.DeleteFunc(t.debts, func(_ string, d *debt) bool { return d.paid.Before(now) })
		t.limit = 2*len(t.debts) + 1000
	}
	if t.debts[key] == nil {
		t.debts[key] = &debt{}
	}
	if d := t.debts[key]; d.paid.Before(now) {
		d.paid = now
	}
	return t.debts[key]
}

func (t *throttle) over(d *debt) bool {
	return d != nil && time.Until(d.paid) > time.Duration(t.burst-1)*t.interval
}

func (t *throttle) exhausted(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.over(t.debts[key])
}

// take counts a try before its outcome is known, so that many at once do not get past.
func (t *throttle) take(key string) (giveBack func(), allowed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	d := t.of(key)
	if t.over(d) {
		return nil, false
	}
	d.paid, d.repeated = d.paid.Add(t.interval), false
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		d.paid = d.paid.Add(-t.interval)
	}, true
}

// miss counts a wrong guess, unless it is the last one again: a program with an old token is not guessing.
func (t *throttle) miss(key string, guess [sha256.Size]byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	d := t.of(key)
	d.repeated = d.last == guess
	if !d.repeated {
		d.paid, d.last = d.paid.Add(t.interval), guess
	}
}

// mayRecord reports whether the key's last try was counted.
func (t *throttle) mayRecord(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.debts[key] == nil || !t.debts[key].repeated
}
