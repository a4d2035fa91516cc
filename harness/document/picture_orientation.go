package document

import (
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// upright undoes an orientation, which is Exif's number for how the camera was held. Phones store a photograph sideways and set it.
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
