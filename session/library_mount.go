package session

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// mount is a library as somebody's run sees it. It holds nothing open, and asks for their right at every use.
type mount struct {
	store       *Store
	name, actor string
}

// with goes by the library's own head too, which its entry in the catalogue may lag behind.
func (m mount) with(do func(*live, *logfile.File) error) error {
	library, err := m.store.Library(m.name, m.actor)
	if err != nil {
		return err
	}
	err = m.store.with(library.id, func(l *live, file *logfile.File) error {
		if _, readable := m.store.entryFor(file.Head().Summary(l.id), m.actor); !readable {
			return workspace.ErrNoLibrary
		}
		return do(l, file)
	})
	if errors.Is(err, state.ErrNoConversation) {
		return workspace.ErrNoLibrary
	}
	return err
}

func (m mount) Stat(path string) (stored event.File, found bool, err error) {
	err = m.with(func(_ *live, file *logfile.File) (err error) {
		stored, found, err = file.Stat(path)
		return err
	})
	return stored, found, err
}

func (m mount) List(prefix string) (files []event.File, err error) {
	err = m.with(func(_ *live, file *logfile.File) (err error) {
		files, err = file.List(prefix)
		return err
	})
	return files, err
}

func (m mount) Reading(hash string) (reading *event.FileRead, err error) {
	err = m.with(func(_ *live, file *logfile.File) (err error) {
		reading, err = file.Reading(hash)
		return err
	})
	return reading, err
}

const mountedPiece = 256 << 10

// Open gives a reader that opens the content again for each piece, since nobody closes it.
func (m mount) Open(hash string) (io.ReadSeeker, error) {
	var size int64
	within := func(do func(content io.ReadSeeker) error) error {
		return m.with(func(_ *live, file *logfile.File) error {
			content, err := file.OpenOnce(hash)
			if err != nil {
				return err
			}
			return do(content)
		})
	}
	if err := within(func(content io.ReadSeeker) (err error) { size, err = content.Seek(0, io.SeekEnd); return err }); err != nil {
		return nil, err
	}
	return logfile.ReadChunks(size, mountedPiece, func(n int64, buffer []byte) ([]byte, error) {
		length := int(min(mountedPiece, size-n*mountedPiece))
		piece := slices.Grow(buffer, length)[:length]
		return piece, within(func(content io.ReadSeeker) error {
			if _, err := content.Seek(n*mountedPiece, io.SeekStart); err != nil {
				return err
			}
			_, err := io.ReadFull(content, piece)
			return err
		})
	}), nil
}

func (m mount) Stage(string, io.Reader) (string, int64, error) { return "", 0, errLibraryReadOnly }

// Read heeds an encoding that the conversation has named only if the document cannot be read without, since all share the reading.
func (m mount) Read(ctx context.Context, document event.File) (reading *event.FileRead, err error) {
	err = m.with(func(l *live, file *logfile.File) (err error) {
		if reading, err = file.Reading(document.Hash); err != nil {
			return err
		}
		if reading != nil && reading.Error == "" {
			document.Encoding = reading.Encoding
		}
		final := reading != nil && len(reading.Pending) == 0 && !m.store.sandbox.Programs.Outdated(reading)
		if final && (reading.Encoding == document.Encoding || document.Binary) {
			return nil
		}
		if err := errors.Join(l.keeper.carry(ctx, file, change{Read: &document}), l.keeper.update(file)); err != nil {
			return err
		}
		if reading, err = file.Reading(document.Hash); reading == nil && err == nil {
			return logfile.ErrPurged
		}
		return err
	})
	return reading, err
}

// sources is a conversation's loop.Sources. Only its owner sends messages, so the rights are the owner's.
type sources struct {
	live  *live
	index *index.Files
	owner string
}

func (c sources) Describe(name string) (event.Library, error) {
	library, err := c.live.store.Library(name, c.owner)
	if err != nil {
		return event.Library{}, err
	}
	return event.Library{Name: library.Name, Description: library.Description}, nil
}

func (c sources) Library(name string) workspace.Library { return mount{c.live.store, name, c.owner} }

// toolPatience is searchPatience for the tool, whose result says what is still pending.
const toolPatience = 3 * time.Second

func (c sources) Search(ctx context.Context, libraries []string, query workspace.Query) (workspace.Found, error) {
	if err := c.index.Work(ctx); err != nil {
		return workspace.Found{}, err
	}
	return c.search(ctx, libraries, query, []*index.Files{c.index})
}

// search keeps each library open while it goes on to the next.
func (c sources) search(ctx context.Context, rest []string, query workspace.Query, open []*index.Files) (found workspace.Found, err error) {
	if len(rest) == 0 {
		return index.Search(ctx, query, open...)
	}
	entered := false
	err = mount{c.live.store, rest[0], c.owner}.with(func(l *live, _ *logfile.File) (err error) {
		entered = true
		l.store.awaitIndexed(ctx, toolPatience, l.id)
		found, err = c.search(ctx, rest[1:], query, append(open, l.index))
		return err
	})
	if !entered && fault.Is(err, fault.NotFound) {
		found, err = c.search(ctx, rest[1:], query, open)
		found.Withheld++
	}
	return found, err
}
