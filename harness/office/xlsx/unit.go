package xlsx

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// Unit is the currency or other word that a number's format shows with it.
type Unit struct {
	Name    string
	leading bool
}

// The units in which a Duration's format counts.
var (
	Hours   = &Unit{Name: "hours"}
	Minutes = &Unit{Name: "minutes"}
	Seconds = &Unit{Name: "seconds"}
)

var (
	// Each comma after the digits shows the number a thousand times smaller.
	scaling      = regexp.MustCompile(`[0#?],+($|[^0#?,])`)
	currencyName = regexp.MustCompile(`(US|CA|AU|NZ|HK)?\p{Sc}|EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|SEK|NOK|DKK|PLN`)
)

// unitOf leaves out words that are about a number's sign, as in 0 "Dr";0 "Cr", or its scale, as in 0,"k".
func unitOf(sections []section) *Unit {
	s := sections[0]
	if strings.Contains(s.symbols, "%") {
		return nil
	}
	before, after := s.words()
	name := strings.TrimSpace(before + " " + after)
	bySign := false
	if len(sections) > 1 && sections[1].isNumeric() {
		otherBefore, otherAfter := sections[1].words()
		bySign = otherBefore != before || otherAfter != after
	}
	if bySign || scaling.MatchString(s.symbols) {
		name = cmp.Or(s.currency, currencyName.FindString(name))
	}
	switch name {
	case "":
		return nil
	case "%": // in quotes, so the number is not a fraction
		name = "percent"
	}
	return &Unit{Name: name, leading: strings.Contains(before, name)}
}

// words are what stands on either side of the digits, without signs and brackets.
func (s section) words() (before, after string) {
	isDecoration := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.Is(unicode.Sc, r) && r != '%' && r != '°'
	}
	return strings.TrimFunc(s.shown[:s.digits[0]], isDecoration), strings.TrimFunc(s.shown[s.digits[1]:], isDecoration)
}

// sharedSymbols tells apart the currencies that have one symbol, by the format's locale in either spelling.
var sharedSymbols = map[string]string{
	"$ 1009": "CAD", "$ C0C": "CAD", "$ EN-CA": "CAD", "$ FR-CA": "CAD", "$ C09": "AUD", "$ EN-AU": "AUD",
	"$ 1409": "NZD", "$ EN-NZ": "NZD", "$ 4809": "SGD", "$ 1004": "SGD", "$ EN-SG": "SGD", "$ 3C09": "HKD", "$ EN-HK": "HKD",
	"$ 80A": "MXN", "$ ES-MX": "MXN", "$ 2C0A": "ARS", "$ ES-AR": "ARS", "$ 340A": "CLP", "$ ES-CL": "CLP",
	"$ 240A": "COP", "$ ES-CO": "COP", "kr 41D": "SEK", "kr SV-SE": "SEK", "kr 414": "NOK", "kr 814": "NOK", "kr NB-NO": "NOK",
	"kr 406": "DKK", "kr DA-DK": "DKK", "kr 40F": "ISK", "kr IS-IS": "ISK",
	"¥ 411": "JPY", "¥ JA-JP": "JPY", "¥ 804": "CNY", "¥ ZH-CN": "CNY",
}

func currencyIn(symbol, locale string) string {
	plain := strings.ReplaceAll(strings.TrimSuffix(symbol, "."), "￥", "¥")
	return cmp.Or(sharedSymbols[plain+" "+strings.ToUpper(strings.TrimLeft(locale, "0"))], symbol)
}
