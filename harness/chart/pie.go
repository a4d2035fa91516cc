package chart

import (
	"fmt"
	"math"

	"github.com/werkbank/werkbank/harness/fault"
)

// pie names its slices in a list beside it, where no label can run into another.
func pie(c *canvas, d *data) error {
	const radius, listLeft, rowHeight = 140.0, 350.0, 36.0
	values, labels, spell := d.series[0], d.labels(), valueLabels(d.series...)
	total := 0.0
	for i, v := range values {
		if v < 0 {
			return fault.New(fault.Invalid, "A pie cannot show the negative value of %.40q. Draw a bar chart.", labels[i])
		} else if v > 0 {
			total += v
		}
	}
	if total == 0 {
		return fault.New(fault.Invalid, "The values add up to 0, so a pie has no slices. Draw a bar chart.")
	}
	height := max(2*radius, rowHeight*float64(len(values))) + 12
	cx, cy := margin+radius+6, c.y+height/2
	rim := func(share float64) string {
		sin, cos := math.Sincos(2 * math.Pi * share)
		return fmt.Sprintf("%.2f %.2f", cx+radius*sin, cy-radius*cos)
	}
	done, valueRight := 0.0, pageWidth-margin-64
	for i, v := range values {
		y := cy + (float64(i)-float64(len(values)-1)/2)*rowHeight
		c.swatch(listLeft, y, palette[i])
		lines := wrap(labels[i], valueRight-valueRoom(d, spell, false)-listLeft-32, 2)
		for j, line := range lines {
			c.label(listLeft+20, y+(float64(j)-float64(len(lines)-1)/2)*(lineHeight-2), "start", ` fill="`+ink+`"`, line)
		}
		if i > 0 {
			c.line(listLeft, y-rowHeight/2, pageWidth-margin, y-rowHeight/2, grid)
		}
		if math.IsNaN(v) {
			c.label(valueRight, y, "end", "", "–")
			continue
		}
		share := v / total
		c.label(valueRight, y, "end", "", spell(v))
		c.label(pageWidth-margin, y, "end", ` font-weight="600" fill="`+ink+`"`, fmt.Sprintf("%.1f%%", 100*share))
		if share == 1 {
			c.printf(`<circle cx="%g" cy="%g" r="%g" fill="%s">%s</circle>`, cx, cy, radius, palette[i], tip(labels[i], d.Y[0], v))
		} else if share > 0 { // two arcs, since one whose ends all but meet is not drawn
			arc := fmt.Sprintf("A%g %g 0 0 1 ", radius, radius)
			c.printf(`<path d="M%g %gL%sZ" fill="%s" stroke="#fff" stroke-width="1.5" stroke-linejoin="round">%s</path>`,
				cx, cy, rim(done)+arc+rim(done+share/2)+arc+rim(done+share), palette[i], tip(labels[i], d.Y[0], v))
		}
		done += share
	}
	c.y += height
	return nil
}
