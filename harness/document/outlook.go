package document

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/text"
)

// extractOutlook turns a .msg into the parts that an .eml would have, and writes those.
func extractOutlook(in *input, w *markup.Writer) error {
	storage, err := readMsgStorage(in.data)
	if err != nil {
		return err
	}
	storage.load(topHeader, 1252)
	root := storage.message(w)
	root.cut = root.cut || storage.damaged()
	return writeEmail(root, "", in.members(), w)
}

// message takes a storage that has been loaded. The library limits how deep they are nested.
func (s *msgStorage) message(w *markup.Writer) *mimePart {
	root := &mimePart{kind: "multipart/mixed"}
	s.addHeaders(root)
	class, attachments := strings.ToUpper(s.text(propClass)), s.list("__ATTACH_")
	if strings.Contains(class, ".SMIME") && len(attachments) == 1 {
		root.parts = []*mimePart{attachments[0].signedMessage()}
		return root
	}
	if class != "" && class != "IPM" && !strings.HasPrefix(class, "IPM.NOTE") && !strings.HasPrefix(class, "IPM.POST") {
		w.Note(fmt.Sprintf("This Outlook item is no plain email (%.60s). Its own fields, such as a meeting's time and place, are not read. "+
			"To have them, print it to a PDF and upload that.", s.text(propClass)))
	}
	root.parts = []*mimePart{s.body()}
	for _, attached := range attachments {
		root.parts = append(root.parts, attached.attachment(w))
	}
	return root
}

func (s *msgStorage) addHeaders(root *mimePart) {
	sent, err := parseMessage([]byte(headerLines(s.text(propHeaders))), 0)
	if err != nil {
		sent = &mimePart{}
	}
	date := sent.header.Get("Date") // this has the sender's time zone
	for _, p := range []property{propSubmitted, propDelivered} {
		if moment, known := s.time(p); known && date == "" {
			date = moment.Format(time.RFC1123Z)
		}
	}
	recipients := map[int][]string{}
	for _, r := range s.list("__RECIP_") {
		kind := r.number(propRecipientType) & 0xF // the higher bits are flags
		recipients[kind] = append(recipients[kind], r.mailbox(propName, propSMTP, propAddress))
	}
	sender := s.mailbox(propSenderName, propSenderSMTP, propSenderAddress)
	author := cmp.Or(s.mailbox(propAuthorName, propAuthorSMTP, propAuthorAddress), sender, sent.header.Get("From"))
	const to, cc, bcc = 1, 2, 3
	for key, value := range map[string]string{
		"From":     author,
		"Sender":   sender,
		"To":       cmp.Or(strings.Join(recipients[to], ", "), s.text(propDisplayTo), sent.header.Get("To")),
		"Cc":       cmp.Or(strings.Join(recipients[cc], ", "), s.text(propDisplayCc), sent.header.Get("Cc")),
		"Bcc":      cmp.Or(strings.Join(recipients[bcc], ", "), s.text(propDisplayBcc)),
		"Reply-To": cmp.Or(sent.header.Get("Reply-To"), s.text(propReplyTo)),
		"Date":     date,
		"Subject":  s.text(propSubject),
	} {
		if strings.TrimSpace(value) != "" {
			root.header.Set(key, value)
		}
	}
}

// headerLines drops the line that Exchange puts before the headers.
func headerLines(headers string) string {
	if first, rest, _ := strings.Cut(headers, "\n"); !strings.Contains(first, ":") {
		return rest
	}
	return headers
}

// mailbox leaves out the path by which Exchange knows a person of its own organisation.
func (s *msgStorage) mailbox(nameProperty, smtp, other property) string {
	name, address := strings.Trim(s.text(nameProperty), "' "), s.text(smtp, other)
	switch {
	case !strings.Contains(address, "@") || strings.HasPrefix(address, "/"), strings.HasSuffix(name, "<"+address+">"):
		return name
	case name == "" || strings.EqualFold(name, address):
		return address
	case strings.ContainsAny(name, ",;"):
		name = `"` + name + `"`
	}
	return name + " <" + address + ">"
}

// body offers the versions that the message has. Outlook often keeps the HTML only inside the RTF.
func (s *msgStorage) body() *mimePart {
	versions := &mimePart{kind: "multipart/alternative"}
	add := func(kind, content string) {
		version := &mimePart{kind: kind, body: []byte(content)}
		version.header.Set("Content-Type", kind+"; charset=utf-8")
		versions.parts = append(versions.parts, version)
	}
	plain, page := s.text(propBody), cmp.Or(s.text(propHTML), s.binaryHTML())
	add("text/plain", plain)
	if page != "" {
		add("text/html", page)
	} else if compressed := s.binary(propRTF); len(compressed) > 0 {
		rtf, whole := decompressRTF(compressed)
		if whole || plain == "" {
			add(rtfBody(rtf))
			versions.cut = !whole
		}
	}
	return versions
}

func (s *msgStorage) binaryHTML() string {
	raw := bytes.TrimRight(s.binary(propHTML), "\x00")
	if codePage := s.number(propInternetCodePage); codePage != 0 {
		return fromCodePage(raw, codePage)
	}
	if page, err := text.Decode(raw, "", declaredEncoding(raw)); err == nil {
		return page
	}
	return fromCodePage(raw, s.codePage)
}

func (s *msgStorage) attachment(w *markup.Writer) *mimePart {
	content, included := s.streams[propData.entry(typeBinary)]
	if object := s.children[propData.entry(typeObject)]; object != nil {
		if _, isMessage := object.streams[propertyStream]; isMessage {
			object.load(embeddedHeader, s.codePage)
			return &mimePart{kind: "message/rfc822", parts: []*mimePart{object.message(w)}}
		}
		for _, name := range []string{"CONTENTS", "PACKAGE"} { // a picture, a PDF or an Office file in a rich text
			if len(object.streams[name]) > 0 {
				content, included = object.streams[name], true
			}
		}
	}
	p := &mimePart{kind: "application/octet-stream", body: content}
	name := s.text(propFileName, propShortFileName, propName)
	if !included {
		p.kind = absentPart
	} else if extension(name) == "" {
		name = cmp.Or(name, "attachment") + mimetype.Detect(content).Extension()
	}
	if strings.EqualFold(s.text(propMediaType), "message/rfc822") {
		if inner, err := parseMessage(content, 1); err == nil && included {
			p.kind, p.parts = "message/rfc822", []*mimePart{inner}
		}
	}
	p.header.Set("Content-Disposition", "attachment; filename*=utf-8''"+url.PathEscape(name))
	return p
}

// signedMessage reads the one attachment in which Outlook keeps all of a signed or encrypted message ([MS-OXOSMIME]).
func (s *msgStorage) signedMessage() *mimePart {
	content := s.binary(propData)
	if !strings.EqualFold(s.text(propMediaType), "multipart/signed") {
		content = append([]byte("Content-Type: application/pkcs7-mime\n\n"), content...)
	}
	p, err := parseMessage(content, 1)
	if err != nil {
		return &mimePart{kind: "multipart/encrypted"}
	}
	return p
}
