package document

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

// ReaderConfig is what a Reader needs.
type ReaderConfig struct {
	Files       workspace.Workspace
	Children    *child.Pool
	MaxUnpacked int64 // bytes of one document
	Programs    Programs
	// Commit stores a reading and the files that were in its document, all or none, so that Files has them when it returns.
	// It stores nothing if ctx has ended by the time that it is its turn to write.
	Commit func(ctx context.Context, data ...event.Data) error
	// Progress, which may be nil, is told how far the reading of a path has come. No words mean that it ended with nothing stored.
	Progress func(path, words string)
}

// Reader extracts a workspace's documents, once for each content, in the background. It is safe for concurrent use.
//
// It calls Commit and Progress on goroutines of its own, with none of its locks held. Busy, Stop, Cancel and the Notice methods
// never wait for those, so they may be called under a lock that Commit or Progress takes. The other methods do wait.
type Reader struct {
	ReaderConfig
	workers sync.WaitGroup
	ctx     context.Context
	cancel  context.CancelFunc
	// turn is held by the one extraction that nobody is waiting for.
	turn     chan struct{}
	amending sync.Mutex

	mu    sync.Mutex
	tasks map[taskKey]*task
	// folders are those given to archives, by their paths and hashes, so that two which unpack at once do not share one.
	folders map[string]string
}

// taskKey has a path only for an upload that may need a reading of its own while the same content is being read.
type taskKey struct{ hash, encoding, path string }

// task is a reading that is queued or under way.
type task struct {
	path    string
	hash    string
	cancel  context.CancelFunc
	unpacks func() bool // may search the file, so it is not called under a lock
	hurry   func()      // lets it skip the queue
	done    chan struct{}
	reading *event.FileRead
	err     error
}

// NewReader returns a Reader that is idle until it is told of a file. End it with Stop and Wait.
func NewReader(config ReaderConfig) *Reader {
	ctx, cancel := context.WithCancel(context.Background())
	return &Reader{
		ReaderConfig: config, ctx: ctx, cancel: cancel,
		turn: make(chan struct{}, 1), tasks: map[taskKey]*task{}, folders: map[string]string{},
	}
}

// IsDocument reports whether a file reads as a text that is extracted from it.
// It leaves out the HTML that the agent delivers, which it reads in order to edit it.
func IsDocument(file event.File) bool {
	return Handles(file) && (file.Binary || !strings.HasPrefix(file.Path, "/outputs/"))
}

// ReadsUnasked reports whether a file is read in the background. What the agent delivers is read when somebody asks.
func ReadsUnasked(file event.File) bool {
	return Handles(file) && !strings.HasPrefix(file.Path, "/outputs/")
}

// Stop cancels all readings, and lets no other begin.
func (r *Reader) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancel()
}

// Wait returns once the readings that Stop has cancelled have ended.
func (r *Reader) Wait() { r.workers.Wait() }

// Busy reports whether a reading is queued or under way.
func (r *Reader) Busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.tasks) > 0
}

// NoticeAll starts the readings that are missing, outdated, or cut off by a restart.
func (r *Reader) NoticeAll() error {
	files, err := r.Files.List("/")
	for _, file := range files {
		if ReadsUnasked(file) {
			r.Notice(file)
		}
	}
	return err
}

// Notice starts reading a file if it is a document that has no reading.
func (r *Reader) Notice(file event.File) { r.start(file, false, anyReading) }

func anyReading(*event.FileRead) bool { return true }

// NoticeRename gives another try, since a new extension may make a file readable. It never unpacks a second time.
func (r *Reader) NoticeRename(file event.File) {
	r.start(file, false, func(reading *event.FileRead) bool { return reading.Error == "" })
}

// NoticeUpload gives another try too, since a limit may have been raised. An archive is unpacked beside each file that
// has it as its content, and again if its folder has gone. unchanged says that the file had this content already.
func (r *Reader) NoticeUpload(file event.File, unchanged bool) {
	r.start(file, !unchanged, func(reading *event.FileRead) bool {
		if reading.Folder == "" {
			return reading.Error == "" && !hasFailedPages(reading)
		}
		members, _ := r.Files.List(reading.Folder)
		return len(members) > 0 && (unchanged || reading.Path == file.Path)
	})
}

func (r *Reader) start(file event.File, own bool, suits func(*event.FileRead) bool) {
	if IsDocument(file) {
		_, _, _ = r.request(file, own, suits) // a tool that needs the text meets the error again
	}
}

