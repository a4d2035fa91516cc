package purge

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

var (
	// writers put what the model wrote into a file.
	writers = []string{"write_file", "edit_file"}
	// blind tools may be given a file's path, and never look into it. Any other tool is taken to.
	blind = []string{"ls", "glob", "write_file", "delete_file", "write_todos", "ask_user", "task", "eval"}
)

// call is a tool call that has not finished.
type call struct {
	name     string
	fromCode bool
	caller   *call    // the tool that made it, if one did
	nested   []uint64 // the events of the calls that it has made
	paths    []string // every string of its arguments, as a folded path
	spilled  []*workspace.FileHistory

	named    bool // its arguments name one of the files
	searched bool // they name a folder with one of them, which the tool reads through
	fed      bool // its arguments come from code, or a tool, that has read one
}

func (t *Trace) started(e event.Event, data *event.ToolStarted) {
	c := &call{name: data.Name, paths: pathsIn(data)}
	if parent := t.calls[data.Parent]; parent != nil && parent.name == tool.ReviewName && data.Name == tool.ReviewRowName {
		c.paths = nil // it shows nothing of its files, and one row has nothing of another's
	} else if parent != nil && parent.name == "eval" {
		c.fromCode, c.fed = true, t.thread(e.Thread).code
	} else if parent != nil {
		c.caller, c.fed = parent, parent.named || parent.searched || parent.fed
		c.noteNested(e)
	}
	if c.fed {
		t.blanks = append(t.blanks, e.Seq)
	}
	for _, path := range t.paths {
		c.meet(path)
	}
	for _, path := range slices.Concat(t.foreign, t.reviews) {
		c.meet(path)
	}
	t.blankIf(t.thread(e.Thread).works, e)
	t.calls[data.Call] = c
}

// noteNested keeps an event of a call for the tools above it, which say only at their end what they have read.
func (c *call) noteNested(e event.Event) {
	for above := c.caller; above != nil; above = above.caller {
		above.nested = append(above.nested, e.Seq)
	}
}

func pathsIn(data *event.ToolStarted) (paths []string) {
	var arguments any
	if slices.Contains(blind, data.Name) || json.Unmarshal(data.Arguments, &arguments) != nil {
		return nil
	}
	if fields, ok := arguments.(map[string]any); ok && data.Name == "grep" {
		folder, _ := fields["path"].(string)
		arguments = folder
	} else if ok && data.Name == "search" && fields["path"] == nil { // an agent's own tool of that name may take any arguments
		fields["path"] = "/"
	}
	eachString(arguments, func(value string, isKey bool) {
		if isKey && !strings.HasPrefix(value, "/") { // the name of an argument
			return
		}
		if path, err := workspace.Clean(value); err == nil {
			paths = append(paths, workspace.Fold(path))
		}
	})
	return paths
}

// eachString visits the strings of a decoded JSON value, with the keys of its objects.
func eachString(value any, visit func(value string, isKey bool)) {
	switch value := value.(type) {
	case string:
		visit(value, false)
	case []any:
		for _, item := range value {
			eachString(item, visit)
		}
	case map[string]any:
		for key, item := range value {
			visit(key, true)
			eachString(item, visit)
		}
	}
}

// meet notes whether the call's arguments reach a file at a folded path.
func (c *call) meet(path string) {
	for _, given := range c.paths {
		within := strings.HasPrefix(path, strings.TrimSuffix(given, "/")+"/")
		c.named = c.named || given == path || within && c.name == "analyze_files"
		c.searched = c.searched || within && (c.name == "grep" || c.name == "search")
	}
}

// shows reports whether a text that the call has given may hold something of the files.
func (t *Trace) shows(c *call, in *thread, text string) bool {
	if c.named || c.fed || c.name == "eval" && in.code {
		return true
	}
	if !c.searched || c.fromCode { // what code was given is not in the log, but a search's hits are all among its sources
		return c.searched && c.name == "grep"
	}
	text = "\n" + workspace.Fold(text)
	hasHit := func(path string) bool {
		return strings.Contains(text, "\n"+path+":") || strings.Contains(text, "["+path+":")
	}
	hasHitIn := func(v workspace.Version) bool { return hasHit(workspace.Fold(v.Path)) }
	for id := range t.doomed {
		if file := t.files.ByID(id); file != nil && slices.ContainsFunc(file.Versions, hasHitIn) {
			return true
		}
	}
	return slices.ContainsFunc(t.foreign, hasHit)
}

func (t *Trace) requested(e event.Event, data *event.InputRequested) {
	c := t.calls[data.Call]
	if c != nil && (c.fed || data.Kind == event.Review && t.shows(c, t.thread(e.Thread), data.Text)) {
		t.blanks = append(t.blanks, e.Seq)
	}
}

// planned blanks a plan that code has written. The event names no call, but comes just before the end of its own.
func (t *Trace) planned(e event.Event) {
	for _, c := range t.calls {
		if c.fed && c.name == "write_todos" {
			t.blanks = append(t.blanks, e.Seq)
		}
	}
}

func (t *Trace) finished(e event.Event, data *event.ToolFinished) {
	c, in := t.calls[data.Call], t.thread(e.Thread)
	if c == nil { // the run ended before it began
		return
	}
	delete(t.calls, data.Call)
	for _, source := range data.Sources {
		c.named = c.named || t.isDoomed(e, source.Path, source.Hash)
	}
	words := data.Output + data.Error
	if !t.shows(c, in, words) {
		c.noteNested(e)
		return
	}
	t.blanks = append(t.blanks, c.nested...)
	switch {
	case c.caller != nil:
		c.caller.named = true
	case c.fromCode:
		in.code = true
	case in.since == 0:
		in.since = in.reply
	}
	t.results[data.Call] = true
	if words != "" && words != event.Blanked {
		t.blanks = append(t.blanks, e.Seq)
	}
	for _, file := range c.spilled {
		t.doom(file)
	}
}
