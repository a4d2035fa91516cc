package provider

import (
	"bytes"
	"cmp"
	"io"
	"net"
	"net/http"
	"slices"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// smallBody is the size up to which one copy is cheaper than the extra write that net/http makes for a reader it does not know.
const smallBody = 16 << 10

// requestBody is a request's JSON as a list of parts, most of them prepared at earlier steps.
// The parts are sent from where they lie, so a step does not allocate the size of its context.
type requestBody struct {
	parts [][]byte
	size  int
	fresh bool // the next item is the first of its array
	err   error
}

// newBody returns a body with room for request.
func newBody(request *model.Request) *requestBody {
	return &requestBody{parts: make([][]byte, 0, len(request.Messages)+len(request.Tools)+16)}
}

// add appends JSON text, which must not change afterwards.
func (b *requestBody) add(part []byte) {
	b.parts = append(b.parts, part)
	b.size += len(part)
}

// addText appends JSON text.
func (b *requestBody) addText(text string) { b.add([]byte(text)) }

// addField appends JSON text that ends in a member's name, and the encoding of its value.
func (b *requestBody) addField(opening string, value any) {
	b.addText(opening)
	encoded, err := text.Marshal(value)
	b.err = cmp.Or(b.err, err)
	b.add(encoded)
}

// openArray appends JSON text that ends in the opening bracket of an array.
func (b *requestBody) openArray(text []byte) {
	b.add(text)
	b.fresh = true
}

// addItems appends to the open array what encodeItems has encoded.
func (b *requestBody) addItems(items []byte, err error) {
	b.err = cmp.Or(b.err, err)
	if len(items) == 0 {
		return
	}
	if b.fresh {
		items, b.fresh = items[1:], false
	}
	b.add(items)
}

// addTools adds the field "tools", unless there are none. form names what describe makes of a tool.
func (b *requestBody) addTools(tools []*model.Tool, form string, describe func(function) any) {
	if len(tools) == 0 {
		return
	}
	b.openArray([]byte(`,"tools":[`))
	for _, t := range tools {
		encode := func() ([]byte, error) { return encodeItems(describe(function{t.Name, t.Description, schemaOf(t)})) }
		b.addItems(t.Prepared.Bytes(form, encode))
	}
	b.addText(`]`)
}

// encodeItems encodes values as elements of an array, each after a comma.
func encodeItems(values ...any) ([]byte, error) {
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
func (b *requestBody) attach(request *http.Request) {
	request.Method = http.MethodPost
	request.Header.Set("Content-Type", "application/json")
	request.ContentLength = int64(b.size)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(b.reader()), nil }
}

func (b *requestBody) reader() io.Reader {
	if b.size <= smallBody {
		return bytes.NewReader(bytes.Join(b.parts, nil))
	}
	parts := net.Buffers(slices.Clone(b.parts)) // reading uses the list up, and a redirect or a stale connection needs it again
	return &parts
}
