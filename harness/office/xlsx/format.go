package xlsx

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// format is what a number format says about a value's meaning. What it says about looks, such as rounding, is ignored.
type format struct {
	date, clock, elapsed bool
	mask                 string // of a code, such as 00000, 000-00-0000 or INV-0000
	twoDecimals          bool   // it is 0.00 and no more
	unit                 *Unit
}

// builtIn includes the East Asian and Thai formats.
func builtIn(id int) format {
	in := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case id == 22 || id == 77:
		return format{date: true, clock: true}
	case id == 2:
		return format{twoDecimals: true}
	case id == 46 || id == 79:
		return format{elapsed: true, unit: Hours}
	case id == 45 || id == 47 || id == 78 || id == 80:
		return format{elapsed: true, unit: Minutes}
	case in(18, 21) || in(32, 35) || in(75, 76):
		return format{clock: true}
	}
	return format{date: in(14, 17) || in(27, 36) || in(50, 58) || in(71, 74) || id == 81}
}

// section is one of a format's parts, for positive numbers, negative ones, zero and text.
type section struct {
	symbols  string // in lower case, without what is quoted, escaped or in brackets
	shown    string // the symbols and the literal text together
	digits   [2]int // where the digits begin and end in shown
	currency string // from a bracket such as [$€-407]
	elapsed  string // from a bracket such as [h]
}

func splitSections(code string) []section {
	sections := []section{{}}
	for rest := code; rest != ""; {
		s := &sections[len(sections)-1]
		first, inner := firstRune(rest), ""
		rest = rest[len(first):]
		switch first {
		case ";":
			sections = append(sections, section{})
		case `"`:
			inner, rest, _ = strings.Cut(rest, `"`)
			s.shown += inner
		case "[":
			inner, rest, _ = strings.Cut(rest, "]")
			s.addBracket(inner)
		case `\`:
			inner = firstRune(rest)
			s.shown, rest = s.shown+inner, rest[len(inner):]
		case "_", "*": // the next character only pads
			rest = rest[len(firstRune(rest)):]
		default:
			s.addSymbol(first)
		}
	}
	return sections
}

func firstRune(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

const digitSymbols = "#?0123456789"

func (s *section) addSymbol(symbol string) {
	s.symbols, s.shown = s.symbols+strings.ToLower(symbol), s.shown+symbol
	length := len(symbol)
	if strings.HasSuffix(s.symbols, "general") && len(s.shown) >= len("general") {
		length = len("general")
	} else if !strings.Contains(digitSymbols, symbol) {
		return
	}
	if s.digits[1] == 0 {
		s.digits[0] = len(s.shown) - length
	}
	s.digits[1] = len(s.shown)
}

func (s *section) addBracket(inner string) {
	if tag, ok := strings.CutPrefix(inner, "$"); ok {
		symbol, locale, _ := strings.Cut(tag, "-")
		if symbol != "" {
			s.currency = currencyIn(symbol, locale)
			s.shown += s.currency
		}
	} else if lower := strings.ToLower(inner); lower != "" && strings.Trim(lower, "hms") == "" {
		s.elapsed = lower
	}
}

var (
	fractionOfSecond = regexp.MustCompile(`s[.,]0+`)
	codeMask         = regexp.MustCompile(`^(00[0 -]*|\pL+[-/]000[0-]*)$`)
)

func (s section) isNumeric() bool {
	symbols := fractionOfSecond.ReplaceAllString(s.symbols, "")
	isTime := s.elapsed != "" || strings.Contains(symbols, ":") || strings.Contains(symbols, "yy")
	return strings.Contains(symbols, "general") || !isTime && strings.ContainsAny(symbols, "0#?")
}

// maxFormat is well above Excel's limit of 255 characters.
const maxFormat = 1024

func parseFormat(code string) (f format) {
	sections := splitSections(code[:min(len(code), maxFormat)])
	s := sections[0]
	if s.isNumeric() {
		if mask := strings.TrimSpace(s.shown); codeMask.MatchString(mask) && s.currency == "" {
			return format{mask: mask}
		}
		return format{unit: unitOf(sections), twoDecimals: code == "0.00"}
	}
	f.clock = s.elapsed != "" || strings.ContainsAny(s.symbols, "hs")
	f.date = strings.ContainsAny(s.symbols, "yd") || !f.clock && strings.Contains(s.symbols, "m")
	switch {
	case s.elapsed != "":
		f.elapsed, f.unit = true, map[byte]*Unit{'h': Hours, 'm': Minutes, 's': Seconds}[s.elapsed[0]]
	case f.clock && !f.date && strings.HasPrefix(s.symbols, "m") && !strings.Contains(s.symbols, "h"): // mm:ss is no time of day
		f.elapsed, f.unit = true, Minutes
	}
	return f
}
