package session

import (
	"slices"

	"github.com/werkbank/werkbank/session/logfile"
)

// listing keeps an open conversation's entry in the catalogue in step with its log. The two are separate files,
// so a change that matters is announced first, with the entry marked active: start-up checks those against their logs.
// The mark stays until the ledger has the log's model calls. Steps within a run touch neither.
type listing struct {
	store  *Store
	id     string
	head   logfile.Head // what the catalogue has
	active bool
	unsure bool // the last put has failed, and may have been stored all the same
}

func summarise(id string, h logfile.Head) Summary {
	summary := Summary{ID: id, Title: h.Title, Owner: h.Owner, Agent: h.Agent, Pinned: h.Pinned, Status: h.Status, Created: h.Created, Updated: h.Updated, LastSeq: h.LastSeq}
	summary.Bytes, summary.Readers, summary.Alias = h.Bytes, h.Readers, h.Alias
	summary.Model, summary.Effort = h.Model, h.Effort
	for _, request := range h.Requests {
		for _, person := range []string{h.Owner, request.Assignee} {
			if person != "" && !slices.Contains(summary.WaitingFor, person) {
				summary.WaitingFor = append(summary.WaitingFor, person)
			}
		}
	}
	if h.Job != nil {
		summary.Job, summary.Key = true, h.Job.Key
	}
	return summary
}

func isActive(head logfile.Head) bool { return head.Status == logfile.Running || head.Purging }

func (l *listing) differs(head logfile.Head) bool {
	return l.unsure || head.Title != l.head.Title || head.Pinned != l.head.Pinned || head.Status != l.head.Status || isActive(head) != l.active ||
		!isActive(head) && head.Metered != l.head.Metered || l.store.config.NATS != "" && !isActive(head) && head.Bytes != l.head.Bytes || // other nodes have only the entry to hold a quota to
		chosenIn(head) != chosenIn(l.head) ||
		head.Alias != l.head.Alias || !slices.Equal(head.Readers, l.head.Readers) || !slices.Equal(head.Requests, l.head.Requests)
}

// announce comes before a commit.
func (l *listing) announce(head logfile.Head) error {
	if l.active && !l.unsure || !l.differs(head) {
		return nil
	}
	return l.put(head, true)
}

// confirm comes after a commit.
func (l *listing) confirm(head logfile.Head) {
	if l.differs(head) {
		l.update(head)
	}
}

// settle comes after the file is closed.
func (l *listing) settle(head logfile.Head) {
	if l.differs(head) || head.LastSeq != l.head.LastSeq {
		l.update(head)
	}
}

func (l *listing) update(head logfile.Head) {
	if err := l.put(head, isActive(head)); err != nil {
		l.store.config.Logger.Warn("the catalogue lags behind a conversation", "conversation", l.id, "error", err)
	}
}

func (l *listing) put(head logfile.Head, active bool) error {
	if !active {
		if err := l.store.ledger.Flush(); err != nil {
			l.store.config.Logger.Warn("the ledger lags behind a conversation", "conversation", l.id, "error", err)
			active = true
		}
	}
	err := l.store.home.list(l.id, head, active)
	if l.unsure = err != nil; err == nil {
		l.head, l.active = head, active
	}
	return err
}
