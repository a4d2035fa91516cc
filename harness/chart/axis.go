package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/deliver"
)

// axis is a range of values, and the ones in it that get a label.
type axis struct {
	lo, hi float64
	ticks  []float64
	labels []string
}

// at places v between the pixels from and to.
func (a axis) at(v, from, to float64) float64 { return from + (v-a.lo)/(a.hi-a.lo)*(to-from) }

// numberAxis covers lo to hi with round ticks. If whole is set, none falls between two integers.
func numberAxis(lo, hi float64, whole bool) axis {
	if size := max(math.Abs(lo), math.Abs(hi)); size < 1/maxValue {
		lo, hi = 0, 1
	} else if hi-lo < size*1e-12 {
		lo, hi = lo-size/10, hi+size/10
	}
	rough := (hi - lo) / 7
	power := int(math.Floor(math.Log10(rough)))
	if whole {
		power = max(power, 0)
	}
	step := math.Pow10(power)
	switch {
	case rough > 5*step:
		step, power = 10*step, power+1
	case rough > 2*step:
		step *= 5
	case rough > step:
		step *= 2
	}
	first, last := math.Floor(lo/step+1e-9), math.Ceil(hi/step-1e-9)
	a := axis{lo: first * step, hi: last * step}
	size := max(math.Abs(a.lo), math.Abs(a.hi))
	for i := range int(last-first) + 1 {
		v := (first + float64(i)) * step
		a.ticks, a.labels = append(a.ticks, v), append(a.labels, tickLabel(v, size, power))
	}
	return a
}

// tickLabel spells a multiple of 10^power on an axis that reaches size.
func tickLabel(v, size float64, power int) string {
	switch {
	case v == 0:
		return "0"
	case size >= 1e15 || size < 1e-5:
		return strings.Replace(strconv.FormatFloat(v, 'g', 14, 64), "e+", "e", 1)
	}
	for i, suffix := range []string{"T", "B", "M"} {
		if unit := 12 - 3*i; size >= math.Pow10(unit) && power >= unit-2 {
			return grouped(v/math.Pow10(unit), unit-power) + suffix
		}
	}
	return grouped(v, -power)
}

// valueLabels spells values alike: with the decimals that they need, up to what a reader takes in.
func valueLabels(series ...[]float64) func(float64) string {
	lo, hi := extent(series...)
	size := max(math.Abs(lo), math.Abs(hi))
	if size >= 1e15 || size < 1e-5 {
		return func(v float64) string { return strconv.FormatFloat(v, 'g', 3, 64) }
	}
	most, decimals := 0, 0
	if size < 1e4 {
		most = max(2, 2-int(math.Floor(math.Log10(size))))
	}
	for _, v := range slices.Concat(series...) {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', most, 64), ".")
		decimals = max(decimals, len(strings.TrimRight(fraction, "0")))
	}
	return func(v float64) string {
		if v != 0 && math.Abs(v) <= math.Pow10(-decimals)/2 { // it must not read as nothing
			return strconv.FormatFloat(v, 'g', 2, 64)
		}
		return grouped(v, decimals)
	}
}

func grouped(v float64, decimals int) string {
	s := strconv.FormatFloat(math.Abs(v), 'f', max(decimals, 0), 64)
	whole, _, _ := strings.Cut(s, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if v < 0 {
		return "−" + s
	}
	return s
}

func allWhole(series ...[]float64) bool {
	return !slices.ContainsFunc(slices.Concat(series...), func(v float64) bool { return !math.IsNaN(v) && v != math.Trunc(v) })
}

// continuous places x on a scale, if it is all numbers or all dates. A null's place is NaN.
func continuous(cells []any) (a axis, places []float64, ok bool) {
	numbers, dates, days, months := 0, 0, true, true
	for _, cell := range cells {
		v, isNumber := number(cell)
		s, _ := cell.(string)
		if len(s) == len("2006-01") {
			s += "-01"
		}
		if date, isDate := deliver.Date(s); isDate {
			v = float64(date.UnixMilli()) / 1000
			dates, days, months = dates+1, days && math.Mod(v, day) == 0, months && date.Day() == 1
		} else if isNumber {
			numbers++
		} else if cell != nil {
			return axis{}, nil, false
		}
		places = append(places, v)
	}
	if (numbers > 0) == (dates > 0) {
		return axis{}, nil, false
	}
	lo, hi := extent(places)
	switch {
	case dates > 0 && days && months:
		return timeAxis(lo, hi, month), places, true
	case dates > 0 && days:
		return timeAxis(lo, hi, day), places, true
	case dates > 0:
		return timeAxis(lo, hi, 1), places, true
	}
	whole := allWhole(places)
	a = numberAxis(lo, hi, whole)
	if whole && lo >= 1000 && hi < 3000 { // years have no separator
		for i, label := range a.labels {
			a.labels[i] = strings.ReplaceAll(label, ",", "")
		}
	}
	return a, places, true
}

// In seconds.
const (
	day   = 86_400
	month = 30 * day
	year  = 12 * month
)

// timeAxis covers Unix times with ticks on the calendar's own boundaries, no closer than the data's grain.
func timeAxis(lo, hi float64, grain int) axis {
	if lo == hi {
		lo, hi = lo-float64(grain), hi+float64(grain)
	}
	var step int
	for _, step = range []int{
		1, 5, 15, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, day, 2 * day, 7 * day, 14 * day,
		month, 2 * month, 3 * month, 6 * month, year, 2 * year, 5 * year, 10 * year, 20 * year,
		50 * year, 100 * year, 500 * year, 2000 * year,
	} {
		if step >= grain && (hi-lo)/float64(step) <= 7.5 {
			break
		}
	}
	t := time.Unix(int64(lo), 0).UTC().Truncate(time.Duration(min(step, month)) * time.Second)
	if months := step / month; months > 0 {
		t = time.Unix(int64(lo), 0).UTC()
		t = time.Date(0, time.Month((t.Year()*12+int(t.Month())-1)/months*months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	layout := "2006-01-02 15:04:05"
	for _, coarser := range []struct {
		step   int
		layout string
	}{{60, "2006-01-02 15:04"}, {day, time.DateOnly}, {month, "2006-01"}, {year, "2006"}} {
		if step >= coarser.step {
			layout = coarser.layout
		}
	}
	a := axis{lo: lo, hi: hi}
	for float64(t.Unix()) <= hi {
		if v := float64(t.Unix()); v >= lo {
			a.ticks, a.labels = append(a.ticks, v), append(a.labels, t.Format(layout))
		}
		if step >= month {
			t = t.AddDate(0, step/month, 0)
		} else {
			t = t.Add(time.Duration(step) * time.Second)
		}
	}
	return a
}

// categoryAxis gives each label a band of the width 1, around its index.
func categoryAxis(labels []string) axis {
	a := axis{lo: -0.5, hi: float64(len(labels)) - 0.5, labels: labels}
	for i := range labels {
		a.ticks = append(a.ticks, float64(i))
	}
	return a
}
