package document

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"

	"github.com/werkbank/werkbank/harness/fault"
)

const maxImagePages = 5000

// imagePage is one picture of an image file. Only a TIFF has several.
type imagePage struct {
	data        []byte         // the whole file
	directory   *tiffDirectory // of a TIFF
	orientation int
	pixelHeight float64 // in pixels' widths: a fax has half as many lines to the inch as it has dots
}

// imagePages lists at least one page. It is for the decoder to say whether that is sound.
func imagePages(data []byte) (pages []imagePage, err error) {
	for _, d := range tiffDirectories(data) {
		page := imagePage{data, &d, int(d.number(tagOrientation, 0)), 1}
		if ratio := d.fraction(tagXResolution) / d.fraction(tagYResolution); ratio >= 0.25 && ratio <= 4 {
			page.pixelHeight = ratio
		}
		pages = append(pages, page)
	}
	if len(pages) > maxImagePages {
		return nil, fault.New(fault.TooLarge, "This TIFF has more than the limit of %d pages. %s", maxImagePages, splitIt)
	} else if len(pages) > 0 {
		return pages, nil
	}
	only := imagePage{data: data, pixelHeight: 1}
	if described := tiffDirectories(exifOf(data)); len(described) > 0 {
		only.orientation = int(described[0].number(tagOrientation, 0))
	}
	return []imagePage{only}, nil
}

func (p imagePage) open() io.Reader {
	if p.directory == nil {
		return bytes.NewReader(p.data)
	}
	header := p.directory.header()
	return io.MultiReader(bytes.NewReader(header), bytes.NewReader(p.data[len(header):]))
}

// describe gives the size as it is stored, and the name of the format.
func (p imagePage) describe() (size image.Point, format string, err error) {
	if p.directory != nil && p.directory.isJPEG() {
		return p.directory.size(), "tiff", nil
	}
	config, format, err := image.DecodeConfig(p.open())
	return image.Pt(config.Width, config.Height), format, err
}

func (p imagePage) decode() (image.Image, error) {
	if p.directory != nil && p.directory.isJPEG() {
		return p.directory.decodeJPEG()
	}
	picture, _, err := image.Decode(p.open())
	return picture, err
}

// exifOf finds the description of a JPEG, PNG or WebP, which has the structure of a TIFF.
func exifOf(data []byte) (exif []byte) {
	const lead = "Exif\x00\x00"
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xD8")):
		_, exif, _ = bytes.Cut(data[:min(len(data), 128<<10)], []byte(lead))
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		for at := int64(8); exif == nil && at+8 <= int64(len(data)); at += 12 + int64(binary.BigEndian.Uint32(data[at:])) {
			exif = cutChunk(data[at+4:], "eXIf", 4)
		}
	case bytes.HasPrefix(data, []byte("RIFF")):
		for at := int64(12); exif == nil && at+8 <= int64(len(data)); at += 8 + (int64(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1 {
			exif = cutChunk(data[at:], "EXIF", 8)
		}
	}
	return bytes.TrimPrefix(exif, []byte(lead))
}

// cutChunk returns what follows the head of a chunk that has this name, or nil.
func cutChunk(chunk []byte, name string, head int) []byte {
	if !bytes.HasPrefix(chunk, []byte(name)) {
		return nil
	}
	return chunk[head:]
}
