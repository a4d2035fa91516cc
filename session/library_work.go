package session

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
)

const (
	// readAtOnce is more than one, so that a long scan does not hold up all other documents.
	readAtOnce = 2
	// workAgain is when what has failed for a passing reason is tried again.
	workAgain = 10 * time.Second
)

// libraryWork is what a library's writer does unasked. All that is left of it is in the log, so it goes on after a kill.
type libraryWork struct {
	stop    context.CancelFunc
	workers sync.WaitGroup
	woken   chan struct{}
	slots   chan struct{}
	reading sync.Map // the hashes that have a slot

	rereading, spreading atomic.Bool
}

func (k *libraryWork) wake() { cluster.Signal(k.woken) }

func (w *libraryWriter) startWork() {
	ctx, stop := context.WithCancel(context.Background())
	k := &w.work
	k.stop, k.woken, k.slots = stop, make(chan struct{}, 1), make(chan struct{}, readAtOnce)
	k.workers.Go(func() {
		again := time.NewTicker(workAgain)
		defer again.Stop()
		for w.takeUp(ctx); ctx.Err() == nil; {
			w.report(ctx, w.readUnread(ctx))
			select {
			case <-ctx.Done():
			case <-k.woken:
			case <-again.C:
				w.takeUp(ctx)
			}
		}
	})
}

func (w *libraryWriter) stopWork() {
	w.work.stop()
	w.reader.Stop()
	w.work.workers.Wait()
	w.reader.Wait()
}

func (w *libraryWriter) busy() bool {
	return w.file.Head().Active() || w.reader.Busy() || w.work.rereading.Load()
}

func (w *libraryWriter) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, context.Canceled) && !errors.Is(err, logfile.ErrPurged) {
		w.live.store.config.Logger.Warn("a library's work will be tried again", "library", w.live.id, "error", err)
	}
}

// takeUp begins what an upgrade, a kill or a failure has left to do.
func (w *libraryWriter) takeUp(ctx context.Context) {
	s, k, head := w.live.store, &w.work, w.file.Head()
	if head.Library.Reader != s.sandbox.Programs.Reader() && !k.rereading.Swap(true) {
		k.workers.Go(func() {
			defer k.rereading.Store(false)
			w.report(ctx, w.reread(ctx))
		})
	}
	if (head.Spreading() || head.Purging) && !k.spreading.Swap(true) {
		go func() { // stopWork cannot wait for it: it waits for conversations, which may be waiting for the library
			defer k.spreading.Store(false)
			w.report(ctx, errors.Join(s.with(w.live.id, (*live).tidy), s.spreadPurges(w.live.id)))
		}()
	}
}

// readUnread begins the reading of each document that waits for one, a few at a time.
func (w *libraryWriter) readUnread(ctx context.Context) error {
	k := &w.work
	for after := (event.File{}); ; {
		file, found, err := w.file.NextUnread(after)
		if !found || err != nil {
			return err
		}
		after = file
		if _, begun := k.reading.LoadOrStore(file.Hash, true); begun {
			continue
		}
		select {
		case k.slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		k.workers.Go(func() {
			_, err := w.reader.Read(ctx, file)
			w.report(ctx, err)
			k.reading.Delete(file.Hash)
			<-k.slots
		})
	}
}

const filesPerLook = 500

// reread gives each document the reading of this release, with the programs that are installed now.
func (w *libraryWriter) reread(ctx context.Context) error {
	for after := ""; ; {
		files, err := w.file.ListAfter("/", after, filesPerLook)
		if err != nil {
			return err
		}
		if len(files) == 0 {
			return w.record(&event.LibraryReread{Reader: w.live.store.sandbox.Programs.Reader()})
		}
		for _, file := range files {
			if after = file.Path; !document.IsDocument(file) {
				continue
			}
			if _, err := w.reader.Read(ctx, file); err != nil {
				return err
			}
		}
	}
}
