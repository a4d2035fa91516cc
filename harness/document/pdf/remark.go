package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// remarks gives a page's filled-in fields and comments, which are no part of its text layer.
func (f *file) remarks(page requests.Page, turn int) (found []word) {
	for i := range must(f.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})).Count {
		got, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a reference to nothing
		}
		if words := f.describe(got.Annotation); words != "" {
			remark := word{text: "[" + oneLine(words) + "]"}
			if place, err := f.engine.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: got.Annotation}); err == nil {
				remark.box = upright(place.Rect, turn)
			}
			found = append(found, remark)
		}
		_, _ = f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
	}
	return found
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (f *file) describe(annotation references.FPDF_ANNOTATION) string {
	value := func(key string) string {
		if got, err := f.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key}); err == nil {
			return strings.TrimSpace(got.Value)
		}
		return ""
	}
	switch must(f.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})).Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_LINK, enums.FPDF_ANNOT_SUBTYPE_POPUP:
		return ""
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		return f.field(annotation, value("AS"))
	}
	switch comment, author := value("Contents"), value("T"); {
	case comment == "":
		return ""
	case author == "":
		return "Comment: " + comment
	default:
		return "Comment by " + author + ": " + comment
	}
}

// field describes a form field that has a value. Only boxes and radio buttons have a state.
func (f *file) field(widget references.FPDF_ANNOTATION, state string) string {
	if f.form == "" {
		request := &requests.FPDFDOC_InitFormFillEnvironment{Document: f.ref, FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
			FFI_ExecuteNamedAction: func(string) {},
		}}
		f.form = must(f.engine.FPDFDOC_InitFormFillEnvironment(request)).FormHandle
	}
	got, err := f.engine.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: widget})
	if err != nil || state == "Off" || strings.TrimSpace(got.FormFieldValue) == "" {
		return ""
	}
	var label, name string
	ofLabel := &requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: f.form, Annotation: widget}
	if got, err := f.engine.FPDFAnnot_GetFormFieldAlternateName(ofLabel); err == nil {
		label = strings.TrimSpace(got.FormFieldAlternateName)
	}
	ofName := &requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: widget}
	if got, err := f.engine.FPDFAnnot_GetFormFieldName(ofName); err == nil {
		name = got.FormFieldName
	}
	return "Field " + strings.TrimSuffix(cmp.Or(label, name), ":") + ": " + got.FormFieldValue
}
