package loop

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/workspace"
)

// namedFiles returns the hash of each workspace file that some string of a call's arguments names, by path.
func namedFiles(files workspace.Workspace, arguments json.RawMessage) (map[string]string, error) {
	hashes := map[string]string{}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return hashes, nil
		} else if err != nil {
			return nil, err
		}
		if name, isString := token.(string); isString {
			if file, found := namedFile(files, name); found {
				hashes[file.Path] = file.Hash
			}
		}
	}
}

// namedFile ignores errors: most strings are no paths, and an approved call cannot open a file that is missed here.
func namedFile(files workspace.Workspace, name string) (file event.File, found bool) {
	file, found, _ = workspace.Lookup(files, name)
	if found {
		return file, true
	}
	if prefix, path, cut := strings.Cut(name, ":/"); cut && !strings.Contains(prefix, "/") { // as an MCP tool is given one
		name = "/" + path
	}
	if !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "//") {
		return file, false
	}
	file, err := workspace.Find(files, name)
	return file, err == nil
}

// files is the workspace as a call sees it. One that sends files out opens only what was approved, and what guardrails pass.
func (p *passage) files(ctx context.Context, call boundCall) workspace.Workspace {
	t := p.thread
	var files workspace.Workspace = t.run.files
	if !call.tool.SendsOut {
		return files
	}
	if call.approved != nil {
		files = approvedFiles{files, slices.Collect(maps.Values(call.approved.Files))}
	}
	point := t.toolPoint(call.Name, spec.Input)
	if !t.run.agent.Guard.Watches(point) {
		return files
	}
	return guardedFiles{files, func(content string) error {
		subject := "a file for " + call.Name
		verdict, err := t.guard(ctx, subject, content, point)
		if err == nil && verdict.Action != "" && verdict.Action != spec.Log {
			return blocked(subject, verdict)
		}
		return err
	}}
}

// approvedFiles keeps a file that is replaced just after an approval from going out in the approved one's place.
type approvedFiles struct {
	workspace.Workspace
	hashes []string
}

func (a approvedFiles) Open(hash string) (io.ReadSeeker, error) {
	if !slices.Contains(a.hashes, hash) {
		return nil, fault.New(fault.Conflict,
			"A file is not the one that was approved, so nothing was sent. Call the tool again, with the file's full path.")
	}
	return a.Workspace.Open(hash)
}

// guardedFiles checks the content that a tool opens in order to send it. A file goes whole or not at all.
type guardedFiles struct {
	workspace.Workspace
	check func(content string) error
}

func (g guardedFiles) Open(hash string) (io.ReadSeeker, error) {
	reader, err := g.Workspace.Open(hash)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, workspace.MaxWhole+1))
	if err != nil {
		return nil, err
	}
	if len(content) > workspace.MaxWhole || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return nil, fault.New(fault.Invalid,
			"A guardrail watches this tool, and can check only UTF-8 text of up to %d MB. So the file was not sent.",
			workspace.MaxWhole>>20)
	}
	return bytes.NewReader(content), g.check(string(content))
}
