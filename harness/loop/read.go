package loop

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
)

// IsDocument reports whether a file reads as a text that is extracted from it.
func IsDocument(file event.File) bool { return isDocument(file) }

// Read returns a document's reading, and has it made first if there is none. If ctx ends, the reading goes on.
func (r *Runner) Read(ctx context.Context, file event.File) (*event.FileRead, error) {
	reading, j, err := r.reader.request(file, false, anyReading)
	if j == nil {
		return reading, err
	}
	if err := j.wait(ctx); err != nil {
		return nil, err
	}
	return j.reading, j.err
}
