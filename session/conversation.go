package session

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Conversation is one actor's handle on a conversation. It holds nothing open, and it is safe for concurrent use.
type Conversation struct {
	*Workspace
	checker bool // a guest who may check reviews
}

func (s *Store) handle(id, actor string) *Conversation {
	return &Conversation{Workspace: &Workspace{store: s, id: id, actor: actor}}
}

// Summary describes the conversation as of its last committed event.
func (c *Conversation) Summary() (state.Summary, error) { return c.store.summary(c.id) }

// Usage sums the conversation's model calls.
func (c *Conversation) Usage() (state.Usage, error) {
	return query(c.Workspace, func(file *logfile.File) (state.Usage, error) { return file.Head().Usage, nil })
}

// Scan hands over the events up to and with last.
func (c *Conversation) Scan(last uint64, each func(event.Event)) error {
	return c.store.with(c.id, func(_ *live, file *logfile.File) error {
		for e, err := range file.Between(0, last) {
			if err != nil {
				return err
			}
			each(e)
		}
		return nil
	})
}

// Requests returns the input.requested events that wait for a person.
func (c *Conversation) Requests() ([]event.Event, error) {
	return query(c.Workspace, func(file *logfile.File) ([]event.Event, error) { return openRequests(file, file.Head()) })
}

func openRequests(file *logfile.File, head logfile.Head) ([]event.Event, error) {
	requests := []event.Event{}
	for _, request := range head.Requests {
		e, err := file.Event(request.Seq)
		if err != nil {
			return nil, err
		}
		requests = append(requests, e)
	}
	return requests, nil
}

// HasCommand reports whether a command with this id has been accepted.
func (c *Conversation) HasCommand(id string) (bool, error) {
	return query(c.Workspace, func(file *logfile.File) (bool, error) { return file.HasCommand(id) })
}

const (
	maxCommandID = 200
	maxTitle     = 200
)

// Do carries out a command and returns once it is durable. An id that was accepted before changes nothing.
func (c *Conversation) Do(command loop.Command) error {
	if err := c.store.checkCommand(command); err != nil {
		return err
	}
	if command.Type == "check" && c.MayCheck() {
		return c.store.carry(context.Background(), c.id, change{Actor: c.actor, Command: &command})
	} else if command.Type == "check" {
		return errNoChecker
	}
	return c.write(change{Command: &command})
}

func (s *Store) checkCommand(command loop.Command) error {
	if command.ID == "" || len(command.ID) > maxCommandID {
		return fault.New(fault.Invalid,
			"A command needs an id of 1 to %d bytes, such as a UUID, so that sending it again is safe.", maxCommandID)
	}
	if limit := s.config.Limits.Message; len(command.Text) > limit {
		return fault.New(fault.TooLarge,
			"The message is over the limit of %s. Upload the text as a file instead.", humanize.IBytes(uint64(limit)))
	}
	return nil
}

// Rename sets the title.
func (c *Conversation) Rename(title string) error {
	title = strings.Join(strings.Fields(title), " ")
	if title == "" || utf8.RuneCountInString(title) > maxTitle {
		return fault.New(fault.Invalid, "A title has 1 to %d characters.", maxTitle)
	}
	return c.record(&event.ConversationRenamed{Title: title})
}

// Pin keeps the conversation at the top of the list, or lets it go.
func (c *Conversation) Pin(pinned bool) error {
	return c.record(&event.ConversationPinned{Pinned: pinned})
}

func (c *Conversation) record(data event.Data) error {
	return c.write(change{Record: &event.Event{Data: data}})
}

// Delete stops the conversation's run, ends its subscriptions and removes its file.
func (c *Conversation) Delete() error {
	if c.guest {
		return errReadOnly
	}
	return c.store.delete(c.id)
}

func (s *Store) delete(id string) error {
	l, err := s.enter(id)
	if err != nil {
		return err
	}
	defer l.addRefs(-1)
	return l.keeper.delete()
}
