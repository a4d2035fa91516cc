package chart

import (
	"math"
	"slices"
)

// bars stand upright if their labels fit below them, or are a sequence that can be thinned out.
// Otherwise they lie, so that each keeps its name.
func bars(c *canvas, d *data) error {
	lo, hi := extent(d.series...)
	values, labels := numberAxis(min(lo, 0)*1.06, max(hi, 0)*1.06, allWhole(d.series...)), d.labels()
	left, right := plotSides(values)
	_, places, ordered := continuous(d.x)
	if fitBelow(labels, (right-left)/float64(len(labels))) || ordered && slices.IsSorted(places) && evenly(places) {
		upright(c, d, labels, values)
	} else {
		lying(c, d, labels, numberAxis(min(lo, 0), max(hi, 0), allWhole(d.series...)))
	}
	return nil
}

// evenly reports whether a reader can tell the places without labels from those with. Months differ a little in length.
func evenly(places []float64) bool {
	for i := 2; i < len(places); i++ {
		if ratio := (places[i] - places[i-1]) / (places[1] - places[0]); math.IsNaN(ratio) || ratio < 0.85 || ratio > 1.15 {
			return false
		}
	}
	return true
}

func (c *canvas) bar(x1, y1, x2, y2 float64, color, tip string) {
	c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s">%s</rect>`,
		min(x1, x2), min(y1, y2), math.Abs(x2-x1), math.Abs(y2-y1), color, tip)
}

const valueStyle = ` font-size="12" fill="` + ink + `"`

// valueRoom is the width of the widest label among the values that have the sign.
func valueRoom(d *data, spell func(float64) string, negative bool) (width float64) {
	for _, v := range slices.Concat(d.series...) {
		if !math.IsNaN(v) && v < 0 == negative {
			width = max(width, measure(spell(v)))
		}
	}
	return width
}

func upright(c *canvas, d *data, labels []string, values axis) {
	f, spell, n := c.frame(d, categoryAxis(labels), values), valueLabels(d.series...), float64(len(d.series))
	band := f.x(1) - f.x(0)
	width := min(band*0.76/n, 84)
	room := width
	if n == 1 {
		room = band - 4
	}
	labelled := max(valueRoom(d, spell, false), valueRoom(d, spell, true)) <= room
	for s, series := range d.series {
		for i, v := range series {
			if math.IsNaN(v) {
				continue
			}
			x := f.x(float64(i)) + (float64(s)-n/2)*width
			c.bar(x+width*0.03, f.y(0), x+width*0.97, f.y(v), palette[s], tip(labels[i], d.Y[s], v))
			if labelled {
				c.label(x+width/2, f.y(v)-math.Copysign(9, v), "middle", valueStyle, spell(v))
			}
		}
	}
}

func lying(c *canvas, d *data, labels []string, values axis) {
	const thickness = 16.0
	spell, n := valueLabels(d.series...), float64(len(d.series))
	nameWidth, band := min(widest(labels), 240), n*thickness+8
	if widest(labels) > nameWidth {
		band = max(band, 2*lineHeight+4)
	}
	left := margin + nameWidth + 10 + valueRoom(d, spell, true)
	right := pageWidth - margin - max(valueRoom(d, spell, false), widest(values.labels)/2)
	c.axisTitle(margin, "start", d.X)
	top, bottom := c.y, c.y+band*float64(len(labels))
	every := int(math.Ceil((widest(values.labels) + labelGap) * float64(len(values.ticks)-1) / (right - left)))
	for i, v := range values.ticks {
		x := values.at(v, left, right)
		c.line(x, top, x, bottom, gridColor(v))
		if i%every == 0 {
			c.label(x, bottom+14, "middle", "", values.labels[i])
		}
	}
	for i, label := range labels {
		middle, lines := top+band*(float64(i)+0.5), wrap(label, nameWidth, 2)
		for j, line := range lines {
			c.label(margin+nameWidth, middle+(float64(j)-float64(len(lines)-1)/2)*(lineHeight-2), "end", "", line)
		}
		for s, series := range d.series {
			v, y := series[i], middle+(float64(s)-n/2)*thickness
			if math.IsNaN(v) {
				continue
			}
			x := values.at(v, left, right)
			c.bar(values.at(0, left, right), y+0.5, x, y+thickness-0.5, palette[s], tip(label, d.Y[s], v))
			if v < 0 {
				c.label(x-5, y+thickness/2, "end", valueStyle, spell(v))
			} else {
				c.label(x+5, y+thickness/2, "start", valueStyle, spell(v))
			}
		}
	}
	c.y = bottom + 30
	c.axisTitle((left+right)/2, "middle", d.valueTitle())
}