// request returns the stored reading if that will do, and otherwise the task that is making one.
// With own, a task for the same content at another path is not enough: its reading has to suit, as a stored one has to.
func (r *Reader) request(file event.File, own bool, suits func(*event.FileRead) bool) (*event.FileRead, *task, error) {
	if file.Binary {
		file.Encoding = "" // it means nothing to a binary format
	}
	key := taskKey{hash: file.Hash, encoding: file.Encoding}
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := r.tasks[key]
	if own && earlier != nil && earlier.path != file.Path {
		key.path = file.Path
	}
	if t := r.tasks[key]; t != nil || r.ctx.Err() != nil {
		return nil, t, r.ctx.Err()
	}
	stored, err := r.stored(file)
	if err != nil || r.isFinal(stored) && suits(stored) {
		return stored, nil, err
	}
	unpacked := stored != nil && stored.Folder != "" && suits(stored)
	ctx, cancel := context.WithCancel(r.ctx)
	queued, hurry := context.WithCancel(ctx)
	adds := sync.OnceValue(func() bool { return !unpacked && (unpacks(file) || r.hasAttachments(file)) })
	t := &task{path: file.Path, hash: file.Hash, cancel: cancel, unpacks: adds, hurry: hurry, done: make(chan struct{})}
	r.tasks[key] = t
	r.workers.Go(func() {
		defer cancel()
		if earlier != nil {
			select {
			case <-earlier.done:
			case <-queued.Done():
				_ = earlier.wait(ctx) // if ctx has ended, work says so
			}
		}
		select {
		case r.turn <- struct{}{}:
			defer func() { <-r.turn }()
		case <-queued.Done():
		}
		t.err = fault.Recover(func() (err error) {
			t.reading, err = r.work(ctx, file, suits)
			return err
		})
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.tasks, key)
		close(t.done)
	})
	return nil, t, nil
}

func (t *task) wait(ctx context.Context) error {
	t.hurry()
	select {
	case <-t.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// AwaitUnpacking waits for the archives that are being unpacked, so that no tool sees a workspace without their files.
func (r *Reader) AwaitUnpacking(ctx context.Context) error {
	for { // an archive may hold another
		r.mu.Lock()
		tasks := slices.Collect(maps.Values(r.tasks))
		r.mu.Unlock()
		at := slices.IndexFunc(tasks, func(t *task) bool { return t.unpacks() })
		if at < 0 {
			return nil
		}
		if err := tasks[at].wait(ctx); err != nil {
			return err
		}
	}
}

func (r *Reader) find(match func(*task) bool) *task {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tasks {
		if match(t) {
			return t
		}
	}
	return nil
}

// Cancel is Abort for a caller that holds the lock which Commit takes, and so cannot wait.
func (r *Reader) Cancel(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tasks {
		if t.path == path {
			t.cancel()
		}
	}
}

// Abort ends the readings of a file that is being purged, so that none stores its text afterwards.
func (r *Reader) Abort(path string) {
	r.abortAll(func(t *task) bool { return t.path == path })
}

// AbortVersions is Abort for some versions of files, each under the path that it had.
func (r *Reader) AbortVersions(versions map[event.Source]bool) {
	r.abortAll(func(t *task) bool { return versions[event.Source{Path: t.path, Hash: t.hash}] })
}

func (r *Reader) abortAll(match func(*task) bool) {
	for t := r.find(match); t != nil; t = r.find(match) {
		t.cancel()
		<-t.done
	}
}

// Read returns a document's reading, and has it made first if there is none. If ctx ends, the reading goes on.
func (r *Reader) Read(ctx context.Context, file event.File) (*event.FileRead, error) {
	reading, t, err := r.request(file, false, anyReading)
	if t == nil {
		return reading, err
	}
	if err := t.wait(ctx); err != nil {
		return nil, err
	}
	return t.reading, t.err
}

// Text returns a document's text as a file, with its reading. Any other file is its own text, and has no reading.
func (r *Reader) Text(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
	return TextOf(ctx, file, r.Read)
}

// TextOf is Text for a document that read gives the reading of.
func TextOf(ctx context.Context, file event.File, read func(context.Context, event.File) (*event.FileRead, error),
) (event.File, *event.FileRead, error) {
	if !IsDocument(file) {
		return file, nil, nil
	}
	reading, err := read(ctx, file)
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
		return file, nil, fault.New(fault.Unavailable, "The reading of %s was stopped; it may have been purged.", file.Path)
	case err != nil:
		return file, nil, err
	case reading.Error != "":
		return file, nil, fault.New(fault.Invalid, "%s", reading.Of(file.Path).Error)
	}
	return event.File{Path: file.Path, Size: reading.Size, Hash: reading.Text, Kind: "text/markdown"}, reading, nil
}

// Amend hands a document's text and reading to amend, which may commit a better one. Amendments take turns, so that none is lost.
func (r *Reader) Amend(ctx context.Context, file event.File, amend func(text event.File, reading event.FileRead) error) error {
	r.amending.Lock()
	defer r.amending.Unlock()
	text, reading, err := r.Text(ctx, file)
	if err != nil {
		return err
	}
	return amend(text, *reading)
}
