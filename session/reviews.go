package session

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// reviewFold is the reviews of a conversation that is open. It is made at first use, and from then on reads only what is new.
type reviewFold struct {
	mu      sync.Mutex
	set     *review.Set
	through uint64
	shown   *ShownReview // the last that a page has asked for
	worth   atomic.Bool  // it has reviews, so it is kept for the next request
}

func loadReviews(file *logfile.File, through uint64) (*review.Set, error) {
	return review.Load(func(each func(event.Event)) error { return file.Select(0, through, review.Events, each) })
}

// lend gives use the committed reviews, which it must not keep or change.
func (f *reviewFold) lend(file *logfile.File, use func(*review.Set) error) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	last, outdated := file.Head().LastSeq, f.set == nil
	if !outdated {
		err = file.Select(f.through, last, review.Events, func(e event.Event) {
			outdated = outdated || review.Outdates(e)
			f.set.Apply(e)
		})
	}
	if outdated && err == nil {
		f.set, err = loadReviews(file, last)
	}
	if err != nil {
		f.set = nil
		return err
	}
	f.through = last
	f.worth.Store(len(f.set.Reviews) > 0)
	return use(f.set)
}

// ownersFiles are a conversation's files with the libraries that its next run would have, or an earlier one has had.
func (s *Store) ownersFiles(file *logfile.File, agents ...string) workspace.Mounted {
	head := file.Head()
	files := workspace.Mounted{Workspace: file, Libraries: map[string]workspace.Library{}}
	for _, name := range slices.Concat(head.UsedLibraries, head.Libraries) {
		files.Libraries[name] = mount{s, name, head.Owner}
	}
	for _, name := range agents { // a definition may have it in another case
		if library, err := s.Library(name, head.Owner); err == nil {
			files.Libraries[library.Name] = mount{s, library.Name, head.Owner}
		}
	}
	return files
}

// ReviewEntry is what a list says of a review.
type ReviewEntry struct {
	Name    string         `json:"name"`
	Columns []event.Column `json:"columns"`
	Rows    int            `json:"rows"`
	Updated time.Time      `json:"updated"`
	review.Tally
}

// Reviews lists the conversation's, the oldest first.
func (c *Conversation) Reviews() ([]ReviewEntry, error) {
	entries := []ReviewEntry{}
	err := c.withReviews(func(set *review.Set, files workspace.Workspace) error {
		for _, r := range set.Reviews {
			table, err := r.Table(files, 0, math.MaxInt)
			if err != nil {
				return err
			}
			entries = append(entries, ReviewEntry{r.Name, r.Columns, r.Rows(), r.Updated, table.Tally()})
		}
		return nil
	})
	return entries, err
}

// Review returns up to count rows of a review after the first skip, and how many it has in all.
func (c *Conversation) Review(name string, skip, count int) (table *review.Table, rows int, err error) {
	err = c.withReviews(func(set *review.Set, files workspace.Workspace) error {
		r, err := set.Find(name)
		if err != nil {
			return err
		}
		rows = r.Rows()
		table, err = r.Table(files, skip, count)
		return err
	})
	return table, rows, err
}

func (c *Conversation) withReviews(use func(*review.Set, workspace.Workspace) error) error {
	return c.store.with(c.id, func(l *live, file *logfile.File) error {
		return l.reviews.lend(file, func(set *review.Set) error { return use(set, c.store.ownersFiles(file)) })
	})
}

// MayCheck reports whether the actor may decide on the cells of reviews.
func (c *Conversation) MayCheck() bool { return !c.guest || c.checker }

var errNoChecker = fault.New(fault.Forbidden, "Only the conversation's owner, and those whom they have named, can check a review's cells.")

// check is the writer's part of the command of that name.
func (l *live) check(file *logfile.File, runner *loop.Runner, actor string, command loop.Command) error {
	l.commands.Lock()
	defer l.commands.Unlock()
	if head := file.Head(); actor != head.Owner && !slices.Contains(head.Checkers, actor) {
		return errNoChecker
	}
	if repeated, err := file.HasCommand(command.ID); repeated || err != nil {
		return err
	}
	return runner.Decide(actor, command.ID, func() (checked event.Data, err error) {
		err = l.reviews.lend(file, func(set *review.Set) error {
			r, err := set.Find(command.Review)
			if err != nil {
				return err
			}
			checked, err = r.Decide(l.store.ownersFiles(file), review.Decision{
				Path: command.Path, Column: command.Column, Decision: command.Decision, Value: command.Value, Note: command.Note,
				Revision: command.Revision,
			})
			return err
		})
		return checked, err
	})
}

// ReviewPlan says what a call of the tool would do, and what that would likely use. It is an error if the tool would refuse it.
func (c *Conversation) ReviewPlan(asked review.Request) (plan review.Plan, err error) {
	if err := c.mayWrite(); err != nil {
		return plan, err
	}
	err = c.store.with(c.id, func(_ *live, file *logfile.File) error {
		head := file.Head()
		created, err := createdIn(file)
		if err != nil {
			return err
		}
		agent, err := c.store.agentFor(head.Owner, loop.AgentRef{Name: created.Agent, Draft: created.Draft})
		if err != nil {
			return err
		}
		set, err := loadReviews(file, head.LastSeq) // its own, since the plan changes it
		if err != nil {
			return err
		}
		files := c.store.ownersFiles(file, agent.Libraries()...)
		if plan, err = set.Plan(files, asked); err == nil {
			err = agent.Price(head.Chosen(), &plan)
		}
		return err
	})
	return plan, err
}
