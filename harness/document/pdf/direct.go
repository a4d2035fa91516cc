package pdf

import (
	"context"
	"encoding/binary"
	"math"
	"reflect"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
)

// direct calls PDFium's C functions without go-pdfium's wrappers, for what is asked of every letter and every line.
// The wrappers allocate in the instance for each call, and keep a handle for each object until the file is closed.
// go-pdfium's types for this are internal, hence the reflection. Every test of a PDF fails if they change.
type direct struct {
	inner  reflect.Value
	memory interface {
		Read(offset, count uint32) ([]byte, bool)
	}
	out   uint64 // room in the instance for a call's results
	stack [8]uint64

	charBox, charObject, charOrigin, charMatrix, charSize, charCode, charGuessed function
	pageObject, formObject, formObjects, kind, bounds, matrix                    function
	drawMode, fillColour, strokeColour, segments, segment, point, stepOf         function
	renderMode, setActive, setMatrix                                             function
	clipPath, clipPaths, clipSegments, clipSegment                               function
}

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

const outSize = 64

func newDirect(engine pdfium.Pdfium) *direct {
	d := &direct{inner: reflect.ValueOf(engine.GetImplementation())}
	reflect.ValueOf(&d.memory).Elem().Set(d.inner.Elem().FieldByName("Module").MethodByName("Memory").Call(nil)[0])
	find := func(name string) function {
		return d.inner.MethodByName("Fn").Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
	}
	d.charBox, d.charObject = find("FPDFText_GetLooseCharBox"), find("FPDFText_GetTextObject")
	d.charOrigin, d.charMatrix = find("FPDFText_GetCharOrigin"), find("FPDFText_GetMatrix")
	d.charSize, d.charCode = find("FPDFText_GetFontSize"), find("FPDFText_GetUnicode")
	d.charGuessed = find("FPDFText_IsGenerated")
	d.pageObject, d.formObject, d.formObjects = find("FPDFPage_GetObject"), find("FPDFFormObj_GetObject"), find("FPDFFormObj_CountObjects")
	d.kind, d.bounds, d.matrix = find("FPDFPageObj_GetType"), find("FPDFPageObj_GetBounds"), find("FPDFPageObj_GetMatrix")
	d.drawMode, d.fillColour = find("FPDFPath_GetDrawMode"), find("FPDFPageObj_GetFillColor")
	d.strokeColour, d.segments = find("FPDFPageObj_GetStrokeColor"), find("FPDFPath_CountSegments")
	d.segment, d.point, d.stepOf = find("FPDFPath_GetPathSegment"), find("FPDFPathSegment_GetPoint"), find("FPDFPathSegment_GetType")
	d.renderMode, d.setActive = find("FPDFTextObj_GetTextRenderMode"), find("FPDFPageObj_SetIsActive")
	d.setMatrix = find("FPDFPageObj_SetMatrix")
	d.clipPath, d.clipPaths = find("FPDFPageObj_GetClipPath"), find("FPDFClipPath_CountPaths")
	d.clipSegments, d.clipSegment = find("FPDFClipPath_CountPathSegments"), find("FPDFClipPath_GetPathSegment")
	d.out = d.ask(find("malloc"), outSize)
	return d
}

func (d *direct) pageAddress(ref references.FPDF_PAGE) uint64 { return d.address("pageRefs", ref) }

func (d *direct) textAddress(ref references.FPDF_TEXTPAGE) uint64 {
	return d.address("textPageRefs", ref)
}

func (d *direct) address(table string, ref any) uint64 {
	return d.inner.Elem().FieldByName(table).MapIndex(reflect.ValueOf(ref)).Elem().FieldByName("handle").Elem().Uint()
}

// call panics as must does.
func (d *direct) call(f function, arguments ...uint64) uint64 {
	copy(d.stack[:], arguments)
	if err := f.CallWithStack(context.Background(), d.stack[:]); err != nil {
		panic(err)
	}
	return d.stack[0]
}

// ask is call for a result of 32 bits.
func (d *direct) ask(f function, arguments ...uint64) uint64 {
	return uint64(uint32(d.call(f, arguments...)))
}

// results is what the last call has written to out.
func (d *direct) results() results {
	bytes, _ := d.memory.Read(uint32(d.out), outSize)
	return bytes
}

// askFour is for a function that takes an object and the addresses of up to four results.
func (d *direct) askFour(f function, object uint64) (r results, ok bool) {
	ok = d.ask(f, object, d.out, d.out+4, d.out+8, d.out+12) != 0
	return d.results(), ok
}

type results []byte

func (r results) whole(i int) uint32 { return binary.LittleEndian.Uint32(r[4*i:]) }

func (r results) float(i int) float32 { return bounded(math.Float32frombits(r.whole(i))) }

func (r results) double(i int) float32 {
	return bounded(float32(math.Float64frombits(binary.LittleEndian.Uint64(r[8*i:]))))
}

func (r results) matrix() matrix {
	return matrix{r.float(0), r.float(1), r.float(2), r.float(3), r.float(4), r.float(5)}
}

// bounded keeps infinities and NaN out of the layout.
func bounded(v float32) float32 {
	if v > -1e7 && v < 1e7 {
		return v
	}
	return 0
}
