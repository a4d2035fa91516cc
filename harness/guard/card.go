package guard

import "regexp"

// One number in ten passes the Luhn check, so a card must also be grouped as cards are, and begin as an issuer's do.
var (
	cardLayouts = []*regexp.Regexp{
		regexp.MustCompile(`^\d{14,19}`),
		regexp.MustCompile(`^\d{4}(?:[\s.-]{1,2}\d{4}){3}`),
		regexp.MustCompile(`^\d{4}(?:[\s.-]{1,2}\d{4}){3}[ -]\d{3}`),
		regexp.MustCompile(`^\d{4}[\s.-]{1,2}\d{6}[\s.-]{1,2}\d{4,5}`),
	}
	issued = regexp.MustCompile(`^(?:(?:4\d|35|6[0-9]|5[068])\d{14}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?)$`)
)

func cardAt(text string, start int) int {
	if text[start] < '2' || text[start] > '6' || !digit(byteAt(text, start+3)) {
		return 0
	}
	for _, layout := range cardLayouts {
		written := layout.FindString(text[start:min(len(text), start+32)])
		digits := digitsOf(written)
		if written != "" && !continues(text, start, start+len(written)) && issued.Match(digits) && luhn(digits) {
			return len(written)
		}
	}
	return 0
}

func digitsOf(written string) (digits []byte) {
	for _, b := range []byte(written) {
		if digit(b) {
			digits = append(digits, b)
		}
	}
	return digits
}

func luhn(digits []byte) bool {
	sum := 0
	for i, b := range digits {
		n := int(b - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}
