package table

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
)

// Options settle what a file leaves open. The zero value leaves it to the file.
type Options struct {
	Sheet      string
	HeaderRow  *int              // the header's line or row, from 1; 0 if there is none
	Decimal    string            // "." or ","
	DateOrder  string            // dmy, mdy, ymd, or none to keep dates as they are written
	Types      map[string]string // text, number or date, by column
	HiddenRows string            // include or exclude
}

// Source is a file to read as a table.
type Source struct {
	Name, Path string // Name is the table's in SQL
	Options
	Workbook bool // the content is the file's bytes; otherwise it is its text, in UTF-8
	Size     int64
	Content  iter.Seq2[[]byte, error] `json:"-"`
}

// Request asks for a query's result or, without SQL, for the rows of its one source.
type Request struct {
	SQL     string
	Sources []Source
	// Preview, unless zero, asks only for about that many bytes of rows, and lets ambiguous columns of a plain read pass as text.
	Preview int
	// Cells, unless nil, asks for those rows of the one source as they stand in it, and looks for no table.
	Cells *Window
	// Memory and Time default to limits that grow with the files.
	Memory int64
	Time   time.Duration
}

// Run does a request in a child. A *fault.Error says what is wrong with the files or the SQL.
func Run(ctx context.Context, pool *child.Pool, request Request) (*Rows, error) {
	request.setLimits()
	header, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	next, stop := iter.Pull2(func(yield func([]byte, error) bool) {
		// The clock starts once a child asks for input, so that waiting for room does not count.
		timer := time.AfterFunc(request.Time, func() {
			cancel(fault.New(fault.TooLarge, "This was stopped at the time limit of %v. Check for a join without a condition or a recursion without an end, or work on a part at a time.", request.Time))
		})
		context.AfterFunc(ctx, func() { timer.Stop() })
		request.frames(yield)
	})
	defer stop()
	var out bytes.Buffer
	err = pool.Do(ctx, child.Kind{Name: kind, Memory: request.Memory}, child.Request{Header: header, In: &pulled{next: next}, Out: &out})
	if message, ok := errors.AsType[child.HandlerError](err); ok {
		return nil, fault.New(fault.Invalid, "%s", message)
	}
	switch {
	case err == nil:
		return decode(out.Bytes())
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, child.ErrMemory), errors.Is(err, child.ErrStack):
		return nil, request.outOfMemory()
	}
	return nil, err
}

// setLimits keeps to two sizes of child, because only equal ones are reused.
func (r *Request) setLimits() {
	var size int64
	for _, source := range r.Sources {
		if size += source.Size; source.Workbook {
			size += 7 * source.Size // it is compressed
		}
	}
	memory := int64(1 << 30)
	if size > 64<<20 {
		memory = 4 << 30
	}
	r.Memory, r.Time = cmp.Or(r.Memory, memory), cmp.Or(r.Time, time.Minute+time.Duration(size>>20)*time.Second)
}

func (r *Request) outOfMemory() error {
	return fault.New(fault.TooLarge, "This needs more than the memory limit of %d MB. Use fewer columns or rows, check for a join without a condition, or split the file.", r.Memory>>20)
}

// frames yields each source as pieces that follow their lengths, and then a length of zero.
func (r *Request) frames(yield func([]byte, error) bool) {
	for _, source := range r.Sources {
		for piece, err := range source.Content {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(piece) > 0 && (!yield(binary.BigEndian.AppendUint32(nil, uint32(len(piece))), nil) || !yield(piece, nil)) {
				return
			}
		}
		if !yield(make([]byte, 4), nil) {
			return
		}
	}
}

type pulled struct {
	next   func() ([]byte, error, bool)
	unread []byte
}

func (p *pulled) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		piece, err, more := p.next()
		if !more || err != nil {
			return 0, cmp.Or(err, io.EOF)
		}
		p.unread = piece
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
