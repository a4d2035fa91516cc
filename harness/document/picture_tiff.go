package document

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
)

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

func (t tiffFile) bytes(at, size int64) []byte {
	end := int64(len(t.data))
	return t.data[min(at, end):min(at+size, end)]
}

// The tags of a directory's entries.
const (
	tagSubfileType, tagWidth, tagHeight, tagCompression, tagColours = 254, 256, 257, 259, 262
	tagStripOffsets, tagOrientation, tagStripSizes                  = 273, 274, 279
	tagXResolution, tagYResolution, tagJPEGTables                   = 282, 283, 347
)

const tiffEntrySize = 12

// tiffDirectory describes one page.
type tiffDirectory struct {
	tiffFile
	at int64
}

// entry finds a tag. Its values are within the entry if they fit, and elsewhere otherwise.
func (d tiffDirectory) entry(tag int64) (at, size, count int64) {
	const entriesRead = 64 // they are sorted, and ours come early
	sizes := [...]int64{1: 1, 3: 2, 4: 4, 5: 8, 7: 1}
	for i := range min(d.short(d.at), entriesRead) {
		entry := d.at + 2 + tiffEntrySize*i
		if kind := d.short(entry + 2); d.short(entry) == tag && kind < int64(len(sizes)) {
			if at, size, count = entry+8, sizes[kind], d.long(entry+4); size*count > 4 {
				at = d.long(at)
			}
			return at, size, count
		}
	}
	return 0, 0, 0
}

// number is one of a tag's whole numbers, or 0.
func (d tiffDirectory) number(tag, index int64) int64 {
	at, size, count := d.entry(tag)
	switch {
	case index < count && size == 2:
		return d.short(at + 2*index)
	case index < count && size == 4:
		return d.long(at + 4*index)
	}
	return 0
}

func (d tiffDirectory) fraction(tag int64) float64 {
	if at, size, _ := d.entry(tag); size == 8 {
		return float64(d.long(at)) / float64(d.long(at+4))
	}
	return 0
}

// tiffDirectories lists a TIFF's pages, without thumbnails, up to one more than maxImagePages. Any other file has none.
// A directory beyond the end of a file that was cut off counts, so that its page is known to be missing.
func tiffDirectories(data []byte) (pages []tiffDirectory) {
	t := tiffFile{data, binary.LittleEndian}
	if bytes.HasPrefix(data, []byte("MM\x00*")) {
		t.order = binary.BigEndian
	} else if !bytes.HasPrefix(data, []byte("II*\x00")) {
		return nil
	}
	seen := map[int64]bool{0: true}
	for at := t.long(4); !seen[at] && len(pages) <= maxImagePages && len(seen) < 4*maxImagePages; {
		seen[at] = true
		if d := (tiffDirectory{t, at}); d.number(tagSubfileType, 0)&1 == 0 {
			pages = append(pages, d)
		}
		at = t.long(at + 2 + tiffEntrySize*t.short(at))
	}
	return pages
}

// header, in the place of the file's own, makes this page the first, which is all that the decoder reads.
func (d tiffDirectory) header() []byte {
	header := bytes.Clone(d.data[:8])
	d.order.PutUint32(header[4:], uint32(d.at))
	return header
}

// isJPEG reports whether the page is strips of JPEG, as office scanners write colour. The decoder does not know those.
func (d tiffDirectory) isJPEG() bool {
	return d.number(tagCompression, 0) == 7 && d.number(tagStripOffsets, 0) > 0
}

func (d tiffDirectory) size() image.Point {
	const most = 1 << 30
	return image.Pt(int(min(d.number(tagWidth, 0), most)), int(min(d.number(tagHeight, 0), most)))
}

func (d tiffDirectory) decodeJPEG() (image.Image, error) {
	const start, end, asRGB = "\xFF\xD8", "\xFF\xD9", "\xFF\xEE\x00\x0EAdobe\x00\x64\x00\x00\x00\x00\x00"
	at, _, count := d.entry(tagJPEGTables) // which the strips share
	head := slices.Concat([]byte(start), bytes.TrimSuffix(bytes.TrimPrefix(d.bytes(at, count), []byte(start)), []byte(end)))
	if d.number(tagColours, 0) == 2 {
		head = append(head, asRGB...)
	}
	page := image.NewRGBA(image.Rectangle{Max: d.size()})
	for i, rest := int64(0), page.Rect; !rest.Empty(); i++ {
		encoded := bytes.TrimPrefix(d.bytes(d.number(tagStripOffsets, i), d.number(tagStripSizes, i)), []byte(start))
		strip, err := jpeg.Decode(bytes.NewReader(slices.Concat(head, encoded)))
		if err != nil {
			return nil, err
		} else if strip.Bounds().Empty() {
			return nil, undecodableImage()
		}
		draw.Draw(page, rest, strip, image.Point{}, draw.Src)
		rest.Min.Y += strip.Bounds().Dy()
	}
	return page, nil
}
