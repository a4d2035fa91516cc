package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

// lines puts numbers and dates on a scale, in order. Any other x is categories, in the order given.
func lines(c *canvas, d *data) error {
	labels := d.labels()
	across, places, scaled := continuous(d.x)
	if !scaled {
		across = categoryAxis(labels)
		places = across.ticks
	}
	rows := d.placed(places)
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	for n := 1; n < len(rows); n++ {
		if places[rows[n]] == places[rows[n-1]] {
			return fault.New(fault.Invalid, "A line has one row for each x, but %.40q comes twice. "+
				"Aggregate with GROUP BY, and give each line a column of its own; or draw a scatter chart.", labels[rows[n]])
		}
	}
	f := c.frame(d, across, d.pointAxis())
	for s, series := range d.series {
		gap := func(n int) bool { return n < 0 || n >= len(rows) || math.IsNaN(series[rows[n]]) }
		var path strings.Builder
		for n, i := range rows {
			if gap(n) {
				continue
			}
			x, y, command := f.x(places[i]), f.y(series[i]), 'L'
			if gap(n - 1) {
				command = 'M'
			}
			fmt.Fprintf(&path, "%c%.1f %.1f", command, x, y)
			if len(rows) <= 40 || gap(n-1) && gap(n+1) { // a value between two gaps has no line to show it
				c.printf(`<circle cx="%.1f" cy="%.1f" r="3" fill="%s">%s</circle>`, x, y, palette[s], tip(labels[i], d.Y[s], series[i]))
			}
		}
		c.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round"/>`, path.String(), palette[s])
	}
	return nil
}

func scatter(c *canvas, d *data) error {
	across, places, scaled := continuous(d.x)
	if !scaled {
		return fault.New(fault.Invalid, "In a scatter chart x must be all numbers or all ISO dates, and %.80q is not. "+
			"Convert it, or draw a bar chart.", d.X)
	}
	f, rows, radius := c.frame(d, across, d.pointAxis()), d.placed(places), 4
	if len(rows) > 300 {
		radius = 2
	}
	for s, series := range d.series {
		c.printf(`<g fill="%s" fill-opacity="0.65">`, palette[s])
		for _, i := range rows {
			if !math.IsNaN(series[i]) {
				c.printf(`<circle cx="%.1f" cy="%.1f" r="%d"/>`, f.x(places[i]), f.y(series[i]), radius)
			}
		}
		c.printf("</g>")
	}
	return nil
}

// placed returns the rows that have an x, and notes the others.
func (d *data) placed(places []float64) (rows []int) {
	for i, place := range places {
		if !math.IsNaN(place) {
			rows = append(rows, i)
		}
	}
	if n := len(places) - len(rows); n > 0 {
		d.notes = append(d.notes, fmt.Sprintf("Rows whose x is null are not drawn: %d.", n))
	}
	return rows
}

// pointAxis begins at zero unless that would flatten the values.
func (d *data) pointAxis() axis {
	lo, hi := extent(d.series...)
	if lo > 0 && lo < hi/3 {
		lo = 0
	}
	return numberAxis(lo, hi, allWhole(d.series...))
}
