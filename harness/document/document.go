// Package document owns the step from a document's bytes to its text, to blocks that show it, or to a picture of one of its pages.
// The parsers run in a capped child process. format.go lists the formats.
package document

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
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
}

const timeLimit = 10 * time.Minute

// Extract writes a document's text. A *fault.Error says what the file is and what to do, without naming its path,
// and would be the same next time. Any other error is passing. After an error, text may hold a part.
func Extract(ctx context.Context, pool *child.Pool, source Source, options Options, text io.Writer) (markup.Result, error) {
	c := call{source: source, options: options, out: text, kind: kindFor(source.Size), limit: timeLimit}
	return c.run(ctx, pool, options.order())
}

func (o Options) order() order {
	return order{MaxUnpacked: cmp.Or(o.MaxUnpacked, 1e9), MaxMembers: cmp.Or(o.MaxMembers, 50_000)}
}

// Picture gives a PDF's page, counted from 1, or an image file, as PNG or JPEG of at most 1600 pixels a side.
// Its errors are like those of Extract.
func Picture(ctx context.Context, pool *child.Pool, source Source, page int) (mediaType string, data []byte, err error) {
	var picture bytes.Buffer
	c := call{source: source, out: &picture, kind: kindFor(source.Size), limit: timeLimit}
	if _, err := c.run(ctx, pool, order{Picture: true, Page: page}); err != nil {
		return "", nil, err
	}
	return http.DetectContentType(picture.Bytes()), picture.Bytes(), nil
}
