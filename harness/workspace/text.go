package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// IsText reports whether a file is text, or has been declared so by naming its encoding.
func IsText(file event.File) bool { return !file.Binary || file.Encoding != "" }

const blockSize = 256 << 10

// TextBlocks yields a file's text in pieces that end with a whole line. A piece is valid until the next one.
func TextBlocks(ctx context.Context, w Workspace, file event.File) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		raw, err := w.Open(file.Hash)
		if err := cmp.Or(text.CheckEncoding(file.Encoding), err); err != nil {
			yield(nil, err)
			return
		}
		decoded := text.NewReader(raw, file.Encoding)
		buffer := make([]byte, 0, min(file.Size+1, blockSize))
		for done, first := false, true; !done; first = false {
			n, err := io.ReadFull(decoded, buffer[len(buffer):cap(buffer)])
			buffer = buffer[:len(buffer)+n]
			end := len(buffer)
			done = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			if done {
				err = nil
			} else if err == nil {
				end, err = wholeLines(buffer), ctx.Err()
			}
			if err == nil {
				err = checkText(file, buffer, end, first)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if end == 0 {
				buffer = slices.Grow(buffer, len(buffer))
			} else if !yield(buffer[:end], nil) {
				return
			}
			buffer = buffer[:copy(buffer, buffer[end:])]
		}
	}
}

// checkText refuses a buffer whose whole lines, up to end, are not text.
func checkText(file event.File, buffer []byte, end int, first bool) error {
	switch {
	case first && bytes.IndexByte(buffer[:min(len(buffer), 512)], 0) >= 0:
		return fault.New(fault.Invalid, "%s is not text in %s.", Describe(file), cmp.Or(file.Encoding, "UTF-8 or UTF-16"))
	case end == 0 && len(buffer) > MaxWhole:
		return fault.New(fault.Invalid, "%s has a line that is over the limit of %d MB.", file.Path, MaxWhole>>20)
	case !utf8.Valid(buffer[:end]):
		return text.NotValid(file.Path, "UTF-8")
	}
	return nil
}

// wholeLines is the length of b's complete lines. A final \r may be half of a \r\n, so it waits.
func wholeLines(b []byte) int {
	end := bytes.LastIndexByte(b, '\n') + 1
	return end + bytes.LastIndexByte(b[end:max(end, len(b)-1)], '\r') + 1
}

// MaxWhole is the size of the largest file that is ever held in memory whole.
const MaxWhole = 64 << 20

// ReadText returns a file's whole text, with its line ends as they are.
func ReadText(ctx context.Context, w Workspace, file event.File) (string, error) {
	if file.Size > MaxWhole {
		return "", fault.New(fault.TooLarge, "%s is %s; the limit for handling a file whole is %d MB. "+
			"Use grep, or read it in parts with offset and limit.", file.Path, text.Size(file.Size), MaxWhole>>20)
	}
	var whole strings.Builder
	whole.Grow(int(file.Size))
	for block, err := range TextBlocks(ctx, w, file) {
		if err != nil {
			return "", err
		}
		whole.Write(block)
	}
	return whole.String(), nil
}

// UnixLines returns b with every line end as \n. It may return b itself.
func UnixLines(b []byte) []byte {
	if bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
