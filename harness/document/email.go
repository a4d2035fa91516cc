package document

import (
	"bytes"
	"fmt"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// emailReader writes a message's text, and gathers its attachments.
type emailReader struct {
	encoding    string
	members     *memberSet
	w           *markup.Writer
	attachments []attachment
}

type attachment struct {
	name    string
	content []byte
}

// extractEmail writes a message and delivers its attachments. A named encoding overrules those that its parts declare.
func extractEmail(in *input, w *markup.Writer) error {
	root, err := parseMessage(in.data, 0)
	if err != nil {
		return err
	}
	return writeEmail(root, in.Encoding, in.members(), w)
}

func writeEmail(root *mimePart, encoding string, members *memberSet, w *markup.Writer) error {
	r := emailReader{encoding: encoding, members: members, w: w}
	if err := r.message(root); err != nil {
		return err
	}
	var size int64
	for _, a := range r.attachments {
		size += int64(len(a.content))
	}
	if size > w.MaxUnpacked {
		return fault.New(fault.TooLarge, "This email's attachments are larger than the limit of %s. "+
			"Upload the ones that are needed.", text.Size(w.MaxUnpacked))
	}
	if err := members.admit(len(r.attachments)); err != nil {
		return err
	}
	for _, a := range r.attachments {
		if err := members.deliver(a.name, bytes.NewReader(a.content)); err != nil {
			return err
		}
	}
	if root.damaged() {
		w.Note("This email is cut off or damaged, so its text or an attachment may be incomplete. Save it again and upload that.")
	}
	return nil
}

func (r *emailReader) message(root *mimePart) error {
	for _, key := range []string{"From", "Sender", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject"} {
		for _, raw := range root.header.Values(key) {
			if key == "Sender" && raw == root.header.Get("From") { // it tells who sent the message on its author's behalf
				continue
			}
			value, err := r.decodeHeader(raw)
			if err != nil {
				return err
			}
			r.w.Line(key + ": " + value)
		}
	}
	r.w.Blank()
	return r.part(root)
}

func (r *emailReader) part(p *mimePart) error {
	switch {
	case p.kind == "multipart/encrypted", p.isSMIME():
		r.w.Remark("[The body is encrypted (S/MIME or PGP), or wrapped in a signature that cannot be read.]")
		r.w.Note("This email's body is encrypted, or wrapped in a signature that cannot be read. " +
			"Open it in the mail program, print it to a PDF, and upload that.")
		return nil
	case p.kind == absentPart:
		name := r.fileName(p)
		r.w.Remark(fmt.Sprintf("[Attachment: %s, not included]", name))
		r.w.Note(fmt.Sprintf("The attachment %s is only a link, or an object that cannot be saved as a file. "+
			"If it is needed, open it from the mail program and upload it.", name))
		return nil
	case p.kind == "multipart/alternative" && len(p.parts) > 0:
		return r.alternatives(p.parts)
	case p.kind == "message/rfc822" && len(p.parts) > 0:
		if p.isAttachment() {
			r.attach(p)
		}
		r.w.Blank()
		r.w.Remark("[Enclosed message]")
		err := r.message(p.parts[0])
		r.w.Blank()
		r.w.Remark("[End of the enclosed message]")
		return err
	case len(p.parts) > 0:
		for _, inner := range p.parts {
			if err := r.part(inner); err != nil {
				return err
			}
		}
		return nil
	case p.isBody():
		return r.body(p)
	}
	r.attach(p)
	return nil
}

func (r *emailReader) body(p *mimePart) error {
	source, err := r.decodeBody(p)
	if err != nil {
		return err
	}
	r.w.Blank()
	defer r.w.Blank()
	if p.kind != "text/html" {
		r.w.Line(source)
		return nil
	}
	markdown, err := htmlToMarkdown(source)
	r.w.Structured(markdown, func() []markup.Block { return htmlBlocks(source) })
	return err
}

// alternatives writes one version of the body. What the others hold besides a body, such as an invitation, is attached.
func (r *emailReader) alternatives(versions []*mimePart) error {
	best := bestVersion(versions)
	if err := r.part(best); err != nil {
		return err
	}
	for _, version := range versions {
		for _, leaf := range version.leaves() {
			if version != best && !leaf.isBody() {
				r.attach(leaf)
			}
		}
	}
	return nil
}

// bestVersion prefers HTML, which is what the recipient saw and which keeps tables. Its plain twin may be a mere pointer to it.
func bestVersion(versions []*mimePart) *mimePart {
	for _, kind := range []string{"text/html", "text/plain"} {
		for _, version := range versions {
			for _, leaf := range version.leaves() {
				if leaf.kind == kind && leaf.isBody() && hasWords(leaf) {
					return version
				}
			}
		}
	}
	return versions[0]
}

func (r *emailReader) attach(p *mimePart) {
	name := r.members.name(r.fileName(p))
	r.attachments = append(r.attachments, attachment{name, p.body})
	r.w.Remark(fmt.Sprintf("[Attachment: %s, %s]", name, text.Size(int64(len(p.body)))))
}
