package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"

	"github.com/werkbank/werkbank/harness/fault"
)

// part is a node of a message, with its transfer encoding undone and its charset not.
type part struct {
	header textproto.Header
	kind   string
	body   []byte
	parts  []*part
	cut    bool
}

const maxDepth = 40

func parseMessage(data []byte, depth int) (*part, error) {
	data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF")), "\r\n")
	if bytes.HasPrefix(data, []byte("From ")) { // a mailbox's separator
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	in := bufio.NewReader(bytes.NewReader(data))
	header, err := textproto.ReadHeader(in)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return parsePart(header, in, depth)
}

func parsePart(header textproto.Header, body io.Reader, depth int) (*part, error) {
	if depth > maxDepth {
		return nil, fault.New(fault.TooLarge, "This email's parts are nested deeper than the limit of %d. Save the message that is needed on its own and upload that.", maxDepth)
	}
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	p := &part{header: header, kind: strings.ToLower(strings.TrimSpace(kind))}
	if !strings.Contains(p.kind, "/") {
		p.kind = "text/plain"
	}
	// Shown this header alone, the library leaves the charset to us. An unknown encoding leaves the body as it is.
	var transfer message.Header
	transfer.Set("Content-Transfer-Encoding", header.Get("Content-Transfer-Encoding"))
	entity, unknown := message.New(transfer, body)
	var err error
	p.body, err = io.ReadAll(entity.Body)
	p.cut = err != nil || unknown != nil
	switch {
	case p.kind == "message/rfc822":
		if inner, err := parseMessage(p.body, depth+1); err == nil { // else it is an attachment like any other
			p.parts = []*part{inner}
		}
	case strings.HasPrefix(p.kind, "multipart/"):
		return p, p.split(depth)
	}
	return p, nil
}

func (p *part) split(depth int) error {
	parts := textproto.NewMultipartReader(bytes.NewReader(p.body), parameter(p.header.Get("Content-Type"), "boundary"))
	next, end := parts.NextPart()
	for ; end == nil; next, end = parts.NextPart() {
		inner, err := parsePart(next.Header, next, depth+1)
		if err != nil {
			return err
		}
		p.parts = append(p.parts, inner)
	}
	p.cut = p.cut || !errors.Is(end, io.EOF)
	if len(p.parts) == 0 {
		p.kind = "text/plain" // its boundary is wrong, but a person could still read it
	} else {
		p.body = nil
	}
	return nil
}

func (p *part) damaged() bool {
	for _, inner := range p.parts {
		if inner.damaged() {
			return true
		}
	}
	return p.cut
}

// leaves yields the parts that are not multipart.
func (p *part) leaves(yield func(*part) bool) {
	if !strings.HasPrefix(p.kind, "multipart/") {
		yield(p)
		return
	}
	for _, inner := range p.parts {
		for leaf := range inner.leaves {
			if !yield(leaf) {
				return
			}
		}
	}
}

func (p *part) isAttachment() bool {
	return strings.HasPrefix(strings.ToLower(p.header.Get("Content-Disposition")), "attachment") || p.rawName() != ""
}

func (p *part) isBody() bool {
	return !p.isAttachment() && (p.kind == "text/plain" || p.kind == "text/html" || p.kind == "message/delivery-status")
}
