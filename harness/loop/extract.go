package loop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	maxMembers       = 50_000
	progressInterval = 250 * time.Millisecond
)

// unpacks reports whether reading a file is likely to add files.
func unpacks(file event.File) bool {
	extension := strings.ToLower(path.Ext(file.Path))
	return extension == ".zip" || extension == ".eml" || file.Kind == "message/rfc822" || extension == "" && file.Kind == "application/zip"
}

// extract reads a document and records its reading, in one piece with the files that were in it.
// A document that cannot be read is a reading too. An error is a passing one, and leaves nothing behind.
func (d *reader) extract(ctx context.Context, file event.File) (*event.FileRead, error) {
	r := d.runner
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress := func(words string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.Log.Show(event.Delta{Kind: event.ProgressDelta, Thread: event.Main, Message: file.Path, Text: words})
	}
	progress("Reading")
	x := extraction{reader: d, file: file, reading: event.FileRead{Path: file.Path, Hash: file.Hash, Encoding: file.Encoding}}
	err := x.run(ctx, progress)
	if err == nil {
		err = d.record(append(x.members, &x.reading)...)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.NoSpace && refusal.Code != fault.Unavailable {
		x.reading, x.members = event.FileRead{Path: file.Path, Hash: file.Hash, Encoding: file.Encoding, Error: refusal.Message}, nil
		if !strings.Contains(refusal.Message, path.Base(file.Path)) {
			x.reading.Error = file.Path + " cannot be read. " + refusal.Message
		}
		err = d.record(&x.reading)
	}
	if err != nil {
		progress("")
		return nil, err
	}
	for _, member := range x.members {
		d.notice(member.(*event.FileChanged).File)
	}
	return &x.reading, nil
}

func (d *reader) record(data ...event.Data) error {
	return d.runner.exclusively(func() error { return d.runner.commit(origin{}, data...) })
}

type extraction struct {
	*reader
	file    event.File
	reading event.FileRead
	members []event.Data
}

func (x *extraction) run(ctx context.Context, progress func(string)) error {
	r := x.runner
	content, err := r.Files.Open(x.file.Hash)
	if err != nil {
		return err
	}
	shown := time.Now()
	options := document.Options{MaxUnpacked: r.MaxUnpacked, MaxMembers: maxMembers, Member: x.addMember, Progress: func(words string) {
		if time.Since(shown) >= progressInterval {
			shown = time.Now()
			progress(words)
		}
	}}
	text, out := io.Pipe()
	extracted := make(chan struct{})
	go func() {
		defer close(extracted)
		out.CloseWithError(recovering(func() error {
			result, err := document.Extract(ctx, r.Children, document.Source{Path: x.file.Path, Encoding: x.file.Encoding, Size: x.file.Size, Content: content}, options, out)
			x.reading.Sections, x.reading.Notes = result.Sections, result.Notes
			if err == nil && x.reading.Folder != "" {
				_, err = fmt.Fprintf(out, "\n[These files are in %s]\n", x.reading.Folder)
			}
			return err
		}))
	}()
	hash, size, err := r.Files.Stage(x.file.Path, text)
	text.CloseWithError(err)
	<-extracted
	x.reading.Text, x.reading.Size = hash, size
	return err
}

func (x *extraction) addMember(name string, content io.Reader) (err error) {
	if x.reading.Folder == "" {
		if x.reading.Folder, err = x.freeFolder(); err != nil {
			return err
		}
	}
	target, err := workspace.CleanFile(x.reading.Folder + name)
	if err != nil {
		return err
	}
	member, err := workspace.Stage(x.runner.Files, target, content)
	x.members = append(x.members, &event.FileChanged{File: member, Unpacked: true, Sources: []event.Source{{Path: x.file.Path, Hash: x.file.Hash}}})
	return err
}

// freeFolder names a folder after the file, beside it, such that unpacking replaces nothing.
func (x *extraction) freeFolder() (string, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	base := strings.TrimSuffix(x.file.Path, path.Ext(x.file.Path))
	if strings.HasSuffix(base, "/") || workspace.IsStandardFolder(base) { // memory.zip must not become the memory
		base += "unpacked"
	}
	self := x.file.Hash + x.file.Path
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s (%d)", base, n) {
		_, isFile, statErr := x.runner.Files.Stat(name)
		inside, err := x.runner.Files.List(name + "/")
		if err := errors.Join(statErr, err); err != nil {
			return "", err
		}
		if owner, claimed := x.folders[name]; !isFile && len(inside) == 0 && (!claimed || owner == self) {
			x.folders[name] = self
			return name + "/", nil
		}
	}
}
