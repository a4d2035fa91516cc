package document

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strings"

	_ "golang.org/x/image/bmp" // likewise
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/tiff" // likewise
	_ "golang.org/x/image/webp" // likewise

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/fault"
)

// maxSide is the longer side of a picture that is shown, in pixels.
const maxSide = 1600

// maxPixels keeps a decoded image within the child's memory.
const maxPixels = 110_000_000

// pictureSize says how large a page is wanted, in pixels.
type pictureSize struct {
	longer int // side
	// across, if set, is the shorter side of a strip such as a till roll or a whole web page, which then gets up to length.
	across, length int
	enlarge        float64 // how many times an image may be
}

var wholePicture = pictureSize{longer: maxSide, enlarge: 1}

func isStrip(size image.Point) bool { return 2*max(size.X, size.Y) > 5*min(size.X, size.Y) }

// scale is the factor that brings a picture to this size.
func (p pictureSize) scale(size image.Point) float64 {
	longer, shorter := float64(max(size.X, size.Y)), float64(min(size.X, size.Y))
	if p.across > 0 && isStrip(size) {
		return min(float64(p.across)/shorter, float64(p.length)/longer)
	}
	return float64(p.longer) / longer
}

// drawer gives a document's page, counted from 1, upright and on white.
type drawer func(in *input, page int, size pictureSize) (*image.RGBA, error)

// servePictures answers the requests that need a page's picture.
func (in *input) servePictures(drawPage drawer) error {
	switch {
	case len(in.Recognise) > 0:
		return in.recognisePages(drawPage)
	case in.Tiles:
		return in.sendTiles(drawPage)
	}
	picture, err := drawPage(in, in.Page, wholePicture)
	if err != nil {
		return err
	}
	return encodePicture(picture, in.streams.Out)
}

func drawPDFPage(in *input, page int, size pictureSize) (*image.RGBA, error) {
	drawn, err := pdf.Draw(in.data, in.Cache, page, size.longer)
	if err == nil && size.across > 0 && isStrip(drawn.Bounds().Size()) {
		drawn, err = pdf.Draw(in.data, in.Cache, page, int(float64(size.longer)*size.scale(drawn.Bounds().Size())))
	}
	if err != nil {
		return nil, err
	}
	paper := image.NewRGBA(drawn.Bounds())
	draw.Draw(paper, paper.Rect, drawn, drawn.Bounds().Min, draw.Src)
	return paper, nil
}

func undecodableImage() error {
	return fault.New(fault.Invalid, "This image is damaged, or of a variant that is not supported. "+
		"Convert it to JPEG or PNG and upload that.")
}

// imageNote is hidden from people, to whom it is no news.
const imageNote = "An image has no text layer. `view_image {file_path}` reads it."

// extractPicture writes what an image is, in place of the text that it does not have.
func extractPicture(in *input, w *markup.Writer) error {
	pages, err := imagePages(in.data)
	if err != nil {
		return err
	}
	for i, page := range pages {
		stored, format, err := page.describe()
		if err != nil && i == 0 {
			return undecodableImage()
		}
		if page.orientation > 4 {
			stored.X, stored.Y = stored.Y, stored.X
		}
		w.Section(fmt.Sprint("page ", i+1))
		w.Scan(i + 1)
		if err != nil {
			w.Line("[This page is damaged, or of a variant that is not supported.]")
		} else {
			w.Line(fmt.Sprintf("[%s image, %d × %d pixels.]", strings.ToUpper(format), stored.X, stored.Y))
		}
	}
	if len(pages) == 1 {
		w.Note(imageNote)
	} else {
		w.Note(fmt.Sprintf("The %d pages of this TIFF have no text layer. %s", len(pages), viewAdvice))
	}
	return nil
}

func drawImage(in *input, number int, size pictureSize) (*image.RGBA, error) {
	pages, err := imagePages(in.data)
	if err != nil {
		return nil, err
	} else if number > len(pages) {
		return nil, fault.New(fault.Invalid, "This image has no page %d; its last is page %d.", number, len(pages))
	}
	page := pages[max(number, 1)-1]
	stored, _, err := page.describe()
	switch {
	case err != nil || stored.X < 1 || stored.Y < 1:
		return nil, undecodableImage()
	case int64(stored.X)*int64(stored.Y) > maxPixels:
		return nil, fault.New(fault.TooLarge, "This image has %d × %d pixels; the limit is %d megapixels. "+
			"Scale it down and upload that.", stored.X, stored.Y, maxPixels/1_000_000)
	}
	original, err := page.decode()
	if err != nil {
		return nil, undecodableImage()
	}
	width, height := float64(stored.X), float64(stored.Y)*page.pixelHeight
	scale := min(size.scale(image.Pt(int(width), int(math.Ceil(height)))), size.enlarge)
	paper := scaled(original, image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1)))
	return upright(paper, page.orientation), nil
}

func whitePaper(size image.Point) *image.RGBA {
	paper := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	return paper
}

// scaled uses Transform, since a kernel's Scale takes 32 bytes of memory for each pixel.
func scaled(original image.Image, size image.Point) *image.RGBA {
	paper, from := whitePaper(size), original.Bounds()
	x, y := float64(size.X)/float64(from.Dx()), float64(size.Y)/float64(from.Dy())
	var method draw.Transformer = draw.ApproxBiLinear
	if min(x, y) < 0.49 { // that would pass over thin strokes
		method = draw.BiLinear
	}
	method.Transform(paper, f64.Aff3{x, 0, -x * float64(from.Min.X), 0, y, -y * float64(from.Min.Y)}, original, from, draw.Over, nil)
	return paper
}

// encodePicture writes PNG, which keeps print sharp, unless the picture is like a photograph.
func encodePicture(picture image.Image, out io.Writer) error {
	var lossless bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&lossless, picture); err != nil {
		return err
	}
	if lossless.Len() > 600<<10 {
		return jpeg.Encode(out, picture, &jpeg.Options{Quality: 85})
	}
	_, err := lossless.WriteTo(out)
	return err
}
