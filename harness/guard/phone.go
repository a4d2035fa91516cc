package guard

import (
	"regexp"
	"strings"
)

// A phone number has no checksum, so it must look like one, or follow a word that says that it is.
var (
	phoneGroups   = regexp.MustCompile(`^\(?\+?\d+(?:(?:\)[ -]?| ?\(|[ .-]| ?/ ?| - )\d+)*`)
	international = regexp.MustCompile(`^\(?(?:\+[1-9]|00[1-9]\d{0,2}[ ()-])`)
	national      = regexp.MustCompile(`^\(?0[1-9]\d{0,4}[ )/-].*\d\d|^0[1-9](?:\.\d\d){4}$`)
	northAmerican = regexp.MustCompile(`^(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}$`)
	phoneLabel    = regexp.MustCompile(`(?i)\b(?:t[eé]l|telefon|(?:tele)?phone|mobile?|handy|cell|fax)` +
		`(?: ?(?:number|nummer|no|nr))?(?: is)?[ .:="]*$`)
	// Dates, months, signed amounts, and social security and postal numbers.
	notPhone = regexp.MustCompile(`^\d\d[./ -]\d\d?[./ -](?:19|20)\d\d\b|^\d\d[/-]\d\d[/-]\d\d(?: |$)|^\d\d[/-](?:19|20)\d\d\b|` +
		`^\d{4}-\d\d-\d\d\b|^\d{3}-\d\d-\d{4}$|^\d{5}-\d{4}$|` +
		`^\+\d{4,}\.\d+$|^\+\d+\.\d{1,7}$|^\+\d{1,3}(?:[ .]\d{3})*[ .]000$|^\+\d{1,3}(?:\.\d{3})+$`)
	amount = regexp.MustCompile(`^\+(?:\d{1,3}(?: \d{3})+,\d|[\d .]+(?:%|€|\$|£|EUR|USD|CHF|GBP))`)

	phoneKey   = regexp.MustCompile(`(?i)(?:phone|telefon|mobile?|handy|fax|(?:^|[_. -])tel)s?[_ -]?(?:numbers?|nummer|no|nr)?$`)
	phoneValue = regexp.MustCompile(`^[+(]*\d(?:[ ()./-]{0,3}\d){6,14}$`)
)

func isPhoneField(key, value string) bool {
	return phoneValue.MatchString(value) && phoneKey.MatchString(key[max(0, len(key)-24):])
}

func phoneAt(text string, start int) int {
	if b := text[start]; !digit(b) && b != '+' && b != '(' {
		return 0
	}
	written := phoneGroups.FindString(text[start:min(len(text), start+40)])
	if len(written) < 7 || written[0] == '(' && strings.Count(written, "(") > strings.Count(written, ")") {
		return 0
	}
	// Another number may follow after a space.
	for ; len(written) >= 7; written = written[:max(0, strings.LastIndexByte(written, ' '))] {
		if digit(written[len(written)-1]) && isPhone(text, start, start+len(written)) {
			return len(written)
		}
	}
	return 0
}

func isPhone(text string, start, end int) bool {
	written, before := text[start:end], byteAt(text, start-1)
	n := len(digitsOf(written))
	withUnit := text[start:min(len(text), end+5)]
	if n < 7 || n > 15 || continues(text, start, end) || notPhone.MatchString(written) || amount.MatchString(withUnit) {
		return false
	}
	inID := (before == '-' || before == '/') && alphanumeric(byteAt(text, start-2))
	inRow := before == ' ' && digit(byteAt(text, start-2)) && strings.Count(written, " ") > 1
	return n >= 9 && (written[0] != '0' || !inRow && !inID) && international.MatchString(written) ||
		!inID && (northAmerican.MatchString(written) || n >= 9 && n <= 13 && !inRow && national.MatchString(written)) ||
		phoneLabel.MatchString(text[max(0, start-24):start])
}
