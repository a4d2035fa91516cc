package guard

import (
	"regexp"
	"slices"
	"strings"
)

// personalData is in the order of certainty. What one kind has found, the later ones do not see:
// a part of an IBAN can pass for a card, and a part of either for a phone number.
var personalData = []struct {
	kind, reason string
	find         func(text string) [][]int
}{
	{"email", "an email address", emails},
	{"iban", "an IBAN", scanning(ibanAt)},
	{"card", "a card number", scanning(cardAt)},
	{"phone", "a phone number", scanning(phoneAt)},
}

func personal(kinds []string) finder {
	return func(text, key string) (spans []span, reasons []string, _ error) {
		v := see(text, false)
		rest := v.text
		for _, data := range personalData {
			wanted := slices.Contains(kinds, data.kind)
			if !wanted && data.kind != "iban" {
				continue
			}
			matches := data.find(rest)
			if data.kind == "phone" && isPhoneField(key, rest) {
				matches = [][]int{{0, len(rest)}}
			}
			if len(matches) == 0 {
				continue
			}
			blanked := []byte(rest)
			for _, match := range matches {
				clear(blanked[match[0]:match[1]])
				if wanted {
					spans = append(spans, v.original(match[0], match[1], mark(data.kind)))
				}
			}
			rest = string(blanked)
			if wanted {
				reasons = append(reasons, data.reason)
			}
		}
		return spans, reasons, nil
	}
}

// scanning tries lengthAt wherever a word begins. That reads a bounded number of bytes, and gives 0 for no match.
func scanning(lengthAt func(text string, at int) int) func(string) [][]int {
	return func(text string) (matches [][]int) {
		for at := 0; at < len(text); at++ {
			if alphanumeric(byteAt(text, at-1)) {
				continue
			}
			if n := lengthAt(text, at); n > 0 {
				matches = append(matches, []int{at, at + n})
				at += n - 1
			}
		}
		return matches
	}
}

func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func digit(b byte) bool        { return b >= '0' && b <= '9' }
func letter(b byte) bool       { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func alphanumeric(b byte) bool { return digit(b) || letter(b) }

// continues reports whether the bytes from start to end are a part of a longer word, decimal or id.
func continues(text string, start, end int) bool {
	before, after := byteAt(text, start-1), byteAt(text, end)
	return alphanumeric(after) || (before == '.' || before == '-') && digit(byteAt(text, start-2)) ||
		(after == '.' || after == '-') && digit(byteAt(text, end+1))
}

var (
	email   = regexp.MustCompile(`[\pL\pN][\pL\pN._%+'-]*@(?:[\pL\pN-]+\.)+\pL{2,}`)
	picture = regexp.MustCompile(`(?i)@\dx\.(png|jpe?g|gif|svg|webp|avif)$`)
)

func emails(text string) [][]int {
	if !strings.Contains(text, "@") {
		return nil
	}
	return slices.DeleteFunc(email.FindAllStringIndex(text, -1), func(m []int) bool { return picture.MatchString(text[m[0]:m[1]]) })
}
