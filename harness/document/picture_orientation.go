package document

import (
	"bytes"
	"encoding/binary"
	"image"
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
	if orientation < 2 || orientation > 8 {
		return from
	}
	width, height := from.Rect.Dx(), from.Rect.Dy()
	transposed := orientation > 4
	if transposed {
		width, height = height, width
	}
	to := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			u, v := x, y
			if orientation%4 >= 2 { // 2, 3, 6 and 7
				u = width - 1 - x
			}
			if orientation%4 == 3 || orientation%4 == 0 {
				v = height - 1 - y
			}
			if transposed {
				u, v = v, u
			}
			to.SetRGBA(x, y, from.RGBAAt(u, v))
		}
	}
	return to
}
