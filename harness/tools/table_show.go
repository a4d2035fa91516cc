package tools

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	firstRows = 10
	// footRoom is the part of a budget that is kept for the line that says what is not shown.
	footRoom = 200
)

func showTable(rows *table.Rows, budget int) string {
	columns := make([]string, len(rows.Columns))
	for i, name := range rows.Columns {
		columns[i] = strconv.Quote(name) + " " + rows.Types[i]
	}
	head := fmt.Sprintf("Rows: %d. Columns: %s.\n%s\n",
		rows.Total, joinWithin(columns, ", ", budget/3), joinWithin(rows.Notes, "\n", budget/3))
	return head + showRows(rows, firstRows, budget-len(head), 200, "Use query_tables for the rest.")
}

func showListing(rows *table.Rows, budget int) string {
	head := joinWithin(rows.Notes, "\n", budget/3) + "\n"
	return head + showRows(rows, rows.Total, budget-len(head), 200, "The others have the next numbers.")
}

func showResult(rows *table.Rows, budget int) string {
	notes := make([]string, len(rows.Notes))
	for i, note := range rows.Notes {
		notes[i] = "\n" + text.Abridge(note, budget/3/len(notes))
	}
	foot := joinWithin(notes, "", budget/2)
	return showRows(rows, rows.Total, budget-len(foot), budget, "Aggregate, filter, or go on with LIMIT and OFFSET; "+
		"code gets all rows.") + foot
}

func joinWithin(items []string, separator string, size int) string {
	for i, item := range items {
		size -= len(item) + len(separator)
		if size < 0 {
			return strings.Join(append(items[:i:i], fmt.Sprintf("[and %d more]", len(items)-i)), separator)
		}
	}
	return strings.Join(items, separator)
}

// showRows writes a Markdown table of as many rows as fit, and says how many there are. A cell past widest bytes is cut visibly.
func showRows(rows *table.Rows, most, budget, widest int, cure string) string {
	room := budget - footRoom
	names := make([]any, len(rows.Columns))
	for i, name := range rows.Columns {
		names[i] = name
	}
	var page strings.Builder
	page.WriteString(markdownRow(names, widest, room/2))
	shown := 0
	for _, row := range rows.Rows[:min(most, len(rows.Rows))] {
		next := markdownRow(row, widest, math.MaxInt)
		if left := room - page.Len(); len(next) > left && shown > 0 {
			break
		} else if len(next) > left {
			next = markdownRow(row, max(20, left/len(row)-50), left)
		}
		page.WriteString(next)
		shown++
	}
	if shown < rows.Total {
		return fmt.Sprintf("%s[Showing %d of %d rows. %s]", &page, shown, rows.Total, cure)
	}
	return fmt.Sprintf("%s[Rows: %d]", &page, shown)
}

var cellEscapes = strings.NewReplacer("|", `\|`, "\r", "", "\n", "<br>")

func markdownRow(values []any, widest, room int) string {
	cells := make([]string, len(values))
	for i, value := range values {
		s, isText := value.(string)
		switch {
		case value == nil:
			s = "NULL"
		case !isText:
			s = string(appendValue(nil, value))
		case len(s) > widest:
			head := text.Head(s, widest)
			s = fmt.Sprintf("%s[… %d more bytes]", head, len(s)-len(head))
		}
		cells[i] = cellEscapes.Replace(s)
	}
	return "| " + joinWithin(cells, " | ", room-4) + " |\n"
}

func appendValue(b []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		b, _ = jsontext.AppendQuote(b, []byte(value)) // invalid UTF-8 is replaced
		return b
	case int64:
		return strconv.AppendInt(b, value, 10)
	case float64:
		if size := math.Abs(value); size >= 1e21 || size != 0 && size < 1e-7 {
			return strconv.AppendFloat(b, value, 'e', -1, 64)
		}
		return strconv.AppendFloat(b, value, 'f', -1, 64)
	case bool:
		return strconv.AppendBool(b, value)
	}
	return append(b, "null"...)
}

const maxForCode = 128 << 20

// asObjects keeps the columns in order. An integer that JavaScript would round becomes a string.
func asObjects(rows *table.Rows) (json.RawMessage, error) {
	keys := make([][]byte, len(rows.Columns))
	for i, name := range rows.Columns {
		keys[i] = append(appendValue(nil, name), ':')
	}
	b := []byte{'['}
	for n, row := range rows.Rows {
		if n > 0 {
			b = append(b, ',')
		}
		b = append(b, '{')
		for i, value := range row {
			if whole, ok := value.(int64); ok && (whole >= 1<<53 || whole <= -1<<53) {
				value = strconv.FormatInt(whole, 10)
			}
			b = append(appendValue(append(b, keys[i]...), value), ',')
		}
		b[len(b)-1] = '}'
		if len(b) > maxForCode {
			return nil, fault.New(fault.TooLarge, "These %d rows are over the limit of %d MB for code. "+
				"Aggregate or filter with query_tables, or take a part at a time with LIMIT and OFFSET.", rows.Total, maxForCode>>20)
		}
	}
	return append(b, ']'), nil
}
