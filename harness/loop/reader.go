package loop

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// reader extracts a conversation's documents, once for each content, in the background. It belongs to no run.
type reader struct {
	runner *Runner
	ctx    context.Context
	cancel context.CancelFunc
	// turn is held by the one extraction that nobody is waiting for.
	turn     chan struct{}
	amending sync.Mutex

	mu   sync.Mutex // it may be taken with the runner's mu held, never the other way round
	jobs map[jobKey]*job
	// folders are those given to archives, by their paths and hashes, so that two which unpack at once do not share one.
	folders map[string]string
}

// jobKey has a path only for an upload that needs a reading of its own while the same content is being read.
type jobKey struct{ hash, encoding, path string }

type job struct {
	path    string
	hash    string
	cancel  context.CancelFunc
	unpacks bool
	hurry   func() // lets it skip the queue
	done    chan struct{}
	reading *event.FileRead
	err     error
}

func newReader(r *Runner) *reader {
	ctx, cancel := context.WithCancel(context.Background())
	return &reader{runner: r, ctx: ctx, cancel: cancel, turn: make(chan struct{}, 1), jobs: map[jobKey]*job{}, folders: map[string]string{}}
}

// isDocument leaves out the HTML that the agent delivers, which it reads in order to edit it.
func isDocument(file event.File) bool {
	return document.Handles(file) && (file.Binary || !strings.HasPrefix(file.Path, "/outputs/"))
}

func (d *reader) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.cancel()
}

func (d *reader) busy() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.jobs) > 0
}

func (d *reader) noticeAll() error {
	files, err := d.runner.Files.List("/")
	for _, file := range files {
		if !strings.HasPrefix(file.Path, "/outputs/") {
			d.notice(file)
		}
	}
	return err
}

// notice starts reading a file if it is a document that has no reading.
func (d *reader) notice(file event.File) { d.start(file, false, anyReading) }

func anyReading(*event.FileRead) bool { return true }

// noticeRename gives another try, since a new extension may make a file readable. It never unpacks a second time.
func (d *reader) noticeRename(file event.File) {
	d.start(file, false, func(reading *event.FileRead) bool { return reading.Error == "" })
}

// noticeUpload gives another try too, since a limit may have been raised. An archive is unpacked beside each file that
// has it as its content, and again if its folder has gone. unchanged says that the file had this content already.
func (d *reader) noticeUpload(file event.File, unchanged bool) {
	d.start(file, !unchanged, func(reading *event.FileRead) bool {
		if reading.Folder == "" {
			return reading.Error == ""
		}
		members, _ := d.runner.Files.List(reading.Folder)
		return len(members) > 0 && (unchanged || reading.Path == file.Path)
	})
}

func (d *reader) start(file event.File, own bool, suits func(*event.FileRead) bool) {
	if isDocument(file) {
		_, _, _ = d.request(file, own, suits) // a tool that needs the text meets the error again
	}
}

// request returns the stored reading if that will do, and otherwise the job that is making one.
// With own, a job for the same content at another path will not do.
func (d *reader) request(file event.File, own bool, suits func(*event.FileRead) bool) (*event.FileRead, *job, error) {
	if file.Binary {
		file.Encoding = "" // it means nothing to a binary format
	}
	key := jobKey{hash: file.Hash, encoding: file.Encoding}
	d.mu.Lock()
	defer d.mu.Unlock()
	if j := d.jobs[key]; own && j != nil && j.path != file.Path {
		key.path = file.Path
	}
	if j := d.jobs[key]; j != nil || d.ctx.Err() != nil {
		return nil, j, d.ctx.Err()
	}
	if reading, err := d.runner.Files.Reading(file.Hash); err != nil || reading != nil && reading.Encoding == file.Encoding && suits(reading) {
		return reading, nil, err
	}
	hurried := make(chan struct{})
	ctx, cancel := context.WithCancel(d.ctx)
	j := &job{
		path: file.Path, hash: file.Hash, cancel: cancel, unpacks: unpacks(file),
		hurry: sync.OnceFunc(func() { close(hurried) }), done: make(chan struct{}),
	}
	d.jobs[key] = j
	d.runner.workers.Go(func() {
		defer cancel()
		select {
		case d.turn <- struct{}{}:
			defer func() { <-d.turn }()
		case <-hurried:
		case <-ctx.Done():
		}
		j.err = recovering(func() (err error) {
			j.reading, err = d.extract(ctx, file)
			return err
		})
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.jobs, key)
		close(j.done)
	})
	return nil, j, nil
}

func (j *job) wait(ctx context.Context) error {
	j.hurry()
	select {
	case <-j.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitUnpacking waits for the archives that are being unpacked, so that no tool sees a workspace without their files.
func (d *reader) awaitUnpacking(ctx context.Context) error {
	for {
		pending := d.find(func(j *job) bool { return j.unpacks }) // an archive may hold another
		if pending == nil {
			return nil
		}
		if err := pending.wait(ctx); err != nil {
			return err
		}
	}
}

func (d *reader) find(match func(*job) bool) *job {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, j := range d.jobs {
		if match(j) {
			return j
		}
	}
	return nil
}

// abort ends the readings of a file that is being purged, so that none stores its text afterwards.
func (d *reader) abort(path string) {
	d.abortAll(func(j *job) bool { return j.path == path })
}

func (d *reader) abortAll(match func(*job) bool) {
	for j := d.find(match); j != nil; j = d.find(match) {
		j.cancel()
		<-j.done
	}
}

func (d *reader) text(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
	if !isDocument(file) {
		return file, nil, nil
	}
	reading, j, err := d.request(file, false, anyReading)
	if j != nil {
		if err = j.wait(ctx); err == nil {
			if reading, err = j.reading, j.err; errors.Is(err, context.Canceled) {
				err = fault.New(fault.Unavailable, "The reading of %s was stopped; it may have been purged.", file.Path)
			}
		}
	}
	switch {
	case err != nil:
		return file, nil, err
	case reading.Error != "":
		return file, nil, fault.New(fault.Invalid, "%s", reading.Of(file.Path).Error)
	}
	return event.File{Path: file.Path, Size: reading.Size, Hash: reading.Text, Kind: "text/markdown"}, reading, nil
}

// Text implements tool.Host.
func (p *passage) Text(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
	return p.thread.runner.reader.text(ctx, file)
}

// Amend implements tool.Host.
func (p *passage) Amend(ctx context.Context, file event.File, change func(event.File, event.FileRead) (*event.FileRead, error)) error {
	d := p.thread.runner.reader
	d.amending.Lock()
	defer d.amending.Unlock()
	content, reading, err := d.text(ctx, file)
	if err == nil {
		reading, err = change(content, *reading)
	}
	if err != nil || reading == nil {
		return err
	}
	reading.Path, reading.Call = file.Path, p.call.ID
	return p.thread.record(ctx, reading)
}
