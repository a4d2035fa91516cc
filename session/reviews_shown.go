package session

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// ShownReview is a review's whole table. Many readers share it, so none may change it.
type ShownReview struct {
	*review.Table
	Tally review.Tally
	// Stamp differs once the conversation, or one of its libraries, has changed.
	Stamp string

	through   uint64
	libraries string
}

// ShownReview is for a page, which asks again at every scroll and every change. Only the rows that have changed are made anew.
func (c *Conversation) ShownReview(name string) (shown *ShownReview, err error) {
	err = c.store.with(c.id, func(l *live, file *logfile.File) error {
		files, fold := c.store.ownersFiles(file), l.reviews
		libraries := c.store.libraryStamp(files, file.Head().Owner)
		return fold.lend(file, func(set *review.Set) error {
			r, err := set.Find(name)
			if err != nil {
				return err
			}
			if old := fold.shown; old != nil && old.Name == name && old.libraries == libraries {
				shown, err = old.updated(r, file, files, fold.through)
			}
			if shown == nil && err == nil {
				shown, err = showWhole(r, files)
			}
			if err != nil {
				return err
			}
			shown.through, shown.libraries, shown.Stamp = fold.through, libraries, fmt.Sprint(fold.through, libraries)
			fold.shown = shown
			return nil
		})
	})
	return shown, err
}

// libraryStamp has the last event of each library, and 0 for one that is withheld.
func (s *Store) libraryStamp(files workspace.Mounted, owner string) (stamp string) {
	for _, name := range slices.Sorted(maps.Keys(files.Libraries)) {
		var last uint64
		_ = mount{s, name, owner}.with(func(_ *live, file *logfile.File) error { last = file.Head().LastSeq; return nil })
		stamp += fmt.Sprint("-", last)
	}
	return stamp
}

func showWhole(r *review.Review, files workspace.Workspace) (*ShownReview, error) {
	table, err := r.Table(files, 0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return &ShownReview{Table: table, Tally: table.Tally()}, nil
}

// updated returns a copy that has the events up to through, or nil if one of them may have changed any row.
func (s ShownReview) updated(r *review.Review, file *logfile.File, files workspace.Workspace, through uint64) (*ShownReview, error) {
	var changed, whole, read bool
	err := file.Select(s.through, through, append([]string{"file."}, review.Events...), func(e event.Event) {
		switch e.Data.(type) {
		case *event.ReviewAnswered, *event.ReviewChecked:
			changed = true
		case *event.FileRead: // a better text matters only where some could not be read
			read = true
		default:
			whole = true
		}
	})
	if whole || err != nil {
		return nil, err
	} else if !changed && !read {
		return &s, nil
	}
	s.Table = &review.Table{Name: s.Name, Columns: s.Columns, Rows: slices.Clone(s.Rows)}
	for i, row := range s.Rows {
		if r.ChangedAfter(i, s.through) || read && mayLackText(row) {
			one, err := r.Table(files, i, 1)
			if err != nil {
				return nil, err
			}
			s.Rows[i] = one.Rows[0]
		}
	}
	s.Tally = s.Table.Tally()
	return &s, nil
}

func mayLackText(row review.Row) bool {
	for _, cell := range row.Cells {
		if cell.State == review.Unread || cell.State == review.Stale {
			return true
		}
	}
	return false
}

// ReviewNames lists the reviews without looking at their files.
func (c *Conversation) ReviewNames() (names []string, err error) {
	err = c.withReviews(func(set *review.Set, _ workspace.Workspace) error {
		for _, r := range set.Reviews {
			names = append(names, r.Name)
		}
		return nil
	})
	return names, err
}

// Outline is Scan for a page's log, in which a review is one card: see logfile.File.Outline.
func (c *Conversation) Outline(last uint64, each func(event.Event)) error {
	return c.store.with(c.id, func(_ *live, file *logfile.File) error { return file.Outline(min(last, file.Head().LastSeq), each) })
}
