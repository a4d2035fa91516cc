package session

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
)

// change is all that can be asked of a conversation's writer, in a form that can be sent to another node. One thing is asked at a time.
// With nothing asked, the writer takes up what was left unfinished.
type change struct {
	Actor   string               `json:"actor,omitempty"`
	Command *loop.Command        `json:"command,omitempty"`
	Answer  *loop.Command        `json:"answer,omitempty"` // of somebody who may only be its request's assignee
	Record  *event.Event         `json:"record,omitempty"` // only its data counts
	Assign  *event.InputAssigned `json:"assign,omitempty"`
	Choose  *Choice              `json:"choose,omitempty"`
	Upload  *event.File          `json:"upload,omitempty"`
	Move    *move                `json:"move,omitempty"`
	Remove  *removal             `json:"remove,omitempty"`
	Purge   *purge               `json:"purge,omitempty"`
	Restore *restoration         `json:"restore,omitempty"`
	Read    *event.File          `json:"read,omitempty"`
	Stop    string               `json:"stop,omitempty"`   // the reason for which the run is cancelled
	Delete  bool                 `json:"delete,omitempty"` // which is the keeper's to do
}

type move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type removal struct {
	Path  string `json:"path"`
	Purge bool   `json:"purge,omitempty"` // only nodes of earlier releases send it
}

// write is the way of every change but a deletion.
func (c *Conversation) write(asked change) error {
	if c.guest {
		return errReadOnly
	}
	asked.Actor = c.actor
	return c.store.carry(context.Background(), c.id, asked)
}

func (s *Store) carry(ctx context.Context, id string, asked change) error {
	return s.withOpen(id, func(l *live, file *logfile.File) error { return l.keeper.carry(ctx, file, asked) })
}

// apply makes a change in a conversation that this process leads.
func (l *live) apply(ctx context.Context, file *logfile.File, c change) error {
	if c == (change{}) {
		return l.resume(file)
	}
	runner, err := l.writer()
	switch {
	case err != nil:
		return err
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
		return c.Purge.apply(file, runner, c.Actor)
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

// hasRequest fails unless a person can answer an open request.
func hasRequest(head logfile.Head, id, person string) error {
	for _, r := range head.Requests {
		if r.ID == id && (person == head.Owner || person == r.Assignee) {
			return nil
		}
	}
	return errNoRequest
}
