package shape

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The parsers of numbers and dates give every reading that one value allows, and choose none.

// The decimal marks, as indexes of a Number's readings.
const (
	point = iota
	comma
)

// numberReading is a number's value under one decimal mark.
type numberReading struct {
	Float          float64
	Integer        int64 // if IsWhole
	Valid, IsWhole bool
}

// WrittenNumber is what a spelling can mean.
type WrittenNumber struct {
	By   [2]numberReading
	Unit string // a currency, a unit of measure or %, which the readings have been divided for
	// Code marks digits that a number would not keep: a leading zero, more than 15, a telephone number's plus.
	Code bool
}

// exactNumber reads a number in a program's spelling, as workbooks and JSON store it.
func exactNumber(s string) (n WrittenNumber, ok bool) {
	r := readNumber(s)
	return WrittenNumber{By: [2]numberReading{r, r}}, r.Valid
}

func readNumber(s string) numberReading {
	if strings.IndexByte(s, '.') < 0 {
		if whole, err := strconv.ParseInt(s, 10, 64); err == nil {
			return numberReading{float64(whole), whole, true, true}
		}
	}
	value, err := strconv.ParseFloat(s, 64)
	return numberReading{value, int64(value), err == nil, value > -1e15 && value < 1e15 && value == float64(int64(value))}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// ParseNumber reads a number as people write it.
func ParseNumber(s string) (n WrittenNumber, ok bool) {
	if s == "" || len(s) > 64 {
		return n, false
	}
	n, ok = parsePlain(s)
	if ok {
		return n, true
	}
	if strings.IndexByte(s, 0xEF) >= 0 { // how the full-width forms begin
		s = width.Narrow.String(s)
	}
	first, last := 0, len(s)
	for first < last && !isDigit(s[first]) {
		first++
	}
	for first < last && !isDigit(s[last-1]) {
		last--
	}
	if first == last {
		return n, false
	}
	if first > 0 && s[first-1] == '.' && (first == 1 || s[first-2] < 'A') {
		first--
	}
	negative, unit, ok := affixes(s[:first], s[last:])
	if !ok {
		return n, false
	}
	digits, exponent := s[first:last], 0
	if strings.Contains(digits, "/") && unit != "%" {
		return parseFraction(digits, negative, unit)
	}
	if at := strings.IndexAny(digits, "eE"); at >= 0 {
		var err error
		// 12E3 is more often a code than a number.
		exponent, err = strconv.Atoi(digits[at+1:])
		if err != nil || isDigit(digits[at+1]) && digits[at] == 'E' && !strings.ContainsAny(digits, ".,") {
			return n, false
		}
		digits = digits[:at]
	}
	n.Unit = unit
	if unit == "%" {
		exponent -= 2
	}
	for mark := range n.By {
		if plain, valid := ungroup(digits, rune(".,"[mark])); valid {
			whole, _, fraction := strings.Cut(plain, ".")
			isPhone := s[0] == '+' && len(whole) > 7 && !strings.ContainsAny(s, ".,")
			n.Code = n.Code || !fraction && (len(whole) > 15 || isZeroLed(whole) || isPhone)
			if exponent != 0 {
				plain += "e" + strconv.Itoa(exponent)
			}
			if negative {
				plain = "-" + plain
			}
			n.By[mark] = readNumber(plain)
		}
	}
	return n, n.By[point].Valid || n.By[comma].Valid
}

var mixedFraction = regexp.MustCompile(`^([1-9]\d{0,8}) +(\d{1,2})/(2|3|4|5|8|10|16|32|64|100)$`)

// parseFraction reads 1 1/2. Without a whole number, 1/2 may as well be a date or a page.
func parseFraction(digits string, negative bool, unit string) (n WrittenNumber, ok bool) {
	match := mixedFraction.FindStringSubmatch(digits)
	if match == nil {
		return n, false
	}
	whole, above, below := readNumber(match[1]).Float, readNumber(match[2]).Float, readNumber(match[3]).Float
	r := numberReading{Float: whole + above/below, Valid: true}
	if negative {
		r.Float = -r.Float
	}
	return WrittenNumber{By: [2]numberReading{r, r}, Unit: unit}, above < below
}

// parsePlain is the quick way for most numbers: -12 and 12.5, but not 1.234.
func parsePlain(s string) (n WrittenNumber, ok bool) {
	digits := strings.TrimPrefix(s, "-")
	if digits == "" || len(digits) > 15 || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return n, false
	}
	value, scale := int64(0), int64(0)
	for i := range len(digits) {
		switch c := digits[i]; {
		case isDigit(c):
			value, scale = value*10+int64(c-'0'), scale*10
		case c != '.' || scale > 0 || i == len(digits)-1 || i == len(digits)-4:
			return n, false
		default:
			scale = 1
		}
	}
	if s[0] == '-' {
		value = -value
	}
	if scale == 0 {
		n.By[point] = numberReading{float64(value), value, true, true}
		n.By[comma] = n.By[point]
	} else { // both are exact, so the quotient is rounded correctly
		n.By[point] = numberReading{float64(value) / float64(scale), value / scale, true, value%scale == 0}
	}
	return n, true
}

