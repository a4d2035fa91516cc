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
	"github.com/werkbank/werkbank/harness/text"
)

// replyDecoder builds one reply from one protocol's answer. It embeds a partialReply.
type replyDecoder interface {
	// event takes the data of one event of a stream, and reports whether it was the last.
	event(data []byte) (last bool, err error)
	// whole takes the answer of a server that does not stream.
	whole(data []byte) error
	// finish adds the calls to a complete reply, and returns what must go back in later requests, or nil.
	finish(*model.Reply) (kept any)
	partial() *partialReply
}

// partialReply is what every protocol has of a reply while it streams.
type partialReply struct {
	emit            func(model.Piece)
	text, reasoning strings.Builder
	usage           model.Usage
	stop            model.Stop
	complete        bool
}

func (p *partialReply) partial() *partialReply { return p }

// show adds a piece to the reply and hands it on, unless it is empty.
func (p *partialReply) show(piece model.Piece) {
	if piece != (model.Piece{}) {
		p.text.WriteString(piece.Text)
		p.reasoning.WriteString(piece.Reasoning)
		p.emit(piece)
	}
}

// replyOf returns what a decoder has built, or nil if that is not complete.
func (e *endpoint) replyOf(decoder replyDecoder) *model.Reply {
	p := decoder.partial()
	if !p.complete {
		return nil
	}
	reply := &model.Reply{Text: p.text.String(), Reasoning: p.reasoning.String(), Stop: p.stop, Usage: p.usage}
	if kept := decoder.finish(reply); kept != nil {
		reply.Native = text.JSON(native[any]{e.origin, kept})
	}
	return reply
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// unmarshalEvent decodes an event's data, which happens for every token, in half the time of the standard library.
func unmarshalEvent(data []byte, into any) error { return json.Unmarshal(data, into, lenient) }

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

// complete posts body and feeds the answer to decoder. Errors are *model.Error, unless ctx ended.
func (e *endpoint) complete(ctx context.Context, path, purpose string, body *requestBody,
	decoder replyDecoder, frames framing) (*model.Reply, error) {
	switch {
	case e.config.Name == "":
		return nil, errNoName
	case body.err != nil:
		return nil, final("The request cannot be written as JSON; check the tools' schemas: %v", body.err)
	}
	var reply *model.Reply
	begun := false
	err := e.exchange(ctx, path, purpose, body, func(answer *watchedBody) (err error) {
		reply, err = e.decode(answer, decoder, frames)
		cut := answer.read > 0 && !is[*refusal](err) // in the middle of the answer's bytes, which may not have made an event yet
		begun = cut || answer.events > 0
		return err
	})
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.Transient && begun {
		failure.Begun = !failure.Busy // a rate limit or an overload can come inside a stream too
	}
	return reply, err
}

// errNoName refuses a call of a model that is configured for its server's list alone.
var errNoName = &model.Error{Message: "No model is named. Choose one from the server's list."}

// decode goes by the first byte, because proxies and small servers get Content-Type wrong.
func (e *endpoint) decode(answer *watchedBody, decoder replyDecoder, frames framing) (*model.Reply, error) {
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
		last, err := decoder.event(data)
		if err != nil {
			return nil, err
		}
		answer.events++
		if last {
			answer.drain()
			break
		}
	}
	if reply := e.replyOf(decoder); reply != nil {
		return reply, nil
	}
	return nil, ending
}

func (e *endpoint) decodeWhole(reader io.Reader, decoder replyDecoder) (*model.Reply, error) {
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	if err := reported(data); err != nil {
		return nil, err
	}
	if data[0] == '{' {
		if err := decoder.whole(data); err != nil {
			return nil, err
		}
	}
	if reply := e.replyOf(decoder); reply != nil {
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
