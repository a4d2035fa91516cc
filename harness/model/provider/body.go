package provider

import (
	"bytes"
	"io"
	"net/http"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// smallBody is the size up to which one copy is cheaper than the extra write that net/http makes for a reader it does not know.
const smallBody = 16 << 10

// Body is a request's JSON as a list of parts, most of them prepared at earlier steps.
// The parts are sent from where they lie, so a step does not allocate the size of its context.
type Body struct {
	parts [][]byte
	size  int
	fresh bool // the next Item is the first of its array
	err   error
}

// newBody returns a Body with room for request.
func newBody(request *model.Request) *Body {
	return &Body{parts: make([][]byte, 0, len(request.Messages)+len(request.Tools)+16)}
}

// Add appends JSON text, which must not change afterwards.
func (b *Body) Add(part []byte) {
	b.parts = append(b.parts, part)
	b.size += len(part)
}

// Text appends JSON text.
func (b *Body) Text(text string) { b.Add([]byte(text)) }

// Value appends the encoding of value.
func (b *Body) Value(value any) { b.Add(b.keep(text.Marshal(value))) }

// Open appends JSON text that ends in the opening bracket of an array.
func (b *Body) Open(text []byte) {
	b.Add(text)
	b.fresh = true
}

// Item appends to the open array what Items has encoded.
func (b *Body) Item(items []byte, err error) {
	if items = b.keep(items, err); len(items) == 0 {
		return
	}
	if b.fresh {
		items, b.fresh = items[1:], false
	}
	b.Add(items)
}

func (b *Body) keep(part []byte, err error) []byte {
	if b.err == nil {
		b.err = err
	}
	return part
}

// Items encodes values as elements of an array, each after a comma.
func Items(values ...any) ([]byte, error) {
	var items []byte
	for _, value := range values {
		item, err := text.Marshal(value)
		if err != nil {
			return nil, err
		}
		items = append(append(items, ','), item...)
	}
	return items, nil
}

// attach leaves request.Body to send, which takes a new reader for each attempt.
func (b *Body) attach(request *http.Request) {
	request.Method = http.MethodPost
	request.Header.Set("Content-Type", "application/json")
	request.ContentLength = int64(b.size)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(b.reader()), nil }
}

func (b *Body) reader() io.Reader {
	if b.size <= smallBody {
		return bytes.NewReader(bytes.Join(b.parts, nil))
	}
	return &partsReader{rest: b.parts}
}

// partsReader, unlike net.Buffers, leaves the list as it is: a redirect or a stale connection reads it again.
type partsReader struct {
	current []byte
	rest    [][]byte
}

func (r *partsReader) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(r.current) == 0 {
			if len(r.rest) == 0 {
				return n, io.EOF
			}
			r.current, r.rest = r.rest[0], r.rest[1:]
		}
		copied := copy(p[n:], r.current)
		r.current = r.current[copied:]
		n += copied
	}
	return n, nil
}
