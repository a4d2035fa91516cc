package session

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// JobBuilder is a job that is being put together, aside, so that it appears whole or not at all. It must be closed.
// It is not safe for concurrent use.
type JobBuilder struct {
	store           *Store
	id, owner, path string
	file            *logfile.File // nil until it is needed
	files           []event.File
	typed           []string // the names that Set was given
	texts           map[string][]string
}

// PrepareJob begins a job of owner's.
func (s *Store) PrepareJob(owner string) *JobBuilder {
	id := newID()
	return &JobBuilder{store: s, id: id, owner: owner, path: s.folder.Aside(id), texts: map[string][]string{}}
}

func (j *JobBuilder) open() (err error) {
	if j.file == nil {
		if _, err = logfile.Create(j.path); err == nil {
			j.file, err = logfile.Open(j.path, j.store.fileOptions(j.id))
		}
	}
	return err
}

// Close discards a job that was not started.
func (j *JobBuilder) Close() {
	if j.file != nil {
		_ = j.file.Close() // what it would save is about to be removed
	}
	_ = os.Remove(j.path) // it is not there if the job was started
}

// Set gives an input as text, which the agent's schema gives its type. An input that is set again becomes a list.
func (j *JobBuilder) Set(input, text string) {
	j.texts[input], j.typed = append(j.texts[input], text), append(j.typed, input)
}

// AddFile streams a file into /uploads/, and sets an input to its path. The text encoding may be empty.
func (j *JobBuilder) AddFile(input, name string, content io.Reader, encoding string) error {
	if err := j.open(); err != nil {
		return err
	}
	if limit := j.store.config.Limits.Files; len(j.files) >= limit {
		return fault.New(fault.TooLarge, "A workspace may have %d files, and this job has more.", limit)
	}
	file, err := workspace.StageUpload(j.file, "/uploads/"+name, j.store.limitUpload(j.owner, j.file.Head().Bytes, content), encoding)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(j.files, func(other event.File) bool { return other.Path == file.Path }) {
		// Content is staged for a path, so it is read once more for the other one.
		same, err := j.file.Open(file.Hash)
		if err != nil {
			return err
		}
		if file, err = workspace.StageUpload(j.file, fmt.Sprintf("/uploads/%d/%s", len(j.files)+1, name), same, encoding); err != nil {
			return err
		}
	}
	j.files = append(j.files, file)
	j.texts[input] = append(j.texts[input], file.Path)
	return nil
}

const maxKey = 200

// Start checks the job and queues it, durably. With the key of an earlier job that was asked the same, it starts nothing,
// and returns that one as repeated. The key may be empty.
func (j *JobBuilder) Start(start Start, key string) (id string, repeated bool, err error) {
	s := j.store
	if len(key) > maxKey {
		return "", false, fault.New(fault.Invalid, "An idempotency key may have %d bytes.", maxKey)
	}
	job := &event.Job{Key: key}
	if key != "" {
		job.Fingerprint = j.fingerprint(start)
		release, err := s.home.lock(j.owner + "\x00" + state.JobName(key))
		if err != nil {
			return "", false, err
		}
		defer release()
		if id, err := s.earlierJob(j.owner, job); id != "" || err != nil {
			return id, true, err
		}
	}
	if err := s.maySpend(j.owner); err != nil {
		return "", false, err
	}
	if limit := s.config.Limits.QueuedJobs; s.home.waiting() >= limit {
		return "", false, fault.New(fault.Unavailable,
			"The queue has reached its limit of %d jobs. Try again once some have finished.", limit)
	}
	events, err := j.events(start, job)
	if err == nil {
		err = j.publish(events)
	}
	if err != nil {
		return "", false, err
	}
	return j.id, false, nil
}

func (j *JobBuilder) events(start Start, job *event.Job) ([]event.Event, error) {
	s := j.store
	agent, err := s.agentFor(j.owner, loop.AgentRef{Name: start.Agent, Draft: start.Draft})
	if err != nil {
		return nil, err
	}
	definition := agent.Definition
	if definition == nil {
		definition = &spec.Definition{}
	}
	for _, name := range j.typed {
		if err := definition.CheckInputName(name); err != nil {
			return nil, err
		}
	}
	if start.Input, err = definition.FillInput(start.Input, j.texts); err != nil {
		return nil, err
	}
	if limit := s.config.Limits.Message; len(start.Input) > limit {
		return nil, fault.New(fault.TooLarge,
			"The input is over the limit of %s. Send the text as a file instead.", humanize.IBytes(uint64(limit)))
	}
	events, err := s.admit(j.id, j.owner, agent, start, job)
	if err != nil {
		return nil, err
	}
	for _, file := range j.files {
		job.Files = append(job.Files, file.Path)
		events = followedBy(events, &event.FileChanged{File: file})
	}
	if events, err = agent.BeginJob(events); err == nil && s.home.isShared() { // it waits for a node to take it
		last := events[len(events)-1]
		queued := event.Event{Seq: last.Seq + 1, Time: last.Time, Run: last.Run, Thread: event.Main, Data: &event.RunQueued{}}
		events = append(events, queued)
	}
	return events, err
}

func (j *JobBuilder) publish(events []event.Event) error {
	if err := j.open(); err != nil {
		return err
	}
	if err := j.file.Append(0, events...); err != nil {
		return err
	}
	if err := errors.Join(j.file.Abandon(), j.file.Close()); err != nil {
		return err
	}
	return j.store.home.moveIn(j.id, j.file.Head())
}

// fingerprint is the same for the same request, however its JSON is laid out.
func (j *JobBuilder) fingerprint(start Start) string {
	var input any
	decoder := json.NewDecoder(bytes.NewReader(start.Input))
	decoder.UseNumber()
	_ = decoder.Decode(&input) // wrong input is refused later
	files := slices.SortedFunc(slices.Values(j.files), func(a, b event.File) int { return strings.Compare(a.Path, b.Path) })
	var hashes []string
	for _, file := range files {
		hashes = append(hashes, file.Hash)
	}
	raw, _ := json.Marshal([]any{start.Agent, start.Draft, input, j.texts, hashes}) // what was decoded encodes
	return fmt.Sprintf("%x", sha256.Sum256(raw))
}

// earlierJob also takes the job up, in case no Resume has.
func (s *Store) earlierJob(owner string, job *event.Job) (string, error) {
	id, err := s.db.Catalogue.ByName(owner, state.JobName(job.Key))
	if id == "" {
		return "", err
	}
	err = s.with(id, func(l *live, file *logfile.File) error {
		created, err := createdIn(file)
		if err != nil {
			return err
		} else if created.Job.Fingerprint != job.Fingerprint {
			return fault.New(fault.Conflict,
				"This idempotency key has started the job %s, with another agent, input or files. Use a new key for a new job.", id)
		}
		if file.Head().Status == logfile.Running && l.leads.Load() {
			_, err = l.writer()
		}
		return err
	})
	if errors.Is(err, state.ErrNoConversation) {
		return "", nil
	}
	return id, err
}
