package chart

import (
	"math"
	"strings"
)

const plotHeight = 300.0

// frame is a plot with its values going up.
type frame struct {
	left, right, top, bottom float64
	across, up               axis
}

func (f frame) x(v float64) float64 { return f.across.at(v, f.left, f.right) }
func (f frame) y(v float64) float64 { return f.up.at(v, f.bottom, f.top) }

// plotSides leaves room for the labels of the values.
func plotSides(up axis) (left, right float64) {
	return margin + widest(up.labels) + 10, pageWidth - margin - 8
}

// frame draws the grid, the labels and the titles of both axes.
func (c *canvas) frame(d *data, across, up axis) frame {
	c.axisTitle(margin, "start", d.valueTitle())
	f := frame{top: c.y + 12, bottom: c.y + 12 + plotHeight, across: across, up: up}
	f.left, f.right = plotSides(up)
	for i, v := range up.ticks {
		c.line(f.left, f.y(v), f.right, f.y(v), gridColor(v))
		c.label(f.left-10, f.y(v), "end", "", up.labels[i])
	}
	// Labels that do not all fit are thinned out evenly.
	every, room := 1, f.right-f.left
	if len(across.ticks) > 1 {
		room = f.x(across.ticks[1]) - f.x(across.ticks[0])
	}
	if !fitBelow(across.labels, room) {
		every = int(math.Ceil((min(widest(across.labels), 130) + 14) / room))
	}
	rows := 1
	for i := 0; i < len(across.ticks); i += every {
		x := f.x(across.ticks[i])
		c.line(x, f.bottom, x, f.bottom+5, rule)
		lines := wrap(across.labels[i], min(room*float64(every), f.right-f.left)-labelGap, 2)
		half := widest(lines)/2 + 4
		for n, line := range lines {
			c.label(min(max(x, half), pageWidth-half), f.bottom+17+float64(n)*lineHeight, "middle", "", line)
		}
		rows = max(rows, len(lines))
	}
	c.y = f.bottom + 17 + float64(rows)*lineHeight
	c.axisTitle((f.left+f.right)/2, "middle", d.X)
	return f
}

const labelGap = 8

// fitBelow reports whether every label fits into room whole, on two lines at most and with no word broken.
func fitBelow(labels []string, room float64) bool {
	for _, label := range labels {
		if strings.Join(wrap(label, room-labelGap, 2), " ") != label {
			return false
		}
	}
	return true
}

func gridColor(v float64) string {
	if v == 0 {
		return rule
	}
	return grid
}
