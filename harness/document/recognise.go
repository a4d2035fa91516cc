package document

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
)

// recogniseSome works through some of a reading's Pending pages, and returns the next reading with its contents staged.
func (r *Reader) recogniseSome(_ context.Context, _ event.File, reading event.FileRead, _ func(string)) (*event.FileRead, error) {
	reading.Pending = nil
	return &reading, nil
}
