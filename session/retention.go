package session

import (
	"errors"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Expires reports whether retention applies to a conversation. It spares one that is pinned, running, or waiting for a person.
func Expires(summary state.Summary) bool {
	return !summary.Pinned && summary.Status == logfile.Idle && len(summary.WaitingFor) == 0
}

// DeleteIdleSince deletes the conversations and jobs that expire, and in which nothing has happened since a time.
func (s *Store) DeleteIdleSince(since time.Time) (deleted int, err error) {
	expired := func(summary state.Summary) bool { return Expires(summary) && summary.Updated.Before(since) }
	var candidates []string
	err = s.db.Catalogue.Each("", func(summary state.Summary) {
		if expired(summary) {
			candidates = append(candidates, summary.ID)
		}
	})
	for _, id := range candidates {
		summary, unreadable := s.summary(id) // its entry may lag
		if unreadable == nil && !expired(summary) || fault.Is(unreadable, fault.Unavailable) {
			continue
		}
		if failure := s.delete(id); errors.Is(failure, errClosed) {
			break
		} else if failure != nil {
			err = errors.Join(err, failure)
		} else {
			deleted++
		}
	}
	return deleted, err
}
