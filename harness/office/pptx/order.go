package pptx

import (
	"cmp"
	"slices"

	"github.com/werkbank/werkbank/harness/office"
)

const (
	down = iota
	across
)

// placed is a shape's text, and where the shape begins and ends on each axis.
type placed struct {
	from, to [2]int
	blocks   []office.Block
}

func place(line []*office.Node, blocks []office.Block) placed {
	p := placed{blocks: blocks}
	for _, shape := range line {
		frame := cmp.Or(shape.Child("p:spPr", "a:xfrm"), shape.Child("p:grpSpPr", "a:xfrm"), shape.Child("p:xfrm"))
		if frame.Child("a:off") == nil {
			continue
		}
		for axis, name := range [...]string{down: "y", across: "x"} {
			start, size := office.Int(frame.Child("a:off").Attr(name), 0), office.Int(frame.Child("a:ext").Attr("c"+name), 0)
			// Boxes are drawn larger than their text and often overlap a little.
			margin := min(size/10, 100_000)
			if line[0].Name == "p:pic" {
				margin = size / 2 // a backdrop must not tie all that lies on it together
			}
			p.from[axis], p.to[axis] = start+margin, start+size-margin
		}
		break
	}
	return p
}

// order sorts shapes as a person reads them: it parts them at the widest empty band, into rows or into
// columns, and then each part in turn. So a column's heading stays with the text below it.
func order(shapes []placed, depth int) {
	if len(shapes) < 2 {
		return
	}
	bands := gaps(shapes, down)
	if slices.Max(gaps(slices.Clone(shapes), across)) > slices.Max(bands) {
		bands = gaps(shapes, across)
	}
	widest := slices.Max(bands)
	if widest <= 0 || depth == 32 {
		return
	}
	start := 0
	for i, gap := range bands {
		if gap >= widest-widest/10 {
			order(shapes[start:i], depth+1)
			start = i
		}
	}
	order(shapes[start:], depth+1)
}

// gaps sorts shapes along an axis, and gives the empty space before each.
func gaps(shapes []placed, axis int) []int {
	slices.SortStableFunc(shapes, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.from[axis], b.from[axis]), cmp.Compare(a.from[1-axis], b.from[1-axis]))
	})
	widths, end := make([]int, len(shapes)), shapes[0].from[axis]
	for i, shape := range shapes {
		widths[i], end = shape.from[axis]-end, max(end, shape.to[axis])
	}
	return widths
}
