package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"

	"github.com/werkbank/werkbank/harness/fault"
)

// mimePart is a node of a message, with its transfer encoding undone and its charset not.
type mimePart struct {
	header textproto.Header
	kind   string
	body   []byte
	parts  []*mimePart
	cut    bool
}

const maxMIMEDepth = 40

// absentPart is the kind of an attachment whose content is somewhere else.
const absentPart = "message/external-body"

func parseMessage(data []byte, depth int) (*mimePart, error) {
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

func parsePart(header textproto.Header, body io.Reader, depth int) (*mimePart, error) {
	if depth > maxMIMEDepth {
		return nil, fault.New(fault.TooLarge, "This email's parts are nested deeper than the limit of %d. "+
			"Save the message that is needed on its own and upload that.", maxMIMEDepth)
	}
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	p := &mimePart{header: header, kind: strings.ToLower(strings.TrimSpace(kind))}
	if !strings.Contains(p.kind, "/") {
		p.kind = "text/plain"
	}
	p.readBody(body)
	switch {
	case p.kind == "message/rfc822":
		if inner, err := parseMessage(p.body, depth+1); err == nil { // else it is an attachment like any other
			p.parts = []*mimePart{inner}
		}
	case p.isSMIME():
		content, whole := signedContent(p.body)
		if inner, err := parseMessage(content, depth+1); err == nil && inner.header.Has("Content-Type") {
			p.kind, p.parts, p.cut = "multipart/signed", []*mimePart{inner}, p.cut || !whole
		}
	case strings.HasPrefix(p.kind, "multipart/"):
		return p, p.split(depth)
	}
	return p, nil
}

// readBody undoes the transfer encoding. An unknown one leaves the body as it is.
func (p *mimePart) readBody(body io.Reader) {
	encoding := p.header.Get("Content-Transfer-Encoding")
	if strings.EqualFold(encoding, "quoted-printable") {
		// The decoder gives up at a line that is longer than its buffer, and takes ours if that is the larger.
		raw, err := io.ReadAll(body)
		body, p.cut = bufio.NewReaderSize(bytes.NewReader(raw), len(raw)+1), err != nil
	}
	var transfer message.Header // shown this header alone, the library leaves the charset to us
	transfer.Set("Content-Transfer-Encoding", encoding)
	entity, unknown := message.New(transfer, body)
	content, err := io.ReadAll(entity.Body)
	p.body, p.cut = content, p.cut || err != nil || unknown != nil
}

func (p *mimePart) split(depth int) error {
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

func (p *mimePart) damaged() bool { return p.cut || slices.ContainsFunc(p.parts, (*mimePart).damaged) }

// leaves are the parts that are not multipart.
func (p *mimePart) leaves() (all []*mimePart) {
	if !strings.HasPrefix(p.kind, "multipart/") {
		return []*mimePart{p}
	}
	for _, inner := range p.parts {
		all = append(all, inner.leaves()...)
	}
	return all
}

func (p *mimePart) isSMIME() bool { return strings.HasSuffix(p.kind, "pkcs7-mime") }

func (p *mimePart) isAttachment() bool {
	return strings.HasPrefix(strings.ToLower(p.header.Get("Content-Disposition")), "attachment") || p.rawName() != ""
}

func (p *mimePart) isBody() bool {
	return !p.isAttachment() && (p.kind == "text/plain" || p.kind == "text/html" || p.kind == "message/delivery-status")
}
