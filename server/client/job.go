package client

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

	"github.com/natefinch/atomic"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session"
)

// The exit statuses, beside 0 for a completed job and 2 for wrong usage.
const (
	ExitFailed    = 1
	exitWaiting   = 3
	exitCancelled = 4
)

// JobRequest is what the command line asks for.
type JobRequest struct {
	Agent string   `arg:"" help:"The agent."`
	Input []string `sep:"none" env:"-" placeholder:"NAME=VALUE" help:"An input. Give the flag once for each."`
	File  []string `sep:"none" env:"-" placeholder:"NAME=PATH" help:"An input that is a file."`
	Out   string   `placeholder:"DIR" help:"Where the job's files are saved. By default a new folder, job-ID."`
	Key   string   `env:"-" help:"An idempotency key. With the key of an earlier job, that one is followed."`
	Draft bool     `env:"-" help:"Run the agent's draft."`
	Wait  bool     `help:"Go on waiting while the job waits for a person."`
}

// Check finds what is wrong before anything is started.
func (r JobRequest) Check() error {
	for _, input := range r.Input {
		if name, _, ok := strings.Cut(input, "="); !ok || name == "" {
			return fmt.Errorf("--input %.80q must be NAME=VALUE", input)
		}
	}
	for _, file := range r.File {
		name, path, ok := strings.Cut(file, "=")
		if !ok || name == "" {
			return fmt.Errorf("--file %.80q must be NAME=PATH, where NAME is the agent's input", file)
		}
		if info, err := os.Stat(path); err != nil {
			return fmt.Errorf("--file %s: %w", name, err)
		} else if info.IsDir() {
			return fmt.Errorf("--file %s: %s is a folder; give a ZIP of it, or each file", name, path)
		}
	}
	return nil
}

// Run prints the job's output on out and all else on progress, and returns the exit status. If ctx ends, it cancels the job.
func (r JobRequest) Run(ctx context.Context, server Server, out, progress io.Writer) (int, error) {
	job, err := r.start(ctx, server)
	if err != nil {
		return ExitFailed, err
	}
	id := job.ID
	fmt.Fprintln(progress, "job", id)
	job, err = r.follow(ctx, server, id, progress)
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
		if err = cancel(server, id); err == nil {
			err = server.Get(ctx, "/jobs/"+id, &job)
		}
	}
	if err != nil {
		return ExitFailed, err
	} else if job.Status == "suspended" {
		return exitWaiting, errors.New("the job waits for a person; answer in the inbox, or use --wait")
	}
	if job.Status == event.Completed {
		_, err = fmt.Fprintln(out, text.IndentedJSON(job.Output))
	}
	err = errors.Join(err, r.save(ctx, server, job, progress))
	fmt.Fprintf(progress, "%s: %d model calls, %d tokens, %g units\n", job.Status, job.Usage.ModelCalls, job.Usage.InputTokens+job.Usage.OutputTokens, job.Usage.Units)
	if job.Warned != "" {
		fmt.Fprintf(progress, "it was told to wrap up near its limit on %s, so its work may be unfinished\n", job.Warned)
	}
	for _, c := range job.Unverified {
		fmt.Fprintf(progress, "not verified, in %s: %.200q from %s. %s\n", oneLine(c.In, 200), c.Quote, oneLine(c.Path, 200), oneLine(c.Problem, 300))
	}
	switch {
	case job.Status == event.Cancelled:
		return exitCancelled, err
	case job.Status == event.Failed:
		return ExitFailed, errors.Join(errors.New(oneLine(job.Error, 1000)), err)
	case err != nil:
		return ExitFailed, err
	}
	return 0, nil
}

func (r JobRequest) start(ctx context.Context, server Server) (job session.JobSummary, err error) {
	content, sink := io.Pipe()
	defer content.Close()
	form := multipart.NewWriter(sink)
	go func() { sink.CloseWithError(r.write(form)) }()
	body, err := server.Call(ctx, http.MethodPost, "/jobs", form.FormDataContentType(), content)
	if err != nil {
		return job, err
	}
	defer body.Close()
	return job, json.NewDecoder(body).Decode(&job)
}

func (r JobRequest) write(form *multipart.Writer) error {
	err := errors.Join(form.WriteField("agent", r.Agent), form.WriteField("draft", fmt.Sprint(r.Draft)), form.WriteField("idempotency_key", r.Key))
	for _, input := range r.Input {
		name, value, _ := strings.Cut(input, "=")
		err = errors.Join(err, form.WriteField("input."+name, value))
	}
	for _, file := range r.File {
		if name, path, _ := strings.Cut(file, "="); err == nil {
			err = writeFile(form, name, path)
		}
	}
	if err != nil {
		return err // without its last boundary, the form starts nothing
	}
	return form.Close()
}

func writeFile(form *multipart.Writer, name, path string) error {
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
func (r JobRequest) follow(ctx context.Context, server Server, id string, progress io.Writer) (session.JobSummary, error) {
	for after := uint64(0); ; {
		var job session.JobSummary
		if err := server.Get(ctx, "/jobs/"+id, &job); err != nil {
			return job, err
		}
		for more := true; more; {
			var page struct{ Events []json.RawMessage }
			if err := server.Get(ctx, fmt.Sprintf("/conversations/%s/events?after=%d", id, after), &page); err != nil {
				return job, err
			}
			for _, raw := range page.Events {
				show(progress, raw)
			}
			after, more = after+uint64(len(page.Events)), len(page.Events) > 0
		}
		if job.Status != "running" && (job.Status != "suspended" || !r.Wait) || !Pause(ctx) {
			return job, nil
		}
	}
}

func cancel(server Server, id string) error {
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Second)
	defer stop()
	command := fmt.Sprintf(`{"type": "cancel", "id": "interrupt-%d"}`, time.Now().UnixNano())
	body, err := server.Call(ctx, http.MethodPost, "/conversations/"+id+"/commands", "application/json", strings.NewReader(command))
	if err != nil {
		return fmt.Errorf("the job could not be cancelled: %w", err)
	}
	return body.Close()
}

// save writes /outputs/a as DIR/a, and a file from elsewhere in the workspace under DIR/workspace.
func (r JobRequest) save(ctx context.Context, server Server, job session.JobSummary, progress io.Writer) (err error) {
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
			failure = download(ctx, server, "/conversations/"+job.ID+"/files"+(&url.URL{Path: attachment.Path}).EscapedPath(), local)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot save %q: %w", attachment.Path, failure))
		} else {
			fmt.Fprintln(progress, "saved", oneLine(local, 1000))
		}
	}
	return err
}

func download(ctx context.Context, server Server, path, local string) error {
	body, err := server.Call(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := os.MkdirAll(filepath.Dir(local), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(local, body)
}
