// Package pdf reads a PDF's text and draws its pages, with PDFium compiled to WebAssembly.
// Its functions take a folder in which to keep the compiled engine, which may be empty.
package pdf

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// A gap is why a page's text is not, or not all, there.
type gap int

const (
	none gap = iota
	scanned
	mostlyScanned
	garbled
	partlyGarbled
	unreadable
)

const cure = "`view_image {file_path, pages}` reads such pages as pictures."

// gaps holds the line that stands in the page, and the note that follows a list of pages.
var gaps = [...]struct{ line, note string }{
	scanned: {"[This page has no text layer: it is a scan or a picture.]", "no text layer (a scan or a picture). " + cure},
	mostlyScanned: {"[Most of this page is a scan or a picture, whose words are not in this text.]",
		"mostly a scan or a picture, with little text. " + cure},
	garbled: {"[This page's text cannot be decoded: its fonts do not say which letters they draw.]",
		"the text cannot be decoded, because the fonts do not say which letters they draw. " + cure},
	partlyGarbled: {"[Part of this page's text cannot be decoded, and is wrong or shown as \uFFFD.]",
		"part of the text cannot be decoded. " + cure},
	unreadable: {"[This page is damaged and cannot be read.]", "damaged and not read. Get a new copy of the file."},
}

// Extract writes the text of every page, and then hands the attached files, if there are any, to unpack.
func Extract(data []byte, cacheFolder string, w *markup.Writer, unpack func([]Attachment) error) error {
	f, err := open(data, cacheFolder)
	if err != nil {
		return err
	}
	defer f.close()
	if isDamaged(data, w.MaxUnpacked) {
		w.Note("This PDF is damaged or incomplete, so some of its text may be missing or wrong. Get a new copy and upload that.")
	}
	f.noteDynamicForm(w)
	pinned := map[int][]int{}
	var lacking [len(gaps)][]int
	for number, page := range f.readPages(data, cacheFolder) {
		w.Progress(fmt.Sprintf("Page %d of %d", number, f.pages))
		w.Section(fmt.Sprint("page ", number))
		lines, why := page.lines, page.why
		if len(page.pinned) > 0 {
			pinned[number] = page.pinned
		}
		for _, line := range lines {
			w.Line(line)
		}
		if w.Table != nil {
			for _, table := range page.tables {
				w.Table(table)
			}
		}
		if why != none && why != unreadable {
			w.Scan(number)
		}
		if why != none {
			w.Line(gaps[why].line)
			lacking[why] = append(lacking[why], number)
		} else if len(lines) == 0 {
			w.Line("[This page is blank.]")
		}
	}
	if len(lacking[unreadable]) == f.pages {
		return errors.New("no page can be read")
	}
	for why, pages := range lacking {
		if len(pages) > 0 {
			w.Note(fmt.Sprintf("%s of %d: %s", spans(pages), f.pages, gaps[why].note))
		}
	}
	if attached := f.attachments(pinned); len(attached) > 0 {
		return unpack(attached)
	}
	return nil
}

func (f *file) noteDynamicForm(w *markup.Writer) {
	kind, err := f.engine.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: f.ref})
	if err == nil && kind.FormType == enums.FPDF_FORMTYPE_XFA_FULL {
		w.Note("This is a dynamic (XFA) form, whose content is not on its pages. Print it to a new PDF in Adobe Reader and upload that.")
	}
}

// spans writes ascending numbers as "Pages 1-3, 7".
func spans(pages []int) string {
	if len(pages) == 1 {
		return fmt.Sprint("Page ", pages[0])
	}
	var parts []string
	for i := 0; i < len(pages); i++ {
		first := pages[i]
		for i+1 < len(pages) && pages[i+1] == pages[i]+1 {
			i++
		}
		part := fmt.Sprint(first)
		if pages[i] > first {
			part += fmt.Sprint("-", pages[i])
		}
		parts = append(parts, part)
	}
	return "Pages " + strings.Join(text.Within(parts, 400), ", ")
}

// Draw renders a page, counted from 1, with its comments and form fields, and its longer side of the given pixels.
func Draw(data []byte, cacheFolder string, number, side int) (image.Image, error) {
	f, err := open(data, cacheFolder)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if number < 1 || number > f.pages {
		return nil, fault.New(fault.Invalid, "This PDF has no page %d; give one from 1 to %d.", number, f.pages)
	}
	pixels, release, err := f.render(requests.RenderPageInPixels{
		Page: f.page(number), Width: side, Height: side, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
	})
	if err != nil {
		return nil, err
	}
	defer release()
	paper := image.NewRGBA(pixels.Rect)
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, pixels, image.Point{}, draw.Over)
	return paper, nil
}

// render draws a page without its paper. The pixels lie in the instance's memory until they are released.
func (f *file) render(request requests.RenderPageInPixels) (pixels *image.NRGBA, release func(), err error) {
	drawn, err := f.engine.RenderPageInPixels(&request)
	if err != nil {
		return nil, nil, err
	}
	p := drawn.Result.RenderedImage.(*image.RGBA) // though PDFium does not multiply them by their alpha
	return &image.NRGBA{Pix: p.Pix, Stride: p.Stride, Rect: p.Rect}, drawn.Cleanup, nil
}
