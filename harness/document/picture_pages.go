package document

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/werkbank/werkbank/harness/fault"
)

const maxImagePages = 5000

// imagePage is one picture of an image file. Only a TIFF has several.
type imagePage struct {
	orientation int
	pixelHeight float64 // in pixels' widths: a fax has half as many lines to the inch as it has dots
	// header, in the place of a TIFF's own, makes this page the first, which is all that the decoder reads.
	header []byte
}

// open gives the file as one that begins with this page.
func (p imagePage) open(data []byte) io.Reader {
	return io.MultiReader(bytes.NewReader(p.header), bytes.NewReader(data[len(p.header):]))
}

// imagePages lists at least one page. It is for the decoder to say whether that is sound.
func imagePages(data []byte) ([]imagePage, error) {
	pages := tiffPages(data)
	if len(pages) > maxImagePages {
		return nil, fault.New(fault.TooLarge, "This TIFF has more than the limit of %d pages. %s", maxImagePages, splitIt)
	} else if len(pages) > 0 {
		return pages, nil
	}
	only := imagePage{pixelHeight: 1}
	if described := tiffPages(exifOf(data)); len(described) > 0 {
		only.orientation = described[0].orientation
	}
	return []imagePage{only}, nil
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

// tiffFile is the bytes of a TIFF. What lies outside them reads as 0.
type tiffFile struct {
	data  []byte
	order binary.ByteOrder
}

func (t tiffFile) short(at int64) int64 {
	if at+2 > int64(len(t.data)) {
		return 0
	}
	return int64(t.order.Uint16(t.data[at:]))
}

func (t tiffFile) long(at int64) int64 {
	if at+4 > int64(len(t.data)) {
		return 0
	}
	return int64(t.order.Uint32(t.data[at:]))
}

const tiffEntrySize = 12

// tiffPages follows a TIFF's directories, but for thumbnails, to one more than maxImagePages. Any other file has none.
// A directory beyond the end of a file that was cut off counts, so that its page is known to be missing.
func tiffPages(data []byte) (pages []imagePage) {
	t := tiffFile{data, binary.LittleEndian}
	if bytes.HasPrefix(data, []byte("MM\x00*")) {
		t.order = binary.BigEndian
	} else if !bytes.HasPrefix(data, []byte("II*\x00")) {
		return nil
	}
	seen := map[int64]bool{0: true}
	for at := t.long(4); !seen[at] && len(pages) <= maxImagePages && len(seen) < 4*maxImagePages; {
		seen[at] = true
		if page, isThumbnail := t.page(at); !isThumbnail {
			pages = append(pages, page)
		}
		at = t.long(at + 2 + tiffEntrySize*t.short(at))
	}
	return pages
}

func (t tiffFile) page(directory int64) (page imagePage, isThumbnail bool) {
	const (
		subfileType, orientation, xResolution, yResolution = 254, 274, 282, 283
		entriesRead                                        = 64 // they are sorted, and these come early
	)
	page = imagePage{pixelHeight: 1, header: bytes.Clone(t.data[:8])}
	t.order.PutUint32(page.header[4:], uint32(directory))
	resolution := map[int64]float64{}
	for i := range min(t.short(directory), entriesRead) {
		entry := directory + 2 + tiffEntrySize*i
		switch tag, value := t.short(entry), entry+8; tag {
		case subfileType:
			isThumbnail = t.long(value)&1 != 0
		case orientation:
			page.orientation = int(t.short(value))
		case xResolution, yResolution:
			resolution[tag] = float64(t.long(t.long(value))) / float64(t.long(t.long(value)+4))
		}
	}
	if ratio := resolution[xResolution] / resolution[yResolution]; ratio >= 0.25 && ratio <= 4 {
		page.pixelHeight = ratio
	}
	return page, isThumbnail
}
