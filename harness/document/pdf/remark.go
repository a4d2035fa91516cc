package pdf

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// annotation is a comment, a mark or a filled-in field. None is a part of the text layer.
type annotation struct {
	box
	index           int
	quads           []box // the words that it is on
	look            look  // that it gives them
	anchor          string
	author, comment string
	field           string
	parent          int  // the index of the annotation that it answers or belongs to, or -1
	grouped         bool // with its parent, as the two halves of a replacement are
	inserts         bool
	holdsFile       bool
	drawn           bool // it is a line, by hand or with a ruler
}

// maxQuads is how many lines one annotation may mark.
const maxQuads = 1000

func (f *file) annotations(page requests.Page) (found []annotation) {
	for i := range must(f.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})).Count {
		got, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a reference to nothing
		}
		kind := must(f.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: got.Annotation})).Subtype
		if kind != enums.FPDF_ANNOT_SUBTYPE_LINK && kind != enums.FPDF_ANNOT_SUBTYPE_POPUP {
			a := f.annotation(page, got.Annotation, kind)
			a.index = i
			found = append(found, a)
		}
		_, _ = f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
	}
	return found
}

func (f *file) annotation(page requests.Page, ref references.FPDF_ANNOTATION, kind enums.FPDF_ANNOTATION_SUBTYPE) annotation {
	value := func(key string) string {
		if got, err := f.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: ref, Key: key}); err == nil {
			return oneLine(got.Value)
		}
		return ""
	}
	a := annotation{parent: -1}
	if place, err := f.engine.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: ref}); err == nil {
		a.box = boxOf(place.Rect)
	}
	if kind == enums.FPDF_ANNOT_SUBTYPE_WIDGET {
		a.field = oneLine(f.field(ref, value("AS")))
		return a
	}
	a.author, a.comment, a.grouped = value("T"), value("Contents"), value("RT") == "Group"
	if parent, err := f.engine.FPDFAnnot_GetLinkedAnnot(&requests.FPDFAnnot_GetLinkedAnnot{Annotation: ref, Key: "IRT"}); err == nil {
		request := &requests.FPDFPage_GetAnnotIndex{Page: page, Annotation: parent.LinkedAnnotation}
		if at, err := f.engine.FPDFPage_GetAnnotIndex(request); err == nil {
			a.parent = at.Index
		}
		_, _ = f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: parent.LinkedAnnotation})
	}
	switch kind {
	case enums.FPDF_ANNOT_SUBTYPE_STRIKEOUT:
		a.quads, a.look = f.quads(ref, a.box), struck
	case enums.FPDF_ANNOT_SUBTYPE_HIGHLIGHT:
		if a.quads = f.quads(ref, a.box); a.comment == "" {
			a.look = highlighted
		}
	case enums.FPDF_ANNOT_SUBTYPE_UNDERLINE, enums.FPDF_ANNOT_SUBTYPE_SQUIGGLY:
		a.quads = f.quads(ref, a.box)
	case enums.FPDF_ANNOT_SUBTYPE_CARET:
		a.inserts = true
	case enums.FPDF_ANNOT_SUBTYPE_FILEATTACHMENT:
		a.holdsFile = true
	case enums.FPDF_ANNOT_SUBTYPE_LINE, enums.FPDF_ANNOT_SUBTYPE_INK:
		a.drawn = true
	}
	return a
}

func (f *file) quads(ref references.FPDF_ANNOTATION, whole box) (found []box) {
	total := must(f.engine.FPDFAnnot_CountAttachmentPoints(&requests.FPDFAnnot_CountAttachmentPoints{Annotation: ref})).Count
	for i := range min(total, maxQuads) {
		request := &requests.FPDFAnnot_GetAttachmentPoints{Annotation: ref, Index: i}
		if got, err := f.engine.FPDFAnnot_GetAttachmentPoints(request); err == nil {
			q := got.QuadPoints
			found = append(found, between(q.X1, q.Y1, q.X4, q.Y4).with(between(q.X2, q.Y2, q.X3, q.Y3)))
		}
	}
	if len(found) == 0 {
		return []box{whole}
	}
	return found
}

// strokesOf gives the drawn annotations that are flat enough to strike out a line of text.
func strokesOf(annotations []annotation) (found []shape) {
	for _, a := range annotations {
		if a.drawn && a.height() < 14 && a.width() > 2*a.height() {
			found = append(found, shape{box: box{a.left, a.middle(), a.right, a.middle()}})
		}
	}
	return found
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// remark is a line that stands for an annotation.
type remark struct {
	box
	text  string
	field bool
}

// remarksOf writes comments as the Word reader does.
func remarksOf(annotations []annotation, turn int) (found []remark) {
	byIndex := map[int]*annotation{}
	for i := range annotations {
		byIndex[annotations[i].index] = &annotations[i]
	}
	for _, a := range annotations {
		if parent := byIndex[a.parent]; parent != nil && a.grouped {
			parent.anchor = cmp.Or(parent.anchor, a.anchor)
		}
	}
	for _, a := range annotations {
		parent := byIndex[a.parent]
		if a.field != "" {
			found = append(found, remark{a.upright(turn), "[" + a.field + "]", true})
		}
		if a.comment == "" || parent != nil && a.grouped && a.comment == parent.comment {
			continue
		}
		head := "Comment"
		if parent != nil && !a.grouped {
			head, a.box, a.anchor = "Reply", parent.box, parent.anchor
		}
		if a.author != "" {
			head += " by " + a.author
		}
		if a.inserts {
			head += " (text to insert)"
		}
		if a.anchor != "" {
			head += ` on "` + a.anchor + `"`
		}
		// Some programs copy the marked words into the comment, where they would read as words that stand.
		if a.look == struck && a.comment == a.anchor {
			continue
		}
		found = append(found, remark{a.upright(turn), "[" + head + ": " + a.comment + "]", false})
	}
	return found
}
