package session

import (
	"context"
	"errors"
	"slices"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/session/logfile"
)

// logged is a File as a loop.Log.
type logged struct {
	*logfile.File
	*feed
}

// writer returns the conversation's runner. The caller is within with.
func (l *live) writer() (runner *loop.Runner, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.gone == nil && !l.leads.Load() {
		return nil, logfile.ErrFollowing
	}
	if l.gone == nil && l.runner == nil {
		head := l.file.Head()
		l.runner, err = l.store.sandbox.OpenRunner(loop.Config{
			Conversation: l.id, Log: logged{l.file, &l.feed}, Files: l.file,
			Sources:  sources{l, l.index, head.Owner},
			Logger:   l.store.config.Logger,
			Memory:   recall.Spaces{Similar: l.store.db.Memory.Similar, Store: l.store.db.Memory.Store},
			Join:     func() (<-chan struct{}, func()) { return l.store.queue.join(head.Created) },
			MayRun:   func() error { return l.store.mayRun(head.Owner) },
			MaySpend: func() error { return l.store.maySpend(head.Owner) },
		}, func(ref loop.AgentRef) (*harness.Agent, error) { return l.store.agentFor(head.Owner, ref) })
		if err == nil && l.store.draining.Load() {
			now, stop := context.WithCancel(context.Background())
			stop()
			l.runner.Drain(now)
		}
	}
	return l.runner, errors.Join(l.gone, err)
}

// resume repairs what a crash may have left: a stale entry in the catalogue or the ledger, half a purge, half a run,
// documents that are not read yet.
func (l *live) resume(file *logfile.File) (err error) {
	head := file.Head()
	if head.Status != logfile.Running {
		unmetered := l.store.db.Ledger.Flush()
		err = errors.Join(unmetered, l.store.home.list(l.id, head, head.Active() || unmetered != nil))
	}
	var unopened error
	if head.IsLibrary() {
		_, unopened = l.libraryWriter()
	} else if head.Status == logfile.Running || head.Unread > 0 {
		_, unopened = l.writer()
	}
	return errors.Join(err, unopened, l.tidy(file))
}

// apply makes a change in a conversation that this process leads.
func (l *live) apply(ctx context.Context, file *logfile.File, c change) error {
	if c == (change{}) {
		return l.resume(file)
	}
	if isLibrary(l.id) {
		writer, err := l.libraryWriter()
		if err != nil {
			return err
		}
		return writer.apply(ctx, c)
	}
	runner, err := l.writer()
	switch {
	case err != nil:
		return err
	case c.Command != nil && c.Command.Type == "check":
		return l.check(file, runner, c.Actor, *c.Command)
	case c.Command != nil:
		return l.command(file, runner, c.Actor, *c.Command, func(head logfile.Head) error {
			if c.Command.Type == "send" {
				return l.store.maySpend(head.Owner)
			}
			return nil
		})
	case c.Answer != nil:
		return l.command(file, runner, c.Actor, *c.Answer, func(head logfile.Head) error {
			if err := l.store.mayRun(head.Owner); err != nil {
				return err
			}
			return hasRequest(head, c.Answer.Request, c.Actor)
		})
	case c.Stop != "":
		return runner.Stop(c.Stop)
	case c.Record != nil:
		return runner.Record(c.Actor, c.Record.Data)
	case c.Assign != nil:
		l.commands.Lock()
		defer l.commands.Unlock()
		if err := hasRequest(file.Head(), c.Assign.Request, file.Head().Owner); err != nil {
			return err
		}
		return runner.Record(c.Actor, c.Assign)
	case c.Choose != nil:
		return l.choose(file, runner, c.Actor, *c.Choose)
	case c.Upload != nil:
		if err := file.Expect(*c.Upload); err != nil {
			return err
		}
		return runner.Record(c.Actor, &event.FileChanged{File: *c.Upload})
	case c.Move != nil:
		return runner.Move(c.Actor, c.Move.From, c.Move.To)
	case c.Remove != nil:
		return c.Remove.apply(file, runner, c.Actor)
	case c.Purge != nil:
		return c.Purge.apply(l, file, runner, c.Actor)
	case c.Forget != nil:
		if err := runner.Forget(c.Forget.Paths); err != nil {
			return err
		}
		return l.tidy(file)
	case c.Restore != nil:
		return runner.Restore(c.Actor, func() (*event.FileChanged, error) { return c.Restore.version(file) })
	case c.Read != nil:
		_, err := runner.Read(ctx, *c.Read)
		return err
	}
	return fault.New(fault.Conflict, "The node that has this conversation is too old to do that. Upgrade all nodes.")
}

func (l *live) command(file *logfile.File, runner *loop.Runner, actor string, command loop.Command, permit func(logfile.Head) error) error {
	l.commands.Lock()
	defer l.commands.Unlock()
	if repeated, err := file.HasCommand(command.ID); repeated || err != nil {
		return err
	}
	if err := permit(file.Head()); err != nil {
		return err
	}
	if err := runner.Do(actor, command); err != nil {
		return err
	}
	return file.KeepCommand(command.ID)
}

// choose completes a choice at the writer, so that a change of the effort cannot undo a simultaneous change of the model.
func (l *live) choose(file *logfile.File, runner *loop.Runner, actor string, choice Choice) error {
	l.commands.Lock()
	defer l.commands.Unlock()
	if names := choice.Libraries; names != nil && !slices.Equal(*names, file.Head().Libraries) {
		if err := runner.Record(actor, &event.LibrariesChosen{Libraries: *names}); err != nil {
			return err
		}
	}
	present := file.Head().Chosen()
	chosen := choice.over(present)
	if chosen == present {
		return nil
	}
	return runner.Record(actor, &chosen)
}

var errNoRequest = fault.New(fault.NotFound, "No such request waits for you. It may have been answered, or assigned to somebody else.")

// hasRequest fails unless a person can answer an open request.
func hasRequest(head logfile.Head, id, person string) error {
	for _, r := range head.Requests {
		if r.ID == id && (person == head.Owner || person == r.Assignee) {
			return nil
		}
	}
	return errNoRequest
}
