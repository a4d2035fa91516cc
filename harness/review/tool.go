package review

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Folder is where reviews read as tables.
const Folder = "/reviews/"

// NewTool makes the tool review. Its workers get the tools that read, and for a long document also the one that searches.
func NewTool(search *tool.Tool, reading ...*tool.Tool) *tool.Tool {
	return tool.New(tool.Spec[Request]{
		Name: tool.ReviewName,
		Description: "Ask the same questions of many documents: a worker reads each, every answer's quotation is checked, " +
			"and people check and export the table on the page. An entry of documents is a path or glob (a row for each file), " +
			"or a list of paths that make one row. A worker sees only its documents and the questions, so put units and criteria there. " +
			"A value needs a quotation, so silence is not_found and no option. " +
			"Call it again with the name to add or reword columns, add documents or redo what is open. /reviews/NAME reads as a table.",
		Repeatable: true,
		ByPeople:   true,
		Helpers:    []*tool.Tool{newRowTool(search, reading)},
		Touches:    func(Request) tool.Access { return tool.Writes("/") }, // so that no row is asked by two calls of one reply
		Run:        run,
	})
}

func load(ctx context.Context, env *tool.Env) (*Set, error) {
	return Load(func(each func(event.Event)) error { return env.Host.Replay(ctx, each) })
}

// Current returns a review's whole table, for a tool.
func Current(ctx context.Context, env *tool.Env, name string) (*Table, error) {
	set, err := load(ctx, env)
	if err != nil {
		return nil, err
	}
	r, err := set.Find(name)
	if err != nil {
		return nil, err
	}
	return r.Table(env.Files, 0, math.MaxInt)
}

func run(ctx context.Context, env *tool.Env, asked Request) (tool.Result, error) {
	paths, err := targets(env.Files, asked.SaveAs)
	if err != nil {
		return tool.Result{}, err
	}
	name, open, notes, err := prepare(ctx, env, asked)
	if err != nil {
		return tool.Result{}, err
	}
	if stopped := work(ctx, env, open); stopped != "" {
		notes = append(notes, stoppedEarly+stopped)
	}
	table, err := Current(ctx, env, name)
	if err != nil {
		return tool.Result{}, err
	}
	value := summary{Name: name, Path: Folder + name, Rows: len(table.Rows), Tally: table.Tally()}
	result := tool.Result{Text: table.describe(), Value: value, Notes: append(text.Within(notes, 600), table.problems(env)...)}
	err = table.save(ctx, env, paths, &result)
	return result, err
}

const stoppedEarly = "It stopped early, and the same call goes on from here. "

// WhyStopped finds in the tool's result why it has left rows out. It is empty if it has not.
func WhyStopped(result string) string {
	_, reason, _ := strings.Cut(result, stoppedEarly)
	reason, _, _ = strings.Cut(reason, "\n")
	return strings.TrimSuffix(reason, "]")
}

// summary is what code gets.
type summary struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Rows int    `json:"rows"`
	Tally
}

// prepare records what the request changes, and returns the rows that are open then.
func prepare(ctx context.Context, env *tool.Env, asked Request) (name string, open []Work, notes []string, err error) {
	set, err := load(ctx, env)
	if err != nil {
		return "", nil, nil, err
	}
	table, defined, notes, err := set.After(env.Files, asked)
	if err == nil && defined != nil {
		err = env.Host.Record(ctx, defined)
	}
	if err != nil {
		return "", nil, nil, err
	}
	return table.Name, table.Open(), notes, nil
}

// After changes the Set as a request asks, and returns that review's table and the event for it, which may be nil.
func (s *Set) After(files workspace.Workspace, asked Request) (*Table, *event.ReviewDefined, []string, error) {
	defined, notes, err := s.Define(files, asked)
	if err != nil {
		return nil, nil, nil, err
	}
	if defined != nil {
		s.Apply(event.Event{Data: defined})
	}
	table, err := s.named(norm.NFC.String(asked.Name)).Table(files, 0, math.MaxInt)
	return table, defined, notes, err
}

