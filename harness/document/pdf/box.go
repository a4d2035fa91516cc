package pdf

import "github.com/klippa-app/go-pdfium/structs"

// box is a place on the page as it is read: y grows downwards.
type box struct{ left, top, right, bottom float32 }

// upright turns a rectangle of a page whose text is rotated clockwise by so many quarter turns.
func upright(r structs.FPDF_FS_RECTF, turn int) box {
	b := box{min(r.Left, r.Right), -max(r.Top, r.Bottom), max(r.Left, r.Right), -min(r.Top, r.Bottom)}
	for range turn {
		b = box{b.top, -b.right, b.bottom, -b.left}
	}
	return b
}

func (b box) height() float32 { return b.bottom - b.top }

func (b box) middle() float32 { return (b.top + b.bottom) / 2 }

func (b box) with(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

// across is the horizontal gap to o, and down the vertical one. They are negative for an overlap.
func (b box) across(o box) float32 { return max(b.left, o.left) - min(b.right, o.right) }

func (b box) down(o box) float32 { return max(b.top, o.top) - min(b.bottom, o.bottom) }

// level reports whether the two stand on one line.
func (b box) level(o box) bool { return -b.down(o) > 0.55*min(b.height(), o.height()) }
