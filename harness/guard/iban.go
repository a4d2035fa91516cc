package guard

import "strings"

// ibanLengths has the countries of the IBAN registry.
var ibanLengths = func() map[string]int {
	lengths := map[string]int{}
	for length, countries := range map[int]string{
		15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
		22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
		25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
		29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
	} {
		for country := range strings.FieldsSeq(countries) {
			lengths[country] = length
		}
	}
	return lengths
}()

func ibanAt(text string, start int) int {
	if !letter(text[start]) || !letter(byteAt(text, start+1)) || !digit(byteAt(text, start+2)) || !digit(byteAt(text, start+3)) {
		return 0
	}
	length := ibanLengths[strings.ToUpper(text[start:start+2])]
	var iban []byte
	at := start
	for gap := 0; len(iban) < length; at++ {
		switch b := byteAt(text, at); {
		case alphanumeric(b):
			iban, gap = append(iban, b), 0
		case gap < 3 && strings.IndexByte(" -.\t\r\n", b) >= 0:
			gap++
		default:
			return 0
		}
	}
	if length == 0 || alphanumeric(byteAt(text, at)) {
		return 0
	}
	remainder := 0
	for _, b := range append(iban[4:], iban[:4]...) {
		if digit(b) {
			remainder = (remainder*10 + int(b-'0')) % 97
		} else {
			remainder = (remainder*100 + int(b|0x20-'a') + 10) % 97
		}
	}
	if remainder != 1 {
		return 0
	}
	return at - start
}
