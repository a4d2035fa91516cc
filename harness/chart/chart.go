// Package chart owns drawing a table as a self-contained SVG: no script, no font, no reference to anything else.
// The viewer's fonts are unknown, so the width of text is estimated, and generously.
//
// go-analyze/charts (v0.6) does not replace it: its line and scatter charts take no values for x, it has no
// tooltips, a long label pushes the plot off the page, and Japanese labels run into the bars.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const maxValue = 1e100 // so that no arithmetic on an axis overflows

// Spec says what to draw. X and Y name columns.
type Spec struct {
	Type, Title, X string
	Y              []string
}

// data is a Spec with its columns read. A missing value is NaN.
type data struct {
	Spec
	x      []any
	series [][]float64
	notes  []string
}

var types = map[string]struct {
	draw      func(*canvas, *data) error
	maxPoints int
}{"bar": {bars, 200}, "line": {lines, 10_000}, "scatter": {scatter, 10_000}, "pie": {pie, len(palette)}}

// SVG draws a chart. The notes say what it leaves out.
func SVG(t *deliver.Table, spec Spec) (content []byte, notes []string, err error) {
	kind, known := types[spec.Type]
	if !known {
		return nil, nil, fault.New(fault.Invalid, "There is no chart of the type %.40q. Give bar, line, pie or scatter.", spec.Type)
	}
	if len(spec.Y) == 0 || len(spec.Y) > len(palette) || spec.Type == "pie" && len(spec.Y) > 1 {
		return nil, nil, fault.New(fault.Invalid, "y names %d columns. Name 1 to %d, or just one for a pie.", len(spec.Y), len(palette))
	}
	if n := len(t.Rows) * len(spec.Y); n > kind.maxPoints {
		return nil, nil, fault.New(fault.TooLarge, "There are %d values, and the limit for a %s chart is %d. "+
			"Aggregate them with GROUP BY, or keep the largest and sum the rest as one.", n, spec.Type, kind.maxPoints)
	}
	d, err := read(t, spec)
	if err != nil {
		return nil, nil, err
	}
	title := cmp.Or(strings.TrimSpace(spec.Title), strings.Join(spec.Y, ", ")+" by "+spec.X)
	c := &canvas{}
	c.heading(title)
	if len(spec.Y) > 1 {
		c.legend(spec.Y)
	}
	if err := kind.draw(c, d); err != nil {
		return nil, nil, err
	}
	return c.finish(title), d.notes, nil
}

func read(t *deliver.Table, spec Spec) (*data, error) {
	if len(t.Rows) == 0 {
		return nil, fault.New(fault.Invalid, "There are no rows to draw. Check the query's conditions, or the rows.")
	}
	d := &data{Spec: spec}
	var err error
	if d.x, err = column(t, spec.X); err != nil {
		return nil, err
	}
	missing := 0
	for _, name := range spec.Y {
		cells, err := column(t, name)
		if err != nil {
			return nil, err
		}
		values := make([]float64, len(cells))
		for i, cell := range cells {
			var ok bool
			values[i], ok = number(cell)
			if cell == nil {
				missing++
			} else if !ok {
				return nil, fault.New(fault.Invalid, "y must be numbers below 1e100, but row %d of %.80q is the %s %.40q. "+
					"Convert it, with Number() in code or CAST in SQL, and give null where there is no value.",
					i+1, name, kindOf(cell), deliver.Text(cell))
			}
		}
		d.series = append(d.series, values)
	}
	if missing == len(t.Rows)*len(spec.Y) {
		return nil, fault.New(fault.Invalid, "Every value of y is null, so there is nothing to draw. Check the columns.")
	}
	if missing > 0 {
		d.notes = append(d.notes, fmt.Sprintf("Null values are left as gaps: %d.", missing))
	}
	return d, nil
}

func column(t *deliver.Table, name string) ([]any, error) {
	at := slices.Index(t.Columns, name)
	if at < 0 {
		return nil, fault.New(fault.Invalid, "There is no column %.80q. The columns are: %s.",
			name, strings.Join(text.Within(t.Columns, 1000), ", "))
	}
	cells := make([]any, len(t.Rows))
	for i, row := range t.Rows {
		cells[i] = row[at]
	}
	return cells, nil
}

func number(cell any) (float64, bool) {
	switch n := cell.(type) {
	case int64:
		return float64(n), true
	case float64:
		return n, math.Abs(n) < maxValue
	}
	return math.NaN(), false
}

func kindOf(cell any) string {
	if _, ok := cell.(string); ok {
		return "text"
	}
	return "value"
}

// labels spells x as categories.
func (d *data) labels() []string {
	labels := make([]string, len(d.x))
	for i, cell := range d.x {
		label := strings.TrimSuffix(deliver.Text(cell), "T00:00:00.000Z") // a day, as JavaScript spells it
		labels[i] = cmp.Or(strings.Join(strings.Fields(label), " "), "(blank)")
	}
	return labels
}

// valueTitle names the axis of values, unless the legend does.
func (d *data) valueTitle() string {
	if len(d.Y) == 1 {
		return d.Y[0]
	}
	return ""
}

// extent gives the least and the greatest value that is not missing.
func extent(series ...[]float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range slices.Concat(series...) {
		if !math.IsNaN(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi
}
