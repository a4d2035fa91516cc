package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/fault"
)

const (
	takenAtOnce = 8
	// A node waits this long for each job that it has before it reaches for another, so the least busy one gets it.
	politeness = 25 * time.Millisecond
	// After a failure that is not NATS's, a conversation is left alone for this long.
	leaveAlone = 30 * time.Second
)

// resume makes the catalogue's active entries the cluster's queue of work. The append that takes a log over decides who gets each.
func (n *node) resume() {
	failed := map[string]time.Time{}
	n.conn.Every(time.Second, n.work, func() {
		maps.DeleteFunc(failed, func(_ string, at time.Time) bool { return time.Since(at) > leaveAlone })
		n.takeWork(failed)
	})
}

// entries lists the active ones that pass a test, the oldest first.
func (n *node) entries(pass func(entry) bool) (found []entry) {
	n.mu.Lock()
	for _, e := range n.active {
		if pass(e) {
			found = append(found, e)
		}
	}
	n.mu.Unlock()
	slices.SortFunc(found, func(a, b entry) int { return a.Summary.Created.Compare(b.Summary.Created) })
	return found
}

func (n *node) waiting() int {
	return len(n.entries(func(e entry) bool { return e.Summary.Job && e.Node == "" }))
}

func (n *node) takeWork(failed map[string]time.Time) {
	s, gone := n.store, map[string]bool{"": true, n.conn.Node: true}
	var chats, jobs []entry
	for _, e := range n.entries(func(entry) bool { return true }) {
		id := e.Summary.ID
		if l := s.liveOf(id); l != nil && l.leads.Load() {
			continue
		}
		n.poll(id)
		if _, known := gone[e.Node]; !known {
			gone[e.Node], _ = n.conn.Gone(e.Node) // without an answer, nobody is
		}
		if _, leave := failed[id]; leave || !gone[e.Node] {
			continue
		} else if e.Summary.Job && e.Node != n.conn.Node {
			jobs = append(jobs, e)
		} else {
			chats = append(chats, e)
		}
	}
	take := func(e entry) {
		n.mu.Lock()
		now, active := n.active[e.Summary.ID]
		n.mu.Unlock()
		if !active || now.Node != e.Node || s.draining.Load() {
			return
		}
		if err := s.carry(context.Background(), e.Summary.ID, change{}); err != nil && !errors.Is(err, errNotFound) && !hasCode(err, fault.Unavailable) {
			s.config.Logger.Error("cannot resume a conversation", "conversation", e.Summary.ID, "error", err)
			n.mu.Lock()
			defer n.mu.Unlock()
			failed[e.Summary.ID] = time.Now()
		}
	}
	var taking errgroup.Group
	taking.SetLimit(takenAtOnce)
	for _, e := range chats {
		taking.Go(func() error { take(e); return nil })
	}
	_ = taking.Wait() // none fails
	for _, e := range jobs {
		mine := len(n.entries(func(e entry) bool { return e.Summary.Job && e.Node == n.conn.Node }))
		if mine >= s.config.Limits.Jobs {
			return
		}
		time.Sleep(time.Duration(min(mine, 8)) * politeness)
		take(e)
	}
}
