package shape

import (
	"unicode"
	"unicode/utf8"
)

func isCurrency(s string) bool {
	switch s {
	case "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "INR", "BRL", "MXN", "ZAR", "SGD", "HKD", "KRW",
		"AED", "SAR", "ILS", "TRY", "RON", "BGN", "ISK", "RUB", "UAH", "THB", "TWD", "IDR", "MYR", "ARS", "CLP", "COP",
		"US$", "CA$", "AU$", "NZ$", "HK$", "A$", "C$", "S$", "R$", "kr", "kr.", "zł", "Kč", "Ft", "Fr.", "Rs", "Rs.", "円", "元":
		return true
	}
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && unicode.Is(unicode.Sc, r)
}

// isUnit knows the currencies and the common units of measure.
func isUnit(s string) bool {
	switch s {
	case "kg", "g", "mg", "t", "lb", "lbs", "oz", "km", "m", "cm", "mm", "mi", "ft", "m²", "m³", "l", "ml", "h", "hrs", "min", "s", "ms", "days",
		"pcs", "units", "Stk", "Stk.", "kW", "kWh", "MWh", "°C", "°F", "km/h", "mph", "KB", "MB", "GB", "TB",
		"hour", "hours", "Std", "Std.", "day":
		return true
	}
	return isCurrency(s) || changesValue(s)
}

// changesValue knows the units that scale a number or give it a sign, so that it cannot be added to one without a unit.
func changesValue(unit string) bool {
	switch unit {
	case "%", "Dr", "Cr", "DR", "CR", "k€", "T€", "TEUR", "kEUR", "k$", "TCHF", "Mio. €":
		return true
	}
	return false
}

// unitName gives the spellings of one unit the same name.
func unitName(s string) string {
	switch s {
	case "EUR", "Euro":
		return "€"
	case "USD", "US$":
		return "$"
	case "GBP":
		return "£"
	case "CA$", "C$":
		return "CAD"
	case "AU$", "A$":
		return "AUD"
	case "Fr.", "Fr":
		return "CHF"
	case "zł":
		return "PLN"
	case "Kč":
		return "CZK"
	case "hrs", "hours", "hour", "Std", "Std.":
		return "h"
	case "day":
		return "days"
	case "lbs":
		return "lb"
	case "Stk.", "kr.", "Rs.":
		return s[:len(s)-1]
	}
	return s
}
