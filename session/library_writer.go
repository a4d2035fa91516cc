package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// libraryWriter is a library's one writer. Unlike a conversation's it folds nothing, so it opens as quickly at any size.
type libraryWriter struct {
	live   *live
	file   *logfile.File
	reader *document.Reader
	work   libraryWork

	mu     sync.Mutex // makes looking at the files and committing one step
	closed bool
}

// libraryWriter returns the library's. The caller is within with.
func (l *live) libraryWriter() (*libraryWriter, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.gone == nil && !l.leads.Load() {
		return nil, logfile.ErrFollowing
	}
	if l.gone == nil && l.library == nil {
		w := &libraryWriter{live: l, file: l.file}
		w.reader = l.store.sandbox.NewReader(w.file, w.commitReading)
		w.startWork()
		l.library = w
	}
	return l.library, l.gone
}

func (w *libraryWriter) close() {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.stopWork()
}

// commit appends what choose returns, all or none. Nothing else is written in between.
func (w *libraryWriter) commit(actor string, choose func() ([]event.Data, error)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return logfile.ErrClosed
	}
	data, err := choose()
	if err != nil || len(data) == 0 {
		return err
	}
	last, now := w.file.Head().LastSeq, state.Now()
	events := make([]event.Event, len(data))
	for i := range data {
		events[i] = event.Event{Seq: last + uint64(i) + 1, Time: now, Thread: event.Main, Actor: actor, Data: data[i]}
	}
	if err = w.file.Append(last, events...); err == nil {
		err = w.file.Sync()
	}
	if err != nil {
		w.file.Reset()
	}
	return err
}

// record commits what no person has done.
func (w *libraryWriter) record(data event.Data) error {
	return w.commit("", func() ([]event.Data, error) { return []event.Data{data}, nil })
}

// apply makes a change. It asks for the actor's right again, since an upload may have taken long.
func (w *libraryWriter) apply(ctx context.Context, c change) error {
	rights, _ := w.live.store.entryFor(w.file.Head().Summary(w.live.id), c.Actor)
	switch {
	case c.Read != nil:
		_, err := w.reader.Read(ctx, *c.Read)
		return err
	case c.Spread != nil:
		return w.record(c.Spread)
	case !rights.MayWrite:
		return errLibraryReadOnly
	case c.Settle != nil:
		return w.commit(c.Actor, func() ([]event.Data, error) { return []event.Data{c.Settle.over(w.file.Head())}, nil })
	case c.Upload != nil:
		if err := w.file.Expect(*c.Upload); err != nil {
			return err
		}
		return w.put(c.Actor, func() (*event.FileChanged, error) { return &event.FileChanged{File: *c.Upload}, nil })
	case c.Restore != nil:
		return w.put(c.Actor, func() (*event.FileChanged, error) { return c.Restore.version(w.file) })
	case c.Remove != nil:
		return w.remove(c.Actor, c.Remove.Path)
	case c.Purge != nil:
		return w.purge(c.Actor, c.Purge.File)
	}
	return fault.New(fault.Invalid, "A library's file is not renamed. Upload it under the new name, and delete the old one.")
}

var errLibraryReadOnly = fault.New(fault.Forbidden, "You may read this library, but not change it. Ask its owner.")

// put commits the version that choose returns, unless that is nil.
func (w *libraryWriter) put(actor string, choose func() (*event.FileChanged, error)) error {
	var version *event.FileChanged
	var before event.File
	err := w.commit(actor, func() (data []event.Data, err error) {
		if version, err = choose(); version == nil || err != nil {
			return nil, err
		}
		if before, _, err = w.file.Stat(version.Path); err == nil && before.Hash != version.Hash {
			data, err = w.dropMembers(before)
		}
		return append(data, version), err
	})
	if version == nil || err != nil {
		return err
	}
	if known, _ := w.file.Reading(version.Hash); known != nil { // it is not among the unread, but may have to be unpacked here
		w.reader.NoticeUpload(version.File, before.Hash == version.Hash)
	}
	w.work.wake()
	return nil
}

func (w *libraryWriter) remove(actor, path string) error {
	return w.commit(actor, func() ([]event.Data, error) {
		present, err := presentFile(w.file, path)
		if err != nil {
			return nil, err
		}
		members, err := w.dropMembers(present)
		return append(members, deletion(present)), err
	})
}

// dropMembers returns the deletions of all that came out of a version that is about to go, which a search would otherwise still find.
func (w *libraryWriter) dropMembers(archive event.File) (deletions []event.Data, err error) {
	if archive.Hash == "" {
		return nil, nil
	}
	w.reader.Cancel(archive.Path)
	if reading, err := w.file.Reading(archive.Hash); err != nil || reading == nil || reading.Folder == "" {
		return nil, err
	}
	near, err := w.file.List(logfile.Stem(archive.Path))
	for _, member := range near {
		if member.Within == archive.Path && err == nil {
			var inner []event.Data
			inner, err = w.dropMembers(member)
			deletions = append(append(deletions, inner...), deletion(member))
		}
	}
	return deletions, err
}

// commitReading ties the files that were in a document to it. It leaves them out if the document has gone meanwhile.
func (w *libraryWriter) commitReading(ctx context.Context, data ...event.Data) error {
	return w.commit("", func() ([]event.Data, error) {
		var failure error
		data = slices.DeleteFunc(slices.Clone(data), func(each event.Data) bool {
			member, isFile := each.(*event.FileChanged)
			if !isFile {
				return false
			}
			member.Within = member.Sources[0].Path
			archive, _, err := w.file.Stat(member.Within)
			failure = errors.Join(failure, err)
			return archive.Hash != member.Sources[0].Hash
		})
		return data, errors.Join(failure, ctx.Err())
	})
}

// purge destroys every file that has been at a path, with what came out of them.
func (w *libraryWriter) purge(actor string, ref workspace.VersionRef) error {
	doomed, err := w.doomed(ref)
	if err != nil {
		return err
	}
	w.reader.AbortVersions(versionsOf(doomed))
	err = w.commit(actor, func() ([]event.Data, error) {
		doomed, err := w.doomed(ref) // with what has been unpacked meanwhile
		if err != nil || len(doomed) == 0 {
			return nil, err
		}
		return purgeEvents(w.file, doomed)
	})
	if err != nil {
		return err
	}
	return w.live.destroy(w.file)
}
