package pdf

import (
	"io"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// Highlight is an annotation that is to be made.
type Highlight struct {
	Page   int
	Places []Place
	Note   string
}

// Annotate writes a copy of a PDF with highlights.
func Annotate(data []byte, cacheFolder string, highlights []Highlight, out io.Writer) error {
	f, err := open(data, cacheFolder)
	if err != nil {
		return err
	}
	defer f.close()
	for _, h := range highlights {
		f.highlight(h)
	}
	_, err = f.engine.FPDF_SaveAsCopy(&requests.FPDF_SaveAsCopy{Document: f.ref, Flags: requests.SaveFlagNoIncremental, FileWriter: out})
	return err
}

func (f *file) highlight(h Highlight) {
	page := f.page(h.Page)
	request := &requests.FPDFPage_CreateAnnot{Page: page, Subtype: enums.FPDF_ANNOT_SUBTYPE_HIGHLIGHT}
	ref := must(f.engine.FPDFPage_CreateAnnot(request)).Annotation
	var whole box
	for i, place := range h.Places {
		q := f.quadOf(page, place)
		must(f.engine.FPDFAnnot_AppendAttachmentPoints(&requests.FPDFAnnot_AppendAttachmentPoints{Annotation: ref, AttachmentPoints: q}))
		b := between(q.X1, q.Y1, q.X4, q.Y4)
		if i == 0 {
			whole = b
		}
		whole = whole.with(b)
	}
	rect := structs.FPDF_FS_RECTF{Left: whole.left, Top: -whole.top, Right: whole.right, Bottom: -whole.bottom}
	must(f.engine.FPDFAnnot_SetRect(&requests.FPDFAnnot_SetRect{Annotation: ref, Rect: rect}))
	must(f.engine.FPDFAnnot_SetColor(&requests.FPDFAnnot_SetColor{
		Annotation: ref, ColorType: enums.FPDFANNOT_COLORTYPE_Color, R: 255, G: 221, B: 64, A: 255,
	}))
	must(f.engine.FPDFAnnot_SetFlags(&requests.FPDFAnnot_SetFlags{Annotation: ref, Flags: enums.FPDF_ANNOT_FLAG_PRINT}))
	must(f.engine.FPDFAnnot_SetStringValue(&requests.FPDFAnnot_SetStringValue{Annotation: ref, Key: "T", Value: "Werkbank"}))
	must(f.engine.FPDFAnnot_SetStringValue(&requests.FPDFAnnot_SetStringValue{Annotation: ref, Key: "Contents", Value: h.Note}))
	must(f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: ref}))
}

// quadOf begins with a long side, as viewers expect of a line of text: they round the ends.
func (f *file) quadOf(page requests.Page, p Place) structs.FPDF_FS_QUADPOINTSF {
	point := func(x, y int) (float32, float32) {
		at := must(f.engine.FPDF_DeviceToPage(&requests.FPDF_DeviceToPage{Page: page, SizeX: Units, SizeY: Units, DeviceX: x, DeviceY: y}))
		return float32(at.PageX), float32(at.PageY)
	}
	x0, y0 := point(p[0], p[1])
	x1, y1 := point(p[2], p[3])
	b := between(x0, y0, x1, y1)
	top, bottom := -b.top, -b.bottom
	if b.height() > b.width() {
		return structs.FPDF_FS_QUADPOINTSF{X1: b.left, Y1: bottom, X2: b.left, Y2: top, X3: b.right, Y3: bottom, X4: b.right, Y4: top}
	}
	return structs.FPDF_FS_QUADPOINTSF{X1: b.left, Y1: top, X2: b.right, Y2: top, X3: b.left, Y3: bottom, X4: b.right, Y4: bottom}
}
