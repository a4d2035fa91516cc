package xlsx

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	millisecondsADay = 24 * 60 * 60 * 1000
	lastDay          = 2958465
	// shortestCode is the width from which zeros surely pad a code, such as a postcode. Fewer may pad a count.
	shortestCode = 5
)

// number words a numeric cell.
func (b *Book) number(raw string, f format) Value {
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return Value{Text: raw}
	}
	milliseconds := int64(math.Round(value * millisecondsADay))
	switch {
	case math.Abs(value) > lastDay && f.mask == "":
	case (f.elapsed || f.clock && !f.date) && value < 0:
		return Value{Text: "-" + clock(-milliseconds), Kind: Duration, Unit: f.unit}
	case f.elapsed:
		return Value{Text: clock(milliseconds), Kind: Duration, Unit: f.unit}
	case f.clock && value >= 0 && (value < 1 || !f.date && value < 366):
		return Value{Text: clock(milliseconds), Kind: Time}
	case (f.date || f.clock) && (value >= 1 || b.From1904 && value >= 0):
		return Value{Text: SerialDate(value, b.From1904, f.clock), Kind: Date}
	case f.mask != "" && value >= 0 && value < 1e18 && value == math.Trunc(value):
		if len(f.mask) < shortestCode && strings.Trim(f.mask, "0") == "" {
			return Value{Text: fill(f.mask, int64(value)), Kind: Number}
		}
		return Value{Text: fill(f.mask, int64(value)), Kind: Code}
	}
	text := plain(raw, value)
	// The format 0.00 is how people tell clause 1.10 from clause 1.1.
	if f.twoDecimals && value >= 1 && value < 100 && strings.IndexByte(text, '.') == len(text)-2 && len(text) > 2 {
		text += "0"
	}
	return Value{Text: text, Kind: Number, Unit: f.unit}
}

// SerialDate writes a spreadsheet's day number in ISO 8601. A time of midnight is written only if asked for.
func SerialDate(serial float64, from1904, withMidnight bool) string {
	milliseconds := int64(math.Round(serial * millisecondsADay))
	days := int(milliseconds / millisecondsADay)
	switch {
	case from1904:
		days += 1462
	case days < 60: // Excel counts a 29 February 1900
		days++
	}
	text := time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	if withMidnight || milliseconds%millisecondsADay != 0 {
		text += "T" + clock(milliseconds%millisecondsADay)
	}
	return text
}

func clock(milliseconds int64) string {
	seconds := milliseconds / 1000
	return strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d.%03d", seconds/3600, seconds/60%60, seconds%60, milliseconds%1000), ".000")
}

func fill(mask string, value int64) string {
	digits := fmt.Sprintf("%0*d", strings.Count(mask, "0"), value)
	filled := []byte(mask)
	for i, c := range slices.Backward(filled) {
		if c == '0' {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(filled)
}

// plain writes a number in full. A formula's 0.30000000000000004 is the 0.3 that a spreadsheet shows at any width.
func plain(raw string, value float64) string {
	if whole, err := strconv.ParseInt(raw, 10, 64); err == nil {
		return strconv.FormatInt(whole, 10)
	}
	if size := math.Abs(value); size >= 1e18 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	if len(raw) > 15 && math.Abs(value) < 1e12 {
		if shown := strconv.FormatFloat(value, 'e', 14, 64); strings.Contains(shown, "00e") {
			value, _ = strconv.ParseFloat(shown, 64)
		}
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
