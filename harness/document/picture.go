package document

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	_ "golang.org/x/image/bmp" // likewise
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // likewise
	_ "golang.org/x/image/webp" // likewise

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// maxSide is a picture's longer side at most, in pixels.
const maxSide = 1600

// maxPixels keeps a decoded image within the child's memory.
const maxPixels = 110_000_000

func undecodableImage() error {
	return fault.New(fault.Invalid, "This image is damaged, or of a variant that is not supported. "+
		"Convert it to JPEG or PNG and upload that.")
}

// extractPicture writes what an image is, in place of the text that it does not have.
func extractPicture(in *input, w *markup.Writer) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(in.data))
	if err != nil {
		return undecodableImage()
	}
	if orientation(in.data, format) > 4 {
		config.Width, config.Height = config.Height, config.Width
	}
	w.Section("page 1")
	w.Line(fmt.Sprintf("[%s image, %d × %d pixels.]", strings.ToUpper(format), config.Width, config.Height))
	w.Note("An image has no text layer. `view_image {file_path}` reads it.")
	if _, more := firstTIFFDirectory(in.data); format == "tiff" && more {
		w.Note("This TIFF has more pages, and only the first can be shown. Convert it to a PDF and upload that.")
	}
	return nil
}

// shrinkImage writes an image file upright, on white, and no larger than maxSide.
func shrinkImage(in *input, out io.Writer) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(in.data))
	switch {
	case err != nil:
		return undecodableImage()
	case in.Page > 1:
		return fault.New(fault.Invalid, "An image has no page %d; ask for page 1.", in.Page)
	case int64(config.Width)*int64(config.Height) > maxPixels:
		return fault.New(fault.TooLarge, "This image has %d × %d pixels; the limit is %d megapixels. "+
			"Scale it down and upload that.", config.Width, config.Height, maxPixels/1_000_000)
	}
	original, _, err := image.Decode(bytes.NewReader(in.data))
	if err != nil {
		return undecodableImage()
	}
	size := original.Bounds().Size()
	if longer := max(size.X, size.Y); longer > maxSide {
		size = image.Pt(max(size.X*maxSide/longer, 1), max(size.Y*maxSide/longer, 1))
	}
	paper := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(paper, paper.Rect, original, original.Bounds(), draw.Over, nil)
	return encodePicture(upright(paper, orientation(in.data, format)), out)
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
