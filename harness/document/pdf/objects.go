package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// pictures counts what a page draws, and gives the share of it that images cover.
func (f *file) pictures(page requests.Page) (objects int, covered float64) {
	objects = must(f.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})).Count
	for i := range objects {
		object := must(f.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})).PageObject
		if !f.holdsImage(object) {
			continue
		}
		if b, err := f.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object}); err == nil {
			covered += float64((b.Right - b.Left) * (b.Top - b.Bottom))
		}
	}
	size := must(f.engine.GetPageSize(&requests.GetPageSize{Page: page}))
	return objects, covered / (size.Width * size.Height)
}

func (f *file) holdsImage(object references.FPDF_PAGEOBJECT) bool {
	kind := must(f.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})).Type
	if kind != enums.FPDF_PAGEOBJ_FORM {
		return kind == enums.FPDF_PAGEOBJ_IMAGE
	}
	for i := range must(f.engine.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})).Count {
		inner := must(f.engine.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}))
		if f.holdsImage(inner.PageObject) {
			return true
		}
	}
	return false
}
