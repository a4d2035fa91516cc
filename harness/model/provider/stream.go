package provider

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tmaxmax/go-sse"

	"github.com/werkbank/werkbank/harness/model"
)

// Decoder builds one reply from one protocol's answer.
type Decoder interface {
	// Event takes the data of one event of a stream, and reports whether it was the last.
	Event(data []byte) (last bool, err error)
	// Whole takes the answer of a server that does not stream.
	Whole(data []byte) error
	// Reply returns what was built, or nil if the reply is not complete.
	Reply() *model.Reply
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// unmarshal decodes an event's data, which happens for every token, in half the time of the standard library.
func unmarshal(data []byte, into any) error { return json.Unmarshal(data, into, lenient) }

// Complete posts body and feeds the answer, a stream of server-sent events, to decoder. Errors are *model.Error, unless ctx ended.
func (e *Endpoint) Complete(ctx context.Context, path, purpose string, body *Body, decoder Decoder) (*model.Reply, error) {
	return e.complete(ctx, path, purpose, body, decoder, serverSentEvents)
}

// CompleteLines is Complete for a stream of JSON objects, one to a line.
func (e *Endpoint) CompleteLines(ctx context.Context, path, purpose string, body *Body, decoder Decoder) (*model.Reply, error) {
	return e.complete(ctx, path, purpose, body, decoder, jsonLines)
}

// framing is how a stream parts its events.
type framing struct {
	openers string // the bytes that such a stream can begin with
	events  func(io.Reader) iter.Seq2[[]byte, error]
}

var serverSentEvents = framing{":deir", func(stream io.Reader) iter.Seq2[[]byte, error] {
	// The blank line is for servers that leave it out after their last event.
	stream = io.MultiReader(stream, strings.NewReader("\n\n"))
	return func(yield func([]byte, error) bool) {
		for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: 2 * maxAnswer}) {
			data := strings.TrimSpace(event.Data)
			if (data != "" || err != nil) && !yield([]byte(data), err) {
				return
			}
		}
	}
}}

var jsonLines = framing{"{", func(stream io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		values := jsontext.NewDecoder(stream, lenient)
		for {
			value, err := values.ReadValue()
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}}

func (e *Endpoint) complete(ctx context.Context, path, purpose string, body *Body, decoder Decoder, frames framing) (*model.Reply, error) {
	switch {
	case e.config.Name == "":
		return nil, errNoName
	case body.err != nil:
		return nil, &model.Error{Message: "The request cannot be written as JSON; check the tools' schemas: " + body.err.Error()}
	}
	var reply *model.Reply
	counted := &countingDecoder{Decoder: decoder}
	cut := false // in the middle of the answer's bytes, which may not have made an event yet
	err := e.exchange(ctx, path, purpose, body, func(answer *watchedBody) (err error) {
		reply, err = e.decode(answer, counted, frames)
		cut = answer.read > 0 && !is[*refusal](err)
		return err
	})
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.Transient && (cut || counted.events > 0) {
		failure.Begun = !failure.Busy // a rate limit or an overload can come inside a stream too
	}
	return reply, err
}

// errNoName refuses a call of a model that is configured for its server's list alone.
var errNoName = &model.Error{Message: "No model is named. Choose one from the server's list."}

type countingDecoder struct {
	Decoder
	events int // that were not errors
}

func (d *countingDecoder) Event(data []byte) (last bool, err error) {
	last, err = d.Decoder.Event(data)
	if err == nil {
		d.events++
	}
	return last, err
}

// decode goes by the first byte, because proxies and small servers get Content-Type wrong.
func (e *Endpoint) decode(answer *watchedBody, decoder Decoder, frames framing) (*model.Reply, error) {
	reader := bufio.NewReaderSize(answer, 64)
	first, err := firstByte(reader)
	if err != nil {
		return nil, err
	}
	if strings.IndexByte(frames.openers, first) < 0 {
		return e.decodeWhole(reader, decoder)
	}

	ending := io.ErrUnexpectedEOF
	for data, err := range frames.events(reader) {
		if err != nil {
			ending = err
			break
		}
		last, err := decoder.Event(data)
		if err != nil {
			return nil, err
		}
		if last {
			answer.drain()
			break
		}
	}
	if reply := decoder.Reply(); reply != nil {
		return reply, nil
	}
	return nil, ending
}

func (e *Endpoint) decodeWhole(reader io.Reader, decoder Decoder) (*model.Reply, error) {
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	if err := reported(data); err != nil {
		return nil, err
	}
	if data[0] == '{' {
		if err := decoder.Whole(data); err != nil {
			return nil, err
		}
	}
	if reply := decoder.Reply(); reply != nil {
		return reply, nil
	}
	return nil, e.notAnAPI(data)
}

// firstByte skips white space and a byte order mark, and leaves the byte that it returns unread.
func firstByte(reader *bufio.Reader) (byte, error) {
	for {
		b, err := reader.ReadByte()
		if err != nil {
			return 0, err
		}
		if strings.IndexByte(" \t\r\n\xef\xbb\xbf", b) < 0 {
			return b, reader.UnreadByte()
		}
	}
}
