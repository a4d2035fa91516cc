package workspace

import (
	"bytes"
	"context"
	"iter"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// ErrEncoding says that a file's bytes are not text in the encoding that was named for it, or else in UTF-8.
var ErrEncoding = fault.New(fault.Invalid, "This text is not in the expected encoding. Name the one in which it was saved.")

// PreviewBlocks is TextBlocks for a person, who is told ErrEncoding in place of advice on a tool's arguments.
func PreviewBlocks(ctx context.Context, w Workspace, file event.File) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for block, err := range TextBlocks(ctx, w, file) {
			if fault.Is(err, fault.Invalid) {
				err = ErrEncoding
			}
			if !yield(block, err) {
				return
			}
		}
	}
}

// PreviewText returns up to length bytes from offset of a text, decoded to UTF-8 and with \n for every line end,
// and the number of lines that end before offset. Either end may fall within a character.
func PreviewText(ctx context.Context, w Workspace, file event.File, offset, length int) (part string, linesBefore int, err error) {
	var out []byte
	for block, err := range PreviewBlocks(ctx, w, file) {
		if err != nil {
			return "", 0, err
		}
		block = UnixLines(block)
		skipped := min(offset, len(block))
		offset, linesBefore = offset-skipped, linesBefore+bytes.Count(block[:skipped], []byte("\n"))
		out = append(out, block[skipped:min(len(block), skipped+length-len(out))]...)
		if len(out) == length {
			break
		}
	}
	return string(out), linesBefore, nil
}
