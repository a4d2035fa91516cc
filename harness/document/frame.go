package document

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// order is what the parent asks of the child.
type order struct {
	Extension, Encoding string
	Size                int64
	MaxUnpacked         int64
	MaxMembers          int
	Picture             bool
	Page                int
	Part                int    // of the blocks, which are then sent in place of the text
	Cache               string // a folder for compiled code, or empty
}

// outcome is the child's last word.
type outcome struct {
	Result markup.Result
	Fault  *fault.Error
}

// The child answers in frames: a tag, the body's length in four bytes, and the body.
const (
	tagQueued    = 'q' // the parent's own, so that Progress is called on one goroutine
	tagBegun     = 'b'
	tagOutput    = 'o' // text, or a picture
	tagProgress  = 'p'
	tagMember    = 'm' // its name; content frames follow
	tagContent   = 'c'
	tagMemberEnd = 'e'
	tagOutcome   = 'r'

	maxFrame = 64 << 20
)

// sender writes frames. Its buffer keeps the first error.
type sender struct{ out *bufio.Writer }

func (s sender) send(tag byte, body []byte) error {
	_, _ = s.out.Write(binary.BigEndian.AppendUint32([]byte{tag}, uint32(len(body))))
	_, err := s.out.Write(body)
	return err
}

// tell sends a frame that must not wait in the buffer.
func (s sender) tell(tag byte, body string) {
	_ = s.send(tag, []byte(body))
	_ = s.out.Flush()
}

func (s sender) member(name string, content io.Reader) error {
	_ = s.send(tagMember, []byte(name))
	if _, err := io.Copy(stream{s, tagContent}, content); err != nil {
		return err
	}
	return s.send(tagMemberEnd, nil)
}

func (s sender) finish(o outcome) error {
	body, err := json.Marshal(o)
	if err != nil {
		return err
	}
	_ = s.send(tagOutcome, body)
	return s.out.Flush()
}

// stream is a Writer of frames with one tag.
type stream struct {
	sender
	tag byte
}

func (s stream) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		end := min(len(p), n+256<<10)
		err, n = s.send(s.tag, p[n:end]), end
	}
	return n, err
}

// receiver reads frames. A body is valid until the next one.
type receiver struct {
	in   io.Reader
	body []byte
}

func (r *receiver) receive() (tag byte, body []byte, err error) {
	var head [5]byte
	if _, err := io.ReadFull(r.in, head[:]); err != nil {
		return 0, nil, err
	}
	size := int(binary.BigEndian.Uint32(head[1:]))
	if size > maxFrame {
		return 0, nil, fmt.Errorf("the child process sent a frame of %d bytes", size)
	}
	if size > cap(r.body) {
		r.body = make([]byte, size)
	}
	_, err = io.ReadFull(r.in, r.body[:size])
	return head[0], r.body[:size], err
}

// memberReader reads one member's content frames.
type memberReader struct {
	frames *receiver
	unread []byte
	err    error
}

func (m *memberReader) Read(p []byte) (int, error) {
	for len(m.unread) == 0 {
		if m.err != nil {
			return 0, m.err
		}
		switch tag, body, err := m.frames.receive(); {
		case err == nil && tag == tagContent:
			m.unread = body
		case err == nil && tag == tagMemberEnd:
			m.err = io.EOF
		default:
			m.err = io.ErrUnexpectedEOF
		}
	}
	n := copy(p, m.unread)
	m.unread = m.unread[n:]
	return n, nil
}
