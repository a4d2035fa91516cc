package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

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
