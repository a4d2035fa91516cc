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

func (l *listing) differs(head logfile.Head) bool {
	was := l.head
	described := head.Title == was.Title && head.Pinned == was.Pinned && head.Alias == was.Alias && head.Chosen() == was.Chosen()
	reachable := slices.Equal(head.Readers, was.Readers) && slices.Equal(head.Checkers, was.Checkers) &&
		slices.Equal(head.Requests, was.Requests)
	described = described && head.Library.Description == was.Library.Description && slices.Equal(head.Libraries, was.Libraries)
	reachable = reachable && slices.Equal(head.Library.Writers, was.Library.Writers) && slices.Equal(head.UsedLibraries, was.UsedLibraries)
	// Other nodes have only the entry to hold a quota to.
	counted := head.Active() || head.Metered == was.Metered && (head.Bytes == was.Bytes || !l.store.home.isShared())
	return l.unsure || head.Status != was.Status || head.Active() != l.active || !described || !reachable || !counted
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
	if err := l.put(head, head.Active()); err != nil {
		l.store.config.Logger.Warn("the catalogue lags behind a conversation", "conversation", l.id, "error", err)
	}
}

func (l *listing) put(head logfile.Head, active bool) error {
	if !active {
		if err := l.store.db.Ledger.Flush(); err != nil {
			l.store.config.Logger.Warn("the ledger lags behind a conversation", "conversation", l.id, "error", err)
			active = true
		}
	}
	err := l.store.home.list(l.id, head, active)
	l.unsure = err != nil
	if err == nil {
		l.head, l.active = head, active
	}
	return err
}
