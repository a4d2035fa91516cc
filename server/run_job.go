package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/natefinch/atomic"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/session"
)

// The exit statuses, beside 0 for a completed job and 2 for wrong usage.
const (
	exitFailed    = 1
	exitWaiting   = 3
	exitCancelled = 4
)

// remoteJob is a job at a server, which the command "run" follows.
type remoteJob struct {
	config.JobRequest
	server client
}

// run prints the job's output on standard output and all else on standard error, and returns the exit status.
// If ctx ends, it cancels the job.
func (r remoteJob) run(ctx context.Context) (int, error) {
	job, err := r.start(ctx)
	if err != nil {
		return exitFailed, err
	}
	id := job.ID
	fmt.Fprintln(os.Stderr, "job", id)
	job, err = r.follow(ctx, id)
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
		if err = r.cancel(id); err == nil {
			err = r.server.get(ctx, "/jobs/"+id, &job)
		}
	}
	if err != nil {
		return exitFailed, err
	} else if job.Status == "suspended" {
		return exitWaiting, errors.New("the job waits for a person; answer in the inbox, or use --wait")
	}
	if job.Status == event.Completed {
		_, err = fmt.Fprintln(os.Stdout, text.IndentedJSON(job.Output))
	}
	err = errors.Join(err, r.save(ctx, job))
	tokens := job.Usage.InputTokens + job.Usage.OutputTokens
	fmt.Fprintf(os.Stderr, "%s: %d model calls, %d tokens, %g units\n", job.Status, job.Usage.ModelCalls, tokens, job.Usage.Units)
	if job.Warned != "" {
		fmt.Fprintf(os.Stderr, "it was told to wrap up near its limit on %s, so its work may be unfinished\n", job.Warned)
	}
	for _, c := range job.Unverified {
		fmt.Fprintf(os.Stderr, "not verified, in %s: %.200q from %s. %s\n",
			oneLine(c.In, 200), c.Quote, oneLine(c.Path, 200), oneLine(c.Problem, 300))
	}
	switch {
	case job.Status == event.Cancelled:
		return exitCancelled, err
	case job.Status == event.Failed:
		return exitFailed, errors.Join(errors.New(oneLine(job.Error, 1000)), err)
	case err != nil:
		return exitFailed, err
	}
	return 0, nil
}

func (r remoteJob) start(ctx context.Context) (job session.JobSummary, err error) {
	content, sink := io.Pipe()
	defer content.Close()
	form := multipart.NewWriter(sink)
	go func() { sink.CloseWithError(r.write(form)) }()
	body, err := r.server.call(ctx, http.MethodPost, "/jobs", form.FormDataContentType(), content)
	if err != nil {
		return job, err
	}
	defer body.Close()
	return job, json.NewDecoder(body).Decode(&job)
}

func (r remoteJob) write(form *multipart.Writer) error {
	err := errors.Join(form.WriteField("agent", r.Agent), form.WriteField("draft", fmt.Sprint(r.Draft)),
		form.WriteField("idempotency_key", r.Key))
	for _, input := range r.Input {
		name, value, _ := strings.Cut(input, "=")
		err = errors.Join(err, form.WriteField("input."+name, value))
	}
	for _, file := range r.File {
		if name, path, _ := strings.Cut(file, "="); err == nil {
			err = addFilePart(form, name, path)
		}
	}
	if err != nil {
		return err // without its last boundary, the form starts nothing
	}
	return form.Close()
}

func addFilePart(form *multipart.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	part, err := form.CreateFormFile("input."+name, filepath.Base(path))
	if err == nil {
		_, err = io.Copy(part, file)
	}
	return err
}

// follow reads the job before its events, so that all that led to its end has been shown.
func (r remoteJob) follow(ctx context.Context, id string) (session.JobSummary, error) {
	for after := uint64(0); ; {
		var job session.JobSummary
		if err := r.server.get(ctx, "/jobs/"+id, &job); err != nil {
			return job, err
		}
		for more := true; more; {
			var page struct{ Events []json.RawMessage }
			if err := r.server.get(ctx, fmt.Sprintf("/conversations/%s/events?after=%d", id, after), &page); err != nil {
				return job, err
			}
			for _, raw := range page.Events {
				showProgress(raw)
			}
			after, more = after+uint64(len(page.Events)), len(page.Events) > 0
		}
		if job.Status != "running" && (job.Status != "suspended" || !r.Wait) || !pause(ctx) {
			return job, nil
		}
	}
}

func (r remoteJob) cancel(id string) error {
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Second)
	defer stop()
	command := fmt.Sprintf(`{"type": "cancel", "id": "interrupt-%d"}`, time.Now().UnixNano())
	body, err := r.server.call(ctx, http.MethodPost, "/conversations/"+id+"/commands", "application/json", strings.NewReader(command))
	if err != nil {
		return fmt.Errorf("the job could not be cancelled: %w", err)
	}
	return body.Close()
}

// save writes /outputs/a as DIR/a, and a file from elsewhere in the workspace under DIR/workspace.
func (r remoteJob) save(ctx context.Context, job session.JobSummary) (err error) {
	for _, attachment := range job.Attachments {
		if attachment.Role != "output" {
			continue
		}
		name, delivered := strings.CutPrefix(attachment.Path, "/outputs/")
		if !delivered {
			name = "workspace" + attachment.Path
		}
		local, failure := filepath.Localize(name)
		if failure == nil {
			local = filepath.Join(cmp.Or(r.Out, "job-"+job.ID), local)
			failure = r.saveFile(ctx, "/conversations/"+job.ID+"/files"+(&url.URL{Path: attachment.Path}).EscapedPath(), local)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot save %q: %w", attachment.Path, failure))
		} else {
			fmt.Fprintln(os.Stderr, "saved", oneLine(local, 1000))
		}
	}
	return err
}

func (r remoteJob) saveFile(ctx context.Context, path, local string) error {
	body, err := r.server.call(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := os.MkdirAll(filepath.Dir(local), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(local, body)
}

// showProgress prints a line for an event that tells of progress. One that only a newer server knows is passed over.
func showProgress(raw json.RawMessage) {
	var e event.Event
	if e.UnmarshalJSON(raw) != nil {
		return
	}
	words := progressWords(e.Data)
	if words != "" && e.Thread != event.Main {
		words = "[" + e.Thread + "] " + words
	}
	if words != "" {
		fmt.Fprintln(os.Stderr, " ", oneLine(words, 160))
	}
}

func progressWords(data event.Data) string {
	switch data := data.(type) {
	case *event.RunQueued:
		return "waiting for a turn"
	case *event.ToolStarted:
		if data.Parent == "" {
			return data.Name + " " + string(data.Arguments)
		}
	case *event.ToolFinished:
		if data.Parent == "" && data.Error != "" {
			return data.Name + " failed: " + data.Error
		}
	case *event.SubagentFinished:
		return data.Status
	case *event.ReplyRejected:
		return "sent back: " + data.Reason
	case *event.BudgetWarned:
		return "near its limit: " + data.Left + " are left"
	case *event.MemoryRecalled:
		return fmt.Sprintf("examples from the memory space %s: %d", data.Space, len(data.Examples))
	case *event.InputRequested:
		return data.Kind + ": " + data.Question
	case *event.InputAnswered:
		if data.Reused {
			return "answered from memory"
		}
		return "answered: " + data.Decision
	}
	return ""
}

// oneLine keeps a model's text from being taken for a terminal's commands.
func oneLine(text string, length int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(line) > length {
		return string(line[:length]) + "…"
	}
	return string(line)
}
