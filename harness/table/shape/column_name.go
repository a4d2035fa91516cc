package shape

import (
	"regexp"
	"strings"
)

// What a column's name says that it holds, in English and German. A name only chooses between readings that all values allow.
var (
	namesCode    = anyWord(`id|no|nr|number|code|key|zip|postcode|plz|sku|account|konto|ref|\pL*(nummer|stelle|code)`)
	namesOutline = anyWord(`clause|section|paragraph|article|chapter|version|release|wbs|item|pos|position|no|nr|ref|id|` +
		`ziffer|klausel|abschnitt|kapitel`)
	namesAmount = anyWord(`amount|price|cost|total|sum|net|gross|value|rate|fee|balance|salary|weight|qty|quantity|hours|` +
		`\pL*(betrag|preis|kosten|summe|menge)`)
	namesDuration = anyWord(`hours|hrs|duration|elapsed|worked|spent|overtime|std|\pL*(dauer|stunden|arbeitszeit|laufzeit)`)
	namesDate     = anyWord(`date|dated|day|dob|birthday|timestamp|datetime|fecha|\pL*datum|` +
		`(order|invoice|due|start|end|birth|ship|posting)date|stichtag`)
	namesEvent = anyWord(`due|start|end|from|until|on|at|when|month|period|deadline|expiry|\pL{2,}ed|paid|sent|` +
		`fällig|fälligkeit|am|von|bis|beginn|ende|tag|monat`)
	// namesRate is for "sales to date" and "visits per day".
	namesRate = anyWord(`(to|per|a) (date|day)`)
)

func anyWord(words string) *regexp.Regexp { return regexp.MustCompile(`(^| )(` + words + `)( |$)`) }

var (
	camelCase  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nonLetters = regexp.MustCompile(`\PL+`)
)

func (c *Column) named(kind *regexp.Regexp) bool {
	words := nonLetters.ReplaceAllString(camelCase.ReplaceAllString(c.Name, "$1 $2"), " ")
	return kind.MatchString(strings.ToLower(words))
}
