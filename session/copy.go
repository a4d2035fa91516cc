package session

import (
	"errors"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// original is a conversation to be copied: by a fork, or by an import, which is not trusted.
type original struct {
	events iter.Seq2[event.Event, error]
	open   openContent
	// revise, which may be nil, may change an event before it is added to the copy so far.
	revise func(copied *logfile.File, e event.Event) error
	// closing returns the events to add to the copy's end. lost are the present files whose content is missing.
	closing func(copied *logfile.File, lost []event.File) ([]event.Data, error)
}

// openContent returns nil for content that the original does not have.
type openContent func(hash string) (io.ReadCloser, error)

// Fork copies the conversation as it was just after the event seq, which must be a point between runs. With 0 that is its end.
func (c *Conversation) Fork(seq uint64) (fork state.Summary, err error) {
	if c.guest {
		return fork, errReadOnly
	}
	err = c.store.with(c.id, func(_ *live, file *logfile.File) error {
		if seq == 0 {
			seq = file.Head().LastSeq
		}
		if last, err := file.Events(seq - 1); err != nil {
			return err
		} else if len(last) == 0 || !last[0].BetweenRuns() {
			return fault.New(fault.Conflict, "Event %d is not a point between runs. Fork at the end of a run.", seq)
		}
		closing := func(copied *logfile.File, lost []event.File) ([]event.Data, error) {
			closing, err := purgedSince(file, copied, lost)
			if err != nil {
				return nil, err
			}
			head := copied.Head()
			if head.Pinned {
				closing = append(closing, &event.ConversationPinned{})
			}
			// As with a rewind, going back must not send the documents to a model that the person has since left.
			if latest := file.Head().Chosen(); latest != head.Chosen() {
				closing = append(closing, &latest)
			}
			if latest := file.Head().Libraries; !slices.Equal(latest, head.Libraries) {
				closing = append(closing, &event.LibrariesChosen{Libraries: append([]string{}, latest...)})
			}
			if title := file.Head().Title; title != "" {
				closing = append(closing, &event.ConversationRenamed{Title: title + " (2)"})
			}
			return closing, nil
		}
		from := original{events: file.Between(0, seq), open: opener(file), closing: closing}
		fork, err = c.store.copy(c.actor, file.Head().Chosen(), from)
		return err
	})
	return fork, err
}

// purgedSince returns the tombstones that a fork needs for what its original has purged after the point of the fork.
func purgedSince(original, fork *logfile.File, lost []event.File) (tombstones []event.Data, err error) {
	purged := map[uint64]bool{}
	err = original.Index(func(index *workspace.History) {
		for _, file := range index.Files() {
			purged[file.ID] = file.Purged
		}
	})
	if err != nil {
		return nil, err
	}
	err = fork.Index(func(index *workspace.History) {
		for _, file := range lost {
			if missing := index.At(file.Path); missing != nil {
				purged[missing.ID] = true
			}
		}
		for _, file := range index.Files() {
			if purged[file.ID] && !file.Purged {
				tombstones = append(tombstones, index.Tombstone(file))
			}
		}
	})
	return tombstones, err
}

func opener(file *logfile.File) openContent {
	return func(hash string) (io.ReadCloser, error) {
		content, err := file.OpenOnce(hash)
		if fault.Is(err, fault.NotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return io.NopCloser(content), nil
	}
}

// copy builds the new conversation aside, so that it appears whole or not at all.
func (s *Store) copy(owner string, chosen event.ModelChosen, from original) (state.Summary, error) {
	id := newID()
	c := &copier{store: s, path: s.folder.Aside(id), owner: owner, from: from, chosen: chosen, stored: map[string]bool{}}
	defer os.Remove(c.path)
	err := c.run()
	if c.file != nil {
		err = errors.Join(err, c.file.Close())
	}
	if err != nil {
		return state.Summary{}, err
	}
	summary := c.file.Head().Summary(id)
	if room, refusal := s.room(owner); summary.Bytes > room {
		return state.Summary{}, refusal
	}
	return summary, s.home.moveIn(id, c.file.Head())
}

type copier struct {
	store       *Store
	path, owner string
	from        original
	chosen      event.ModelChosen // the original's, if that is known before its log is read
	file        *logfile.File
	stored      map[string]bool
}

const eventsPerCommit = 500

var errDamaged = fault.New(fault.Invalid, "The archive is damaged: its events or files are not those that were exported. Export it again.")

func (c *copier) run() error {
	for e, err := range c.from.events {
		if err == nil && c.file == nil {
			err = c.begin(e)
		} else if err == nil {
			err = c.add(e)
		}
		if err != nil {
			return err
		}
	}
	if c.file == nil {
		return errDamaged
	}
	if err := c.file.Sync(); err != nil {
		return err
	}
	if err := loop.Check(c.file.Replay); err != nil {
		return err
	}
	if c.file.Head().Status != logfile.Idle {
		return fault.New(fault.Invalid, "The conversation's log ends within a run. Export it again.")
	}
	return c.end()
}

func (c *copier) begin(first event.Event) (err error) {
	data, ok := first.Data.(*event.ConversationCreated)
	if !ok {
		return errDamaged
	}
	agent, err := c.store.agentFor(c.owner, loop.AgentRef{Name: data.Agent, Draft: data.Draft})
	if err != nil {
		return err
	}
	own := *data
	if own.Input, _, err = agent.Admit(data.Input, c.chosen); err != nil { // arguments are bound to it
		return err
	}
	own.Owner, own.Job = c.owner, nil // the copy of a job is a chat
	if _, err := logfile.Create(c.path, created(own, first.Time)); err != nil {
		return err
	}
	c.file, err = logfile.Open(c.path, c.store.fileOptions(""))
	return err
}

func (c *copier) add(e event.Event) error {
	if _, signed := e.Data.(*event.ReviewChecked); e.Actor != "" && !signed { // a check stays that of the person who made it
		e.Actor = c.owner
	}
	switch data := e.Data.(type) {
	case *event.ModelCalled:
		e.Data = &event.ModelCalled{Purpose: data.Purpose, Model: data.Model, Copied: true}
	case *event.ModelStarted:
		e.Data = &event.ModelStarted{Purpose: data.Purpose, Model: data.Model, Copied: true}
	case *event.ConversationShared:
		e.Data = &event.ConversationShared{Readers: []string{}}
	case *event.ConversationAliased:
		e.Data = &event.ConversationAliased{}
	case *event.ModelChosen:
		if checkChoice(*data) != nil {
			return errDamaged
		}
	case *event.LibrariesChosen:
		if len(data.Libraries) > maxLibraries {
			return errDamaged
		}
	case *event.LibraryCreated, *event.LibraryChanged, *event.LibraryReread, *event.PurgesSpread:
		return errDamaged
	}
	if e.Command != "" {
		e.Command = "copied" // the original's ids must not swallow a command that is sent here
	}
	if change, ok := e.Data.(*event.FileChanged); ok && change.Path == "" {
		return errDamaged
	}
	path, hashes := logfile.ContentsOf(e)
	for _, hash := range hashes {
		if c.stored[hash] {
			continue
		}
		if err := c.stage(path, hash); err != nil {
			return err
		}
	}
	if c.from.revise != nil {
		if err := c.from.revise(c.file, e); err != nil {
			return err
		}
	}
	if err := c.file.Adopt(e); err != nil || e.Seq%eventsPerCommit != 0 {
		return err
	}
	return c.file.Sync()
}

func (c *copier) stage(path, hash string) error {
	content, err := c.from.open(hash)
	if err != nil || content == nil {
		return err
	}
	defer content.Close()
	got, _, err := c.file.Stage(path, content)
	if err == nil && got != hash {
		return errDamaged
	}
	c.stored[hash] = true
	return err
}

func (c *copier) end() error {
	files, err := c.file.List("/")
	if err != nil {
		return err
	}
	var lost []event.File
	for _, file := range files {
		if !c.stored[file.Hash] {
			lost = append(lost, file)
		}
	}
	closing, err := c.from.closing(c.file, lost)
	for i, data := range closing {
		seq := c.file.Head().LastSeq + uint64(i) + 1
		err = errors.Join(err, c.file.Adopt(event.Event{Seq: seq, Time: state.Now(), Thread: event.Main, Actor: c.owner, Data: data}))
	}
	return errors.Join(err, c.file.Abandon(), c.file.Tidy())
}