// affixes reads what stands before and after the digits: one sign and one unit at most.
func affixes(before, after string) (negative bool, unit string, ok bool) {
	if after == ",-" || after == ".-" || after == ".–" || after == ",–" { // a price without cents
		after = ""
	}
	signs := 0
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after, negative, signs = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), true, 1
	}
	for side, affix := range [...]string{before, after} {
		dashAfterWord := side == 0 && len(affix) > 1 && strings.HasSuffix(affix, "-") &&
			unicode.IsLetter(rune(affix[len(affix)-2])) && affix[len(affix)-2] < utf8.RuneSelf
		if dashAfterWord { // EUR-12 is a code
			return false, "", false
		}
		affix = strings.TrimFunc(affix, func(r rune) bool {
			if minus := r == '-' || r == '−' || r == '–'; minus || r == '+' && side == 0 {
				negative, signs = minus, signs+1
				return true
			}
			return unicode.IsSpace(r)
		})
		if affix == "" {
			continue
		}
		if unit != "" || !isCurrency(affix) && (side == 0 || !isUnit(affix)) {
			return false, "", false
		}
		unit = affix
	}
	return negative, unit, signs < 2
}

// ungroup rewrites digits with a decimal point and no thousands separators, if they are grouped in threes or as in India.
func ungroup(digits string, mark rune) (string, bool) {
	whole, fraction, hasMark := strings.Cut(digits, string(mark))
	if strings.Trim(fraction, "0123456789") != "" {
		return "", false
	}
	plain := make([]byte, 0, 64)
	var separator rune
	run, middle := 0, 0
	for _, r := range whole {
		if r < utf8.RuneSelf && isDigit(byte(r)) {
			plain, run = append(plain, byte(r)), run+1
			continue
		}
		switch {
		case separator == 0:
			if run == 0 || run > 3 || whole[0] == '0' || !strings.ContainsRune(".,'’ \u00a0\u202f\u2009", r) {
				return "", false
			}
		case r != separator, run != 3 && (run != 2 || r != ','), middle != 0 && run != middle:
			return "", false
		default:
			middle = run
		}
		separator, run = r, 0
	}
	if separator != 0 && run != 3 {
		return "", false
	}
	if hasMark {
		plain = append(append(plain, '.'), fraction...)
	}
	return string(plain), true
}

// isError recognises what a spreadsheet exports for a formula that failed. #N/A is not among them: exports use it for any gap.
func isError(s string) bool {
	return len(s) > 2 && len(s) <= 14 && hasErrorForm(s)
}

func hasErrorForm(s string) bool {
	return s[0] == '#' && (strings.HasSuffix(s, "!") || strings.HasSuffix(s, "?") || strings.Trim(s, "#") == "")
}

// isPlaceholder recognises what stands in for a missing number or date, a spreadsheet's errors among them.
func isPlaceholder(s string) bool {
	if len(s) > 14 {
		return false
	}
	if hasErrorForm(s) {
		return true
	}
	for _, word := range [...]string{
		"n/a", "na", "n.a.", "#n/a", "#nv", "nan", "nat", "<na>", "null", "(null)", "none", "nil", `\n`, "k.a.", "n/d", "0000-00-00",
	} {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return true
		}
	}
	return (s[0] < '0' || s[0] > 'z' || s[0] == '?') && strings.Trim(s, "-–—−.…?$€£ ") == ""
}
