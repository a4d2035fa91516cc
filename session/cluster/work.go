package cluster

import (
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

const (
	takenAtOnce = 8
	// A node waits this long for each job that it has before it reaches for another, so the least busy one gets it.
	politeness = 25 * time.Millisecond
	// After a failure that is not NATS's, a conversation is left alone for this long.
	leaveAlone = 30 * time.Second
)

// Worker is a node, as the queue of work sees it.
type Worker interface {
	// Leads reports whether the node writes to a conversation now.
	Leads(id string) bool
	// Poll makes up for news of a conversation that may have been lost. It does not block.
	Poll(id string)
	// Take goes on with a conversation's unfinished work, unless another node is quicker.
	Take(id string) error
}

// Work makes the active entries the cluster's queue of work, of which w has up to maxJobs jobs at once.
// The append that takes a log over decides who gets each.
func (m *Mirror) Work(w Worker, maxJobs int) {
	failed := map[string]time.Time{} // guarded by mu while work is being taken
	take := func(e Entry) {
		id := e.Summary.ID
		m.mu.Lock()
		now, active := m.active[id]
		m.mu.Unlock()
		if !active || now.Node != e.Node {
			return
		}
		if err := w.Take(id); err != nil && !errors.Is(err, state.ErrNoConversation) && !fault.Is(err, fault.Unavailable) {
			m.conn.logger.Error("cannot resume a conversation", "conversation", id, "error", err)
			m.mu.Lock()
			defer m.mu.Unlock()
			failed[id] = time.Now()
		}
	}
	m.conn.Every(time.Second, m.work, func() {
		maps.DeleteFunc(failed, func(_ string, at time.Time) bool { return time.Since(at) > leaveAlone })
		chats, jobs := m.unattended(w, failed)
		var taking errgroup.Group
		taking.SetLimit(takenAtOnce)
		for _, e := range chats {
			taking.Go(func() error { take(e); return nil })
		}
		_ = taking.Wait() // none fails
		for _, e := range jobs {
			mine := m.JobsOf(m.conn.Node)
			if mine >= maxJobs {
				return
			}
			time.Sleep(time.Duration(min(mine, 8)) * politeness)
			take(e)
		}
	})
}

// unattended lists the work that no node is at, the oldest first. A job that this node has already counts among the chats.
func (m *Mirror) unattended(w Worker, failed map[string]time.Time) (chats, jobs []Entry) {
	m.mu.Lock()
	active := slices.Collect(maps.Values(m.active))
	m.mu.Unlock()
	slices.SortFunc(active, func(a, b Entry) int { return a.Summary.Created.Compare(b.Summary.Created) })
	gone := map[string]bool{"": true, m.conn.Node: true}
	for _, e := range active {
		if w.Leads(e.Summary.ID) {
			continue
		}
		w.Poll(e.Summary.ID)
		if _, known := gone[e.Node]; !known {
			gone[e.Node], _ = m.conn.Gone(e.Node) // without an answer, nobody is
		}
		switch _, leave := failed[e.Summary.ID]; {
		case leave || !gone[e.Node]:
		case e.Summary.IsJob && e.Node != m.conn.Node:
			jobs = append(jobs, e)
		default:
			chats = append(chats, e)
		}
	}
	return chats, jobs
}

// JobsOf counts the unfinished jobs that a node has, or with "" those that wait for one.
func (m *Mirror) JobsOf(node string) (count int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.active {
		if e.Summary.IsJob && e.Node == node {
			count++
		}
	}
	return count
}
