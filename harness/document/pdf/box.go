package pdf

import "github.com/klippa-app/go-pdfium/structs"

// box is a place on the page, in points. y grows downwards.
type box struct{ left, top, right, bottom float32 }

// between takes two corners in the PDF's own space, where y grows upwards.
func between(x0, y0, x1, y1 float32) box {
	if x0 > x1 {
		x0, x1 = x1, x0
	}
	if y0 > y1 {
		y0, y1 = y1, y0
	}
	return box{x0, -y1, x1, -y0}
}

func boxOf(r structs.FPDF_FS_RECTF) box {
	return between(bounded(r.Left), bounded(r.Top), bounded(r.Right), bounded(r.Bottom))
}

// upright gives the place as it is read, if the text is rotated clockwise by so many quarter turns.
func (b box) upright(turn int) box {
	for range turn & 3 {
		b = box{b.top, -b.right, b.bottom, -b.left}
	}
	return b
}

func (b box) width() float32 { return b.right - b.left }

func (b box) height() float32 { return b.bottom - b.top }

func (b box) centre() float32 { return (b.left + b.right) / 2 }

func (b box) middle() float32 { return (b.top + b.bottom) / 2 }

func (b box) with(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

func (b box) has(x, y float32) bool {
	return x >= b.left && x <= b.right && y >= b.top && y <= b.bottom
}

// holds reports whether the midpoint of o is inside.
func (b box) holds(o box) bool { return b.has(o.centre(), o.middle()) }

// across is the horizontal gap to o, and down the vertical one. They are negative for an overlap.
func (b box) across(o box) float32 { return max(b.left, o.left) - min(b.right, o.right) }

func (b box) down(o box) float32 { return max(b.top, o.top) - min(b.bottom, o.bottom) }

// level reports whether the two stand on one line.
func (b box) level(o box) bool { return -b.down(o) > 0.55*min(b.height(), o.height()) }

func near(a, b, within float32) bool { return a-b <= within && b-a <= within }

// matrix is a PDF's transformation.
type matrix struct{ a, b, c, d, e, f float32 }

func (m matrix) apply(x, y float32) (float32, float32) {
	return bounded(m.a*x + m.c*y + m.e), bounded(m.b*x + m.d*y + m.f)
}

// then is m followed by o.
func (m matrix) then(o matrix) matrix {
	e, f := o.apply(m.e, m.f)
	return matrix{m.a*o.a + m.b*o.c, m.a*o.b + m.b*o.d, m.c*o.a + m.d*o.c, m.c*o.b + m.d*o.d, e, f}
}
