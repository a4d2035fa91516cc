package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Open creates and locks the data folder. Unfinished runs wait for Resume.
func Open(config Config) (*Store, error) {
	folder := state.Folder(config.Dir)
	if folder.Cache().IsLocked() || config.NATS != "" && folder.IsLocked() {
		return nil, folder.ErrInUse()
	}
	if config.NATS == "" {
		return open(config, folder, false)
	}
	if err := os.RemoveAll(string(folder.Cache())); err != nil {
		return nil, err
	}
	s, err := open(config, folder.Cache(), false)
	if err != nil {
		return nil, err
	}
	s.files = state.SharedFiles(s.db.Records)
	if err := s.join(); err != nil {
		s.sandbox.Close()
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func open(config Config, folder state.Folder, rebuild bool) (*Store, error) {
	limits, defaults := config.Limits, DefaultStoreLimits()
	config.Limits = StoreLimits{
		cmp.Or(limits.Upload, defaults.Upload), cmp.Or(limits.Workspace, defaults.Workspace),
		cmp.Or(limits.Files, defaults.Files), cmp.Or(limits.Message, defaults.Message),
		cmp.Or(limits.Library, defaults.Library), cmp.Or(limits.LibraryFiles, defaults.LibraryFiles),
		cmp.Or(limits.Jobs, defaults.Jobs), cmp.Or(limits.QueuedJobs, defaults.QueuedJobs),
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	s := &Store{config: config, folder: folder, files: folder, live: map[string]*live{}, queue: &jobQueue{free: config.Limits.Jobs}}
	s.indexing.rounds = map[string]*round{}
	s.indexing.ctx, s.indexing.stop = context.WithCancel(context.Background())
	s.messages = index.OpenMessages(folder.Index(messagesIndex))
	err := os.MkdirAll(folder.Logs(), 0o700)
	if err == nil {
		s.db, err = state.Open(folder)
	}
	if err != nil {
		return nil, err
	}
	err = s.db.OpenCatalogue(folder, rebuild, s.readHeads)
	if err == nil {
		err = errors.Join(os.RemoveAll(folder.Spool()), os.Mkdir(folder.Spool(), 0o700), state.SyncFolder(string(folder)))
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	s.sandbox, s.home = harness.NewSandbox(config.Sandbox, config.Programs), &single{store: s}
	return s, nil
}

// readHeads reads every log's head, to rebuild the catalogue.
func (s *Store) readHeads(yield func(state.Summary, bool) bool) {
	ids, err := s.folder.LogIDs()
	if err != nil {
		s.config.Logger.Error("cannot list the conversations", "error", err)
	}
	for _, id := range ids {
		file, err := logfile.Open(s.folder.Log(id), logfile.Options{})
		if err != nil {
			s.config.Logger.Error("leaving a conversation out of the catalogue", "conversation", id, "error", err)
			continue
		}
		head := file.Head()
		_ = file.Close()                     // nothing was written
		metered, _ := s.db.Ledger.Cursor(id) // if that fails, start-up looks at it
		if !yield(head.Summary(id), head.Active() || metered < head.Metered) {
			return
		}
	}
}

// Resume takes up the runs and purges that the last process left unfinished, the oldest first.
// In a cluster it goes on taking up jobs, and the work of nodes that are gone.
func (s *Store) Resume() {
	s.confirmOlderResolutions()
	s.home.resume()
	s.indexing.workers.Go(s.resumeLibraries)
}

// Drain lets the model calls that are under way, and the tool calls that cannot be repeated, finish, and begins no others.
// It returns once they have, or ctx ends. Commands are still stored. Only Close should follow.
func (s *Store) Drain(ctx context.Context) {
	s.queue.pause()
	s.draining.Store(true)
	var all sync.WaitGroup
	for _, l := range s.lives() {
		l.mu.Lock()
		if runner := l.runner; runner != nil {
			all.Go(func() { runner.Drain(ctx) })
		}
		l.mu.Unlock()
	}
	all.Wait()
}

// Close halts all runs, which the next Resume takes up again, and ends all subscriptions.
func (s *Store) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.queue.pause()
	s.indexing.halt()
	err := s.home.close(s.shutAll)
	s.indexing.workers.Wait()
	s.sandbox.Close()
	return errors.Join(err, s.messages.Close(), s.db.Close())
}

// shutAll leaves the libraries for last: a run would record their absence as a failure, or as a quotation that is not there.
func (s *Store) shutAll() (err error) {
	for _, l := range s.lives() {
		if !isLibrary(l.id) {
			err = errors.Join(err, l.shut(errClosed))
		}
	}
	s.mu.Lock()
	s.halted = true
	s.mu.Unlock()
	for _, l := range s.lives() {
		err = errors.Join(err, l.shut(errClosed))
	}
	return err
}
