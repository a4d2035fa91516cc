package shape

import (
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// label is what a row's words say about it.
type label int

const (
	unlabelled label = iota
	totalWord        // begins or ends with such a word, as "North total" does, and "Total Energies"; or names a result
	totalLabel       // is nothing else
)

// labelOf looks at a row's first few cells, since a subtotal's label stands in its group's column, or after an account's number.
func labelOf(row Row) (found label) {
	seen, named := 0, false
	for i := 0; i < len(row.Cells) && seen < 3 && found != totalLabel; i++ {
		text := row.Cells[i].Text
		if text == "" {
			continue
		}
		seen++
		if len(text) >= 3 && len(text) <= 80 && (text[0] >= 'A' || text[len(text)-1] > '9' || text[0] == '*') {
			own := labelIn(text)
			if own == totalLabel && seen > 1 && len(filled(row)) == len(row.Cells) {
				own = totalWord // it may be a value, as a rating of "Average" is
			}
			found = max(found, own)
		}
		if named && text[0] < 'A' {
			break // words after the figures are a remark, or belong to something beside the table
		}
		named = named || text[0] >= 'A'
	}
	return found
}

func labelIn(text string) label {
	for text != "" && (text[0] == '*' || text[0] == '=' || text[0] == ' ') {
		text = text[1:]
	}
	for text != "" && (text[len(text)-1] == ':' || text[len(text)-1] == '.' || text[len(text)-1] == ' ') {
		text = text[:len(text)-1]
	}
	whole := phrase(text)
	if space := strings.IndexByte(text, ' '); whole == unlabelled && space > 0 {
		if phrase(text[:space]) == totalLabel || phrase(text[strings.LastIndexByte(text, ' ')+1:]) == totalLabel {
			return totalWord
		}
	}
	return whole
}

func phrase(text string) label {
	var room [32]byte
	if len(text) < 3 || len(text) > len(room) {
		return unlabelled
	}
	lower := append(room[:0], text...)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower) {
	case "total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "grand sum", "total result", "result",
		"average", "summe", "summen", "gesamt", "gesamtsumme", "endsumme", "gesamtbetrag", "mittelwert", "durchschnitt",
		"gesamtergebnis", "insgesamt", "zwischensumme", "teilergebnis", "ergebnis", "total général", "sous-total", "total general",
		"totale", "totaal", "suma", "summa", "razem", "celkem", "toplam", "Итого", "ИТОГО", "Всего",
		"合计", "总计", "小计", "合計", "総計", "總計", "小計", "합계":
		return totalLabel
	case "gross profit", "gross margin", "operating profit", "operating income", "net operating income", "net income", "net profit",
		"net loss", "profit before tax", "profit after tax", "profit for the year", "ebit", "ebitda", "net assets",
		"closing balance", "ending balance", "carried forward", "brought forward", "balance carried forward", "balance brought forward",
		"rohertrag", "rohgewinn", "rohergebnis", "betriebsergebnis", "jahresergebnis", "jahresüberschuss", "jahresfehlbetrag",
		"bilanzsumme", "nettobetrag", "bruttobetrag", "rechnungsbetrag", "saldo", "endsaldo", "schlusssaldo", "Übertrag", "übertrag":
		return totalWord
	}
	return unlabelled
}

var namesStatistic = regexp.MustCompile(`(?i)(^| )(average|avg|mean|median|min|minimum|max|maximum|count|margin|ratio|` +
	`mittelwert|durchschnitt|anzahl|marge)\PL*$`)

// isStatistic reports whether a row's words name something else than a sum, as "North count" does.
func isStatistic(row Row) bool { return slices.ContainsFunc(filled(row), namesStatistic.MatchString) }

// isRemark recognises a row such as "Source: ERP", "* estimated" or "(12 rows)".
func isRemark(row Row) bool {
	texts := filled(row)
	if len(texts) == 0 || len(texts) > 2 || isPlaceholder(texts[0]) {
		return false
	}
	first := strings.ToLower(texts[0])
	if strings.HasSuffix(first, ":") || strings.HasPrefix(first, "* ") ||
		strings.HasPrefix(first, "source:") || strings.HasPrefix(first, "note:") {
		return true
	}
	return len(texts) == 1 && classify(xlsx.Value{Text: first}) == word &&
		(strings.Contains(first, ": ") || strings.Count(first, " ") > 5 || strings.IndexAny(first, "*#(©†") == 0)
}

func beginsWithWord(row Row) bool {
	return slices.IndexFunc(row.Cells, isWord) == slices.IndexFunc(row.Cells, isFilled)
}

func isWord(cell xlsx.Value) bool { return classify(cell) == word }

// isLone reports whether a row is one cell of words.
func isLone(row Row) bool { return len(filled(row)) == 1 && hasClass(row, word) }

func hasClass(row Row, c class) bool { return countClass(row, c) > 0 }

func words(row Row) int { return countClass(row, word) }

// particulars counts the cells that say what a row's figures are.
func particulars(row Row) int { return words(row) + countClass(row, date) }

func countClass(row Row, c class) (n int) {
	for _, cell := range row.Cells {
		if classify(cell) == c {
			n++
		}
	}
	return n
}
