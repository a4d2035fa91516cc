package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/document/markup"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	pageNumber = pattern(`(?i)^[-–\s]*\d{1,4}[-–\s]*$|^\d{1,4} ?(/|of|von) ?\d{1,4}$|` + pageWords)
	namedPage  = pattern(`(?i)` + pageWords)
	// loneNumber is a number that may count the pages, since it is no part of a phrase.
	loneNumber  = pattern(`(?:^|\t|[|·•–-] )(\d{1,4})(?:$|\t| [|·•–-]| ?/ ?\d)`)
	printStamp  = pattern(`(?i)^\d{1,4} ?/ ?\d{1,4}$|^(https?|file)://|\d:\d\d`)
	longNumber  = pattern(`\d{4,}`)
	caption     = pattern(`(?i)^(table|tabelle|tab\.|tableau|exhibit|schedule|annex|appendix|anlage|anhang) ?[\dA-Z][\dA-Z.-]{0,6}\b`)
	goesOn      = pattern(`(?i)\b(continued|cont'd|cont’d|contd|cont\.|fortsetzung|fortgesetzt|forts\.)`)
	goesOnSmall = pattern(`^\p{Ll}`)
	carryOver   = pattern(`(?i)^((balance|total|subtotal|amount) )?((carried|brought) (forward|over)|[bc]/f|[bc]/fwd)\b|` +
		`^(seiten|saldo)?übertrag\b|^(page (sub)?total|seitensumme)\b`)
)

const pageWords = `(^|\t|[|·•,–-] )(page|seite|blatt|página|pagina):? ?\d{1,4}( ?(/|of|von|sur|de) ?\d{1,4})?($|\t| [|·•–-])`

// margins knows the running heads and footers: lines that come again on another page, as they are or with that page's number.
type margins map[string][]int

func findMargins(parts []markup.Table) margins {
	m := margins{}
	for i, part := range parts {
		var lines []string
		top, foot := i == 0 || parts[i-1].Page != part.Page, i == len(parts)-1 || parts[i+1].Page != part.Page
		if top {
			lines = append(lines, part.Before...)
		}
		if foot {
			lines = append(lines, part.After...)
		}
		if top != foot && len(part.Rows) <= maxMarginRows {
			lines = slices.Concat(lines, part.Before, part.After, rowLines(part))
		}
		if n := len(part.Rows); n > maxMarginRows && part.Columns != nil {
			all := rowLines(part)
			lines = slices.Concat(lines, all[:maxMarginRows], all[n-1:])
		}
		for _, line := range lines {
			for _, key := range marginKeys(line, part.Page) {
				if pages := m[key]; len(pages) < 2 && !slices.Contains(pages, part.Page) {
					m[key] = append(pages, part.Page)
				}
			}
		}
	}
	return m
}

// maxMarginRows is the height of a letterhead or a footer that is set in columns, and so looks like a table.
const maxMarginRows = 6

func rowLines(part markup.Table) (lines []string) {
	for _, row := range part.Rows {
		lines = append(lines, strings.Join(row, "\t"))
	}
	return lines
}

func marginKeys(line string, page int) []string {
	line = strings.Join(splitLine(line), "\t")
	keys := []string{namedPage().ReplaceAllString(line, "#")}
	for _, at := range loneNumber().FindAllStringSubmatchIndex(line, 4) {
		number, _ := strconv.Atoi(line[at[2]:at[3]])
		keys = append(keys, fmt.Sprintf("%s#%d%s", line[:at[2]], number-page, line[at[3]:]))
	}
	return keys
}

// splitLine gives the cells of a line that are not empty.
func splitLine(line string) []string {
	return strings.FieldsFunc(strings.TrimSpace(line), func(r rune) bool { return r == '\t' })
}

func (m margins) repeats(line string, page int) bool {
	return slices.ContainsFunc(marginKeys(line, page), func(key string) bool { return len(m[key]) > 1 })
}

// body returns the lines that belong to the page's own text.
func (m margins) body(lines []string, page int) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		line = strings.TrimSpace(line)
		isRemark := strings.HasPrefix(line, "[") && markHead().MatchString(line) && readCell(line).text == "" && readCell(line).struck == ""
		return line == "" || isRemark || page > 0 && (pageNumber().MatchString(line) || m.repeats(line, page))
	})
}

// holds reports whether a part is a letterhead or a footer, and whether this is the first page to have it.
func (m margins) holds(part markup.Table) (holds, first bool) {
	if part.Page == 0 || len(part.Rows) > maxMarginRows {
		return false, false
	}
	for _, line := range rowLines(part) {
		if !m.repeats(line, part.Page) {
			return false, false
		}
		first = first || slices.ContainsFunc(marginKeys(line, part.Page), func(key string) bool {
			return len(m[key]) > 1 && m[key][0] == part.Page
		})
	}
	return true, first
}

// trim takes off a letterhead and a footer that stand so close to a table that they have become rows of it.
// They come again on other pages, and have the page's number or the time of printing.
func (m margins) trim(p *part) *part {
	if len(p.rows) <= maxMarginRows || p.Columns == nil {
		return p
	}
	lines := rowLines(p.Table)
	repeats := func(at int) bool { return m.repeats(lines[at], p.Page) }
	isStamp := func(at int) bool {
		texts := p.rows[at].filled()
		return namedPage().MatchString(lines[at]) || len(texts) < p.width && slices.ContainsFunc(texts, printStamp().MatchString)
	}
	if last := len(p.rows) - 1; repeats(last) && isStamp(last) {
		p.rows = p.rows[:last]
	}
	head := 0
	for at := 0; at < maxMarginRows-1 && repeats(at); at++ {
		// An address or an account has longer numbers than the names of columns have, but for years.
		if isStamp(at) || head > 0 && slices.ContainsFunc(p.rows[at].filled(), isDetail) {
			head = at + 1
		}
	}
	p.rows = p.rows[head:]
	return p
}

func isDetail(text string) bool {
	return isWord(text) && slices.ContainsFunc(longNumber().FindAllString(text, -1), func(number string) bool { return !isYear(number) })
}
