package office

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Number writes a list's counter in a format, named as Word names it. Other formats give digits.
func Number(n int, format string) string {
	if n < 1 || n > 3999 {
		if format == "decimalZero" && n == 0 {
			return "00"
		}
		return strconv.Itoa(n)
	}
	switch format {
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	case "lowerLetter":
		return letters(n, "abcdefghijklmnopqrstuvwxyz")
	case "russianLower":
		return letters(n, "абвгдежзиклмнопрстуфхцчшщыэюя")
	case "upperLetter":
		return strings.ToUpper(Number(n, "lowerLetter"))
	case "russianUpper":
		return strings.ToUpper(Number(n, "russianLower"))
	case "upperRoman":
		return roman(n)
	case "lowerRoman":
		return strings.ToLower(roman(n))
	case "chicago":
		return letters(n, "*†‡§")
	case "ordinal":
		return humanize.Ordinal(n)
	case "cardinalText", "ordinalText":
		if n < 100 {
			text := spelled(n, format == "ordinalText")
			return strings.ToUpper(text[:1]) + text[1:]
		}
	case "decimalEnclosedCircle", "decimalEnclosedCircleChinese":
		if n <= 20 {
			return string('①' + rune(n-1))
		}
	case "decimalFullWidth":
		return strings.Map(func(r rune) rune { return r - '0' + '０' }, strconv.Itoa(n))
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting", "taiwaneseCountingThousand":
		if n < 100 {
			return han(n)
		}
	case "ideographTraditional":
		return cycle(n, "甲乙丙丁戊己庚辛壬癸")
	case "aiueoFullWidth":
		return cycle(n, "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン")
	case "ganada":
		return cycle(n, "가나다라마바사아자차카타파하")
	}
	return strconv.Itoa(n)
}

func cycle(n int, alphabet string) string {
	runes := []rune(alphabet)
	return string(runes[(n-1)%len(runes)])
}

// letters goes on after z with aa, bb, cc.
func letters(n int, alphabet string) string {
	return strings.Repeat(cycle(n, alphabet), (n-1)/len([]rune(alphabet))+1)
}

func roman(n int) string {
	var out strings.Builder
	signs := [...]string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"}
	for i, value := range [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		out.WriteString(strings.Repeat(signs[i], n/value))
		n %= value
	}
	return out.String()
}

func spelled(n int, ordinal bool) string {
	small := "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	if ordinal {
		small = "first second third fourth fifth sixth seventh eighth ninth tenth " +
			"eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
	}
	if n < 20 {
		return strings.Fields(small)[n-1]
	}
	tens := strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")[n/10-2]
	switch {
	case n%10 > 0:
		return tens + "-" + spelled(n%10, ordinal)
	case ordinal:
		return strings.TrimSuffix(tens, "y") + "ieth"
	}
	return tens
}

func han(n int) string {
	const digits = "一二三四五六七八九"
	text := ""
	if n >= 20 {
		text = cycle(n/10, digits)
	}
	if n >= 10 {
		text += "十"
	}
	if n%10 > 0 {
		text += cycle(n%10, digits)
	}
	return text
}
