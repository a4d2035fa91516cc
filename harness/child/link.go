package child

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// MaxMessage bounds the body of a message in either direction.
const MaxMessage = 256 << 20

// ErrTooLarge is what Send returns, with nothing sent, for a body past MaxMessage.
var ErrTooLarge = fmt.Errorf("the message is larger than the limit of %d MB", MaxMessage>>20)

// greeting precedes a child's first message, because the init functions of a
// program that embeds us may have printed something already.
const greeting = "\x01werkbank child\x00"

// link frames messages: a tag, the body's length in four bytes, and the body.
type link struct {
	in  *bufio.Reader
	out *bufio.Writer
}

func newLink(in io.Reader, out io.Writer) *link {
	return &link{bufio.NewReader(in), bufio.NewWriter(out)}
}

func (l *link) greet() error {
	_, _ = l.out.WriteString(greeting) // Flush repeats the error
	return l.out.Flush()
}

func (l *link) awaitGreeting() error {
	for {
		printed, err := l.in.ReadString(0)
		if err != nil || strings.HasSuffix(printed, greeting) {
			return err
		}
	}
}

func (l *link) send(tag byte, parts [][]byte) error {
	if err := l.write(tag, parts...); err != nil {
		return err
	}
	return l.out.Flush()
}

// write is send for a message that may wait in the buffer for the next.
func (l *link) write(tag byte, parts ...[]byte) error {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if size > MaxMessage {
		return ErrTooLarge
	}
	// The buffer repeats its first error. A large part bypasses it.
	_, err := l.out.Write(binary.BigEndian.AppendUint32(append(l.out.AvailableBuffer(), tag), uint32(size)))
	for _, part := range parts {
		_, err = l.out.Write(part)
	}
	return err
}

func (l *link) receive() (tag byte, body []byte, err error) {
	var header [5]byte
	if _, err := io.ReadFull(l.in, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > MaxMessage {
		return 0, nil, ErrTooLarge
	}
	body = make([]byte, size)
	_, err = io.ReadFull(l.in, body)
	return header[0], body, err
}
