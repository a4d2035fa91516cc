package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

const progressInterval = 250 * time.Millisecond

// unpacks reports whether reading a file is likely to add files.
func unpacks(file event.File) bool {
	ext := extension(file.Path)
	isEmail := ext == ".eml" || ext == ".msg" || file.Kind == "message/rfc822" || file.Kind == "application/vnd.ms-outlook"
	return isEmail || ext == ".zip" || ext == "" && (file.Kind == "application/zip" || file.Kind == "application/x-ole-storage")
}

// extract reads a document and records its reading, in one piece with the files that were in it.
// A document that cannot be read is a reading too. An error is a passing one, and leaves nothing behind.
// If it improves on an earlier reading, it unpacks nothing twice, and keeps the earlier text rather than none.
func (r *Reader) extract(ctx context.Context, file event.File, earlier *event.FileRead, progress func(string)) (*event.FileRead, error) {
	blank := event.FileRead{Path: file.Path, Hash: file.Hash, Encoding: file.Encoding, Reader: readerVersion, With: r.Programs.names()}
	x := extraction{reader: r, file: file, reading: blank}
	if earlier != nil {
		x.reading.Folder, x.unpacked = earlier.Folder, earlier.Folder != ""
	}
	defer x.releaseFolder()
	err := x.run(ctx, progress)
	if err == nil {
		err = r.takeUpScans(ctx, file, &x.reading)
	}
	if err == nil {
		err = r.Commit(ctx, append(x.members, &x.reading)...)
	}
	if refusal := lasting(err); refusal != nil {
		x.reading, x.members = afterRefusal(blank, earlier, refusal.Message), nil
		err = r.Commit(ctx, &x.reading)
	}
	if err != nil {
		return nil, err
	}
	for _, member := range x.members {
		r.Notice(member.(*event.FileChanged).File)
	}
	return &x.reading, nil
}

// afterRefusal is the reading of a document that cannot be read now.
func afterRefusal(blank event.FileRead, earlier *event.FileRead, why string) event.FileRead {
	if earlier != nil && earlier.Error == "" {
		kept := *earlier
		kept.Path, kept.Call, kept.Reader, kept.With = blank.Path, "", blank.Reader, blank.With
		kept.Notes = append(slices.Clip(kept.Notes), "This is an earlier reading of the file, since a new one failed. "+why)
		return kept
	}
	blank.Error = why
	if !strings.Contains(why, path.Base(blank.Path)) {
		blank.Error = blank.Path + " cannot be read. " + why
	}
	return blank
}

type extraction struct {
	reader   *Reader
	file     event.File
	reading  event.FileRead
	members  []event.Data
	unpacked bool // by an earlier reading
}

func (x *extraction) run(ctx context.Context, progress func(string)) error {
	content, err := x.reader.Files.Open(x.file.Hash)
	if err != nil {
		return err
	}
	shown := time.Now()
	options := Options{MaxUnpacked: x.reader.MaxUnpacked, Programs: x.reader.Programs, Member: x.addMember, Derived: x.addDerived, Progress: func(words string) {
		if time.Since(shown) >= progressInterval {
			shown = time.Now()
			progress(words)
		}
	}}
	text, out := io.Pipe()
	extracted := make(chan struct{})
	go func() {
		defer close(extracted)
		out.CloseWithError(fault.Recover(func() error {
			result, err := Extract(ctx, x.reader.Children, SourceOf(x.file, content), options, out)
			x.reading.Sections, x.reading.Notes, x.reading.Scans = result.Sections, result.Notes, result.Scans
			if err == nil && x.reading.Folder != "" {
				_, err = fmt.Fprintf(out, "\n[These files are in %s]\n", x.reading.Folder)
			}
			return err
		}))
	}()
	hash, size, err := x.reader.Files.Stage(x.file.Path, text)
	text.CloseWithError(err)
	<-extracted
	x.reading.Text, x.reading.Size = hash, size
	return err
}

func (x *extraction) addDerived(kind string, content io.Reader) (err error) {
	if x.reading.Derived == nil {
		x.reading.Derived = map[string]string{}
	}
	x.reading.Derived[kind], _, err = x.reader.Files.Stage(x.file.Path, content)
	return err
}

func (x *extraction) addMember(name string, content io.Reader) (err error) {
	if x.unpacked {
		return nil
	}
	if x.reading.Folder == "" {
		x.reading.Folder, err = x.freeFolder()
		if err != nil {
			return err
		}
	}
	target, err := workspace.CleanFile(x.reading.Folder + name)
	if err != nil {
		return err
	}
	member, err := workspace.Stage(x.reader.Files, target, content)
	sources := []event.Source{{Path: x.file.Path, Hash: x.file.Hash}}
	x.members = append(x.members, &event.FileChanged{File: member, Unpacked: true, Sources: sources})
	return err
}

// freeFolder names a folder after the file, beside it, such that unpacking replaces nothing.
func (x *extraction) freeFolder() (string, error) {
	x.reader.mu.Lock()
	defer x.reader.mu.Unlock()
	base := strings.TrimSuffix(x.file.Path, path.Ext(x.file.Path))
	if strings.HasSuffix(base, "/") || workspace.IsStandardFolder(base) { // memory.zip must not become the memory
		base += "unpacked"
	}
	self := x.file.Hash + x.file.Path
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s (%d)", base, n) {
		_, isFile, statErr := x.reader.Files.Stat(name)
		inside, err := x.reader.Files.List(name + "/")
		if err := errors.Join(statErr, err); err != nil {
			return "", err
		}
		if owner, claimed := x.reader.folders[name]; !isFile && len(inside) == 0 && (!claimed || owner == self) {
			x.reader.folders[name] = self
			return name + "/", nil
		}
	}
}

// releaseFolder ends the claim. From now on the folder is taken for as long as it has files.
func (x *extraction) releaseFolder() {
	x.reader.mu.Lock()
	defer x.reader.mu.Unlock()
	if name := strings.TrimSuffix(x.reading.Folder, "/"); x.reader.folders[name] == x.file.Hash+x.file.Path {
		delete(x.reader.folders, name)
	}
}
