package document

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

func extractPDF(in *input, w *markup.Writer) error {
	return pdf.Extract(in.data, in.Cache, w, func(attached []pdf.Attachment) error { return unpackPDF(attached, in.members(), w) })
}

// hasAttachments spots a PDF that holds files, as an electronic invoice does, so that tools wait for them.
// Waiting for every PDF would hold them up for long.
func (r *Reader) hasAttachments(file event.File) bool {
	if file.Kind != "application/pdf" && extension(file.Path) != ".pdf" {
		return false
	}
	content, err := r.Files.Open(file.Hash)
	if err != nil {
		return false // the reading meets it again
	}
	sign := []byte("/EmbeddedFile")
	for in := bufio.NewReaderSize(content, 1<<20); ; {
		piece, err := in.Peek(in.Size())
		if found := bytes.Contains(piece, sign); found || err != nil {
			return found
		}
		_, _ = in.Discard(len(piece) - len(sign)) // they are in the buffer
	}
}

// unpackPDF names a PDF's attachments and delivers them, all or none.
func unpackPDF(attached []pdf.Attachment, members *memberSet, w *markup.Writer) error {
	if err := members.admit(len(attached)); err != nil {
		return err
	}
	w.Blank()
	var names, lost []string
	var contents [][]byte
	var size int64
	for _, a := range attached {
		name := members.name(a.Name)
		content, err := a.Read()
		if err != nil {
			w.Remark(fmt.Sprintf("[Attachment: %s, not unpacked]", name))
			lost = append(lost, name)
			continue
		}
		if size += int64(len(content)); size > w.MaxUnpacked {
			return fault.New(fault.TooLarge, "This PDF's attachments are larger than the limit of %s. "+
				"Upload the ones that are needed.", text.Size(w.MaxUnpacked))
		}
		w.Remark(fmt.Sprintf("[Attachment: %s, %s]", name, text.Size(int64(len(content)))))
		names, contents = append(names, name), append(contents, content)
	}
	if len(lost) > 0 {
		w.Note("Not unpacked, because they are damaged or not within this PDF: " + strings.Join(text.Within(lost, 400), ", ") + ".")
	}
	for i, name := range names {
		if err := members.deliver(name, bytes.NewReader(contents[i])); err != nil {
			return err
		}
	}
	return nil
}
