// Package document owns the step from a document's bytes to its text, to blocks that show it, or to a picture of one of its pages.
// The parsers run in a capped child process. format.go lists the formats.
package document

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
)

// Source is a file to read. Its content decides the format; the extension of Path settles only what the content cannot.
type Source struct {
	Path     string
	Encoding string // of HTML, an email or the names in a ZIP, if somebody has named one
	Size     int64
	Content  io.Reader
}

// Options are the limits and callbacks of Extract, which calls them on its caller's goroutine. All may be zero.
type Options struct {
	MaxUnpacked int64        // in bytes; zero means 1 GB
	MaxMembers  int          // zero means 50,000
	Progress    func(string) // takes words such as "Page 120 of 340"
	// Member takes a ZIP's file or an email's attachment. The name is relative, cleaned and unique,
	// and none is another's folder. Its error ends Extract, which returns it.
	Member func(name string, content io.Reader) error
	// Derived takes what else is worth keeping, by one of the kinds of an event.FileRead's Derived.
	Derived  func(kind string, content io.Reader) error
	Programs Programs
}

// derivedMark begins the name under which derived content crosses from the child. No member's name has it.
const derivedMark = "/"

func (o Options) receive(name string, content io.Reader) error {
	kind, derived := strings.CutPrefix(name, derivedMark)
	switch {
	case derived && o.Derived != nil:
		return o.Derived(kind, content)
	case !derived && o.Member != nil:
		return o.Member(name, content)
	}
	return nil
}

// SourceOf is a workspace's file as a Source.
func SourceOf(file event.File, content io.Reader) Source {
	return Source{Path: file.Path, Encoding: file.Encoding, Size: file.Size, Content: content}
}

// Extract writes a document's text. A *fault.Error says what the file is and what to do, without naming its path,
// and would be the same next time. Any other error is passing. After an error, text may hold a part.
func Extract(ctx context.Context, pool *child.Pool, source Source, options Options, text io.Writer) (markup.Result, error) {
	call := source.call(text)
	call.Progress, call.File = options.Progress, options.receive
	found, err := parser.Call(ctx, pool, source.request(options), call)
	return found.Text, err
}

// Layout gives a part, counted from 1, of the blocks that show a document. It reads the document itself and stores
// nothing, so it does not depend on how or when the text was extracted. Its errors are like those of Extract.
func Layout(ctx context.Context, pool *child.Pool, source Source, part int) (markup.Part, error) {
	request := source.request(Options{})
	request.Part = max(part, 1)
	found, err := parser.Call(ctx, pool, request, source.call(nil))
	return found.Part, err
}

// Picture gives a PDF's page, counted from 1, or an image file, as PNG or JPEG of at most 1600 pixels a side.
// Its errors are like those of Extract.
func Picture(ctx context.Context, pool *child.Pool, source Source, page int) (mediaType string, data []byte, err error) {
	request := source.request(Options{})
	request.Picture, request.Page = true, page
	var picture bytes.Buffer
	if _, err := parser.Call(ctx, pool, request, source.call(&picture)); err != nil {
		return "", nil, err
	}
	return http.DetectContentType(picture.Bytes()), picture.Bytes(), nil
}

func (s Source) request(options Options) request {
	return request{
		Extension: extension(s.Path), Encoding: s.Encoding, Size: s.Size, Cache: cacheFolder(), Programs: options.Programs,
		MaxUnpacked: cmp.Or(options.MaxUnpacked, 1e9), MaxMembers: cmp.Or(options.MaxMembers, 50_000),
	}
}

// call has only two sizes of child, so that a warm one is nearly always of the right size.
// The child holds the whole file, since it has no disk.
func (s Source) call(out io.Writer) child.Call {
	call := child.Call{Memory: 1e9, Time: 10 * time.Minute, Inputs: []child.Input{child.InputFrom(s.Content)}, Out: out}
	if s.Size > 32e6 {
		call.Memory = 2e9
	}
	return call
}
