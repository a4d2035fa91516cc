package sandbox

import (
	_ "embed" // for the locale data
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // the same zones on every host

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// locales has a line for each locale: its tag, a space and JSON. It is written
// by js/generate/locales.mjs, because x/text has no patterns for dates or money.
//
//go:embed js/locales.txt
var locales string

func (s *scope) parseTag(locale string) language.Tag {
	tag, err := language.Parse(locale)
	if err != nil {
		panic(s.newError("RangeError", fmt.Sprintf("%q is not a locale. Use a tag such as \"en-US\"", locale)))
	}
	return tag
}

func (s *scope) localeData(locale string) string {
	tag := s.parseTag(locale)
	if base, _, _ := tag.Raw(); base.String() == tag.String() {
		region, _ := tag.Region()
		tag, _ = language.Compose(base, region)
	}
	var known []string
	for line := range strings.Lines(locales) {
		name, data, _ := strings.Cut(line, " ")
		if name == tag.String() {
			return data
		}
		known = append(known, name)
	}
	panic(s.newError("RangeError", fmt.Sprintf("The locale %q is not supported. Use one of %s", locale, strings.Join(known, ", "))))
}

// newCollator takes the strength as a value of the Unicode extension "ks".
func (s *scope) newCollator(locale, strength string, numeric bool) func(a, b string) int {
	tag, err := s.parseTag(locale).SetTypeForKey("ks", strength)
	s.check(err)
	compare := collate.New(tag).CompareString
	if !numeric {
		return compare
	}
	return func(a, b string) int { return compare(sortableNumbers(a), sortableNumbers(b)) }
}

func (s *scope) recase(text, locale string, upper bool) string {
	if upper {
		return cases.Upper(s.parseTag(locale)).String(text)
	}
	return cases.Lower(s.parseTag(locale)).String(text)
}

var digitsPattern = regexp.MustCompile(`[0-9]+`)

// sortableNumbers puts each number's length before it. collate.Numeric would
// sort "a0b" after "a1".
func sortableNumbers(text string) string {
	return digitsPattern.ReplaceAllStringFunc(text, func(digits string) string {
		digits = strings.TrimLeft(digits, "0")
		return fmt.Sprintf("%04d%s", len(digits), digits)
	})
}

// newZone returns a function from a time to the zone's offset, both in milliseconds.
func (s *scope) newZone(name string) func(int64) int {
	if strings.EqualFold(name, "UTC") {
		name = "UTC"
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" {
		panic(s.newError("RangeError", fmt.Sprintf("%q is not a time zone. Use a name such as \"Europe/Berlin\"", name)))
	}
	return func(at int64) int {
		_, seconds := time.UnixMilli(at).In(zone).Zone()
		return seconds * 1000
	}
}
