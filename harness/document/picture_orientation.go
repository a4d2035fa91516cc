package document

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// orientation is Exif's number for how the camera was held. Phones store a photograph sideways and set this.
func orientation(data []byte, format string) int {
	if format == "jpeg" {
		_, data, _ = bytes.Cut(data[:min(len(data), 128<<10)], []byte("Exif\x00\x00"))
	}
	value, _ := firstTIFFDirectory(data)
	return value
}

// firstTIFFDirectory reads the structure that TIFF and Exif share, and reports whether another directory follows.
func firstTIFFDirectory(data []byte) (orientation int, more bool) {
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(data, []byte("MM")) {
		order = binary.BigEndian
	}
	if len(data) < 8 || order.Uint16(data[2:]) != 42 || int64(order.Uint32(data[4:]))+2 > int64(len(data)) {
		return 0, false
	}
	data = data[order.Uint32(data[4:]):]
	entries, data := order.Uint16(data), data[2:]
	for ; entries > 0 && len(data) >= 12; entries, data = entries-1, data[12:] {
		if order.Uint16(data) == 0x0112 {
			orientation = int(order.Uint16(data[8:]))
		}
	}
	return orientation, len(data) >= 4 && order.Uint32(data) != 0
}

func upright(from *image.RGBA, orientation int) *image.RGBA {
	width, height := float64(from.Rect.Dx()), float64(from.Rect.Dy())
	transform, needed := map[int]f64.Aff3{
		2: {-1, 0, width, 0, 1, 0}, 3: {-1, 0, width, 0, -1, height}, 4: {1, 0, 0, 0, -1, height},
		5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, height, 1, 0, 0}, 7: {0, -1, height, -1, 0, width}, 8: {0, 1, 0, -1, 0, width},
	}[orientation]
	if !needed {
		return from
	}
	if orientation > 4 {
		width, height = height, width
	}
	to := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	draw.NearestNeighbor.Transform(to, transform, from, from.Rect, draw.Src, nil)
	return to
}