// Work is the open cells of a row.
type Work struct {
	Review  string         `json:"review"`
	Paths   []string       `json:"paths"`
	Columns []event.Column `json:"columns"`
}

// Open lists what the tool would work on. A row that lacks a file waits for that, or for its own removal.
func (t *Table) Open() (open []Work) {
	for _, row := range t.Rows {
		w := Work{Review: t.Name, Paths: row.Paths}
		for _, column := range t.Columns {
			if row.Cells[column.Name].IsOpen() {
				w.Columns = append(w.Columns, column)
			}
		}
		if len(w.Columns) > 0 && len(row.Missing) == 0 {
			open = append(open, w)
		}
	}
	return open
}

// giveUpAfter is how many rows in a row may fail whole, as in an outage, before the rest are left pending.
const giveUpAfter = 10

// work has the rows worked, each under its first path, so that after a kill it finds those again which had begun.
// It says why, if it has left some out.
func work(ctx context.Context, env *tool.Env, open []Work) (stopped string) {
	var mu sync.Mutex
	var workers sync.WaitGroup
	failures := 0
	next := func() (w Work, found bool) {
		mu.Lock()
		defer mu.Unlock()
		if found = len(open) > 0 && stopped == "" && ctx.Err() == nil; found {
			w, open = open[0], open[1:]
		}
		return w, found
	}
	for range min(env.Subagents, len(open)) {
		workers.Go(func() {
			for w, found := next(); found; w, found = next() {
				outcome, err := env.Host.Call(ctx, w.Paths[0], tool.ReviewRowName, w)
				mu.Lock()
				failures++
				switch {
				case err == nil && outcome == rowDone:
					failures = 0
				case err != nil && failures >= giveUpAfter || env.Host.Spent() != nil:
					stopped = fmt.Sprint(cmp.Or(env.Host.Spent(), err))
				case failures >= giveUpAfter && len(open) > 0:
					stopped = fmt.Sprintf("%d rows in a row have failed.", failures)
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return stopped
}

func (t *Table) describe() string {
	var out strings.Builder
	fmt.Fprintf(&out, "The review %s has %d rows. It is on the user's page, and %s%s reads as a table.", t.Name, len(t.Rows), Folder, t.Name)
	fmt.Fprintf(&out, " Its sheet %q has each cell's reason, and its quotation, which you can cite.", EvidenceSheet)
	for _, column := range t.Columns {
		tally := t.Tally(column.Name)
		var counts []string
		for _, state := range States {
			if n := tally.States[state]; n > 0 {
				counts = append(counts, fmt.Sprint(n, " ", state))
			}
		}
		if tally.Doubtful > 0 {
			counts = append(counts, fmt.Sprint(tally.Doubtful, " of these doubtful (not plain from the quotation)"))
		}
		if checked := tally.Settled + tally.Flagged; checked > 0 {
			counts = append(counts, fmt.Sprint(checked, " checked by a person"))
		}
		fmt.Fprintf(&out, "\n- %s: %s", column.Name, strings.Join(counts, ", "))
	}
	return out.String()
}

// problems gives the first reason of each kind. Its files count as read, so that a purge finds it.
func (t *Table) problems(env *tool.Env) (notes []string) {
	told := map[string]bool{}
	for _, row := range t.Rows {
		if len(row.Missing) > 0 && !told["missing"] {
			told["missing"] = true
			notes = append(notes, "A row is not worked while a file of it is gone, as "+row.Missing[0]+" is. remove takes a row's first path.")
		}
		for _, column := range t.Columns {
			if c := row.Cells[column.Name]; (c.State == Failed || c.State == Unread) && !told[c.State] {
				told[c.State] = true
				for _, file := range c.Files {
					env.Read(file.File)
				}
				notes = append(notes, fmt.Sprintf("The first %s cell is of %s. %s", c.State, row.Paths[0], text.Head(c.Reason, 300)))
			}
		}
	}
	return notes
}
