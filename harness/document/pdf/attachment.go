package pdf

import (
	"errors"
	"maps"
	"slices"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// Attachment is a file in a PDF. Its name is as the PDF has it, and so not safe to use.
type Attachment struct {
	Name string
	// Read unpacks it. It can be called only while Extract runs.
	Read func() ([]byte, error)
}

// attachments gives the files of the document, and those that are pinned to its pages by the given annotations.
func (f *file) attachments(pinned map[int][]int) (found []Attachment) {
	if total, err := f.engine.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: f.ref}); err == nil {
		for i := range total.AttachmentCount {
			if got, err := f.engine.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: f.ref, Index: i}); err == nil {
				found = append(found, f.attachment(got.Attachment))
			}
		}
	}
	for _, number := range slices.Sorted(maps.Keys(pinned)) {
		for _, index := range pinned[number] {
			pin, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: f.page(number), Index: index})
			if err != nil {
				continue
			}
			request := &requests.FPDFAnnot_GetFileAttachment{Document: f.ref, Annotation: pin.Annotation}
			if got, err := f.engine.FPDFAnnot_GetFileAttachment(request); err == nil {
				found = append(found, f.attachment(got.Attachment))
			}
			_, _ = f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: pin.Annotation})
		}
	}
	return found
}

func (f *file) attachment(ref references.FPDF_ATTACHMENT) Attachment {
	a := Attachment{Read: func() ([]byte, error) {
		got, err := f.engine.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: ref})
		if err != nil {
			return nil, err
		}
		if got.Contents == nil {
			return nil, errors.New("the PDF only refers to it")
		}
		return got.Contents, nil
	}}
	if name, err := f.engine.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: ref}); err == nil {
		a.Name = name.Name
	}
	return a
}
