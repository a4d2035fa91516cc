package web

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
)

// A page has so many of a review's rows at a time, unless it asks for more.
const (
	usualRows = 40
	mostRows  = 200
)

// ReviewQuery is which rows of a review are shown, and in which order.
type ReviewQuery struct {
	Text string // in a value, or in a document's path
	Show string // one of reviewFilters
	In   string // the column that those two look at, or "" for any

	Sort       string // a column, review.DocumentColumn, or "" for the review's own order
	Descending bool

	From, Count int
}

// ReadReviewQuery passes over a column that is not there, as it may have been removed since the address was made.
func ReadReviewQuery(values url.Values, columns []event.Column) ReviewQuery {
	q := ReviewQuery{Text: strings.TrimSpace(values.Get("q")), Show: values.Get("show"), Descending: values.Has("descending")}
	if name := values.Get("in"); columnAt(columns, name) >= 0 {
		q.In = name
	}
	if name := values.Get("sort"); name == review.DocumentColumn || columnAt(columns, name) >= 0 {
		q.Sort = name
	}
	q.From, _ = strconv.Atoi(values.Get("from"))
	q.Count, _ = strconv.Atoi(values.Get("count"))
	q.From, q.Count = max(q.From, 0), min(max(q.Count, usualRows), mostRows)
	return q
}

func columnAt(columns []event.Column, name string) int {
	return slices.IndexFunc(columns, func(c event.Column) bool { return c.Name == name })
}

func (q ReviewQuery) filters() bool { return q.Text != "" || q.Show != "" }

// matches reports whether a cell is one that the query looks for.
func (q ReviewQuery) matches(ctx context.Context, row *review.Row, column event.Column) bool {
	if q.In != "" && q.In != column.Name {
		return false
	}
	cell := row.Cells[column.Name]
	if q.Show != "" && !isShownAs(cell, q.Show) {
		return false
	}
	wanted := strings.ToLower(q.Text)
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), wanted) }
	if wanted == "" || q.In == "" && slices.ContainsFunc(row.Paths, holds) {
		return true
	}
	words := valueWords(ctx, column, cell.Value)
	if slices.ContainsFunc(column.Options, func(option string) bool { return strings.EqualFold(option, q.Text) }) {
		return strings.EqualFold(words, q.Text) // "limited" is not "unlimited"
	}
	return holds(words) || column.Type == review.Number && holds(typedNumber(ctx, cell.Value)) ||
		column.Type == review.Date && holds(string(cell.Value))
}

func (r Review) matches(ctx context.Context, row *review.Row) bool {
	return !r.Query.filters() || slices.ContainsFunc(r.Columns, func(c event.Column) bool { return r.Query.matches(ctx, row, c) })
}

// sortKey is a row's value in the column that is sorted by.
type sortKey struct {
	row    *review.Row
	empty  bool
	number float64
	text   string
}

// sorted is all rows in the query's order. Those without a value come last, whichever way.
func (r Review) sorted() []*review.Row {
	keys, at := make([]sortKey, len(r.Rows)), columnAt(r.Columns, r.Query.Sort)
	for i := range r.Rows {
		key := &keys[i]
		if key.row = &r.Rows[i]; r.Query.Sort == review.DocumentColumn {
			key.text = inNaturalOrder(path.Base(key.row.Paths[0]))
		} else if at >= 0 {
			switch plain := key.row.Cells[r.Query.Sort].Plain(r.Columns[at]).(type) {
			case float64:
				key.number = plain
			case bool:
				key.text = strconv.FormatBool(plain)
			case string:
				key.text = inNaturalOrder(plain)
			default:
				key.empty = true
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b sortKey) int {
		order := cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
		switch {
		case a.empty != b.empty && a.empty:
			return 1
		case a.empty != b.empty:
			return -1
		case r.Query.Descending:
			return -order
		}
		return order
	})
	rows := make([]*review.Row, len(keys))
	for i, key := range keys {
		rows[i] = key.row
	}
	return rows
}

// inNaturalOrder is a key by which "Lease 9" comes before "lease 10", and "Ärger" before "Zins".
func inNaturalOrder(text string) string {
	var key, digits []rune
	for _, r := range norm.NFD.String(strings.ToLower(text)) + " " {
		if '0' <= r && r <= '9' {
			digits = append(digits, r)
			continue
		}
		if len(digits) > 0 {
			key, digits = append(append(key, []rune(strings.Repeat("0", max(0, 12-len(digits))))...), digits...), digits[:0]
		}
		if !unicode.Is(unicode.Mn, r) {
			key = append(key, r)
		}
	}
	return string(key)
}

// listed is the rows that the query finds, in its order.
func (r Review) listed(ctx context.Context) []*review.Row {
	return slices.DeleteFunc(r.sorted(), func(row *review.Row) bool { return !r.matches(ctx, row) })
}

// firstUnchecked finds a cell that the query looks for and that is left to check. Cells are counted along the rows,
// and it goes once around from the given one. It is -1 if there is none.
func (r Review) firstUnchecked(ctx context.Context, rows []*review.Row, from int) int {
	width := len(r.Columns)
	for step := range len(rows) * width {
		at := (from + step) % (len(rows) * width)
		if row, column := rows[at/width], r.Columns[at%width]; isToCheck(row.Cells[column.Name]) && r.Query.matches(ctx, row, column) {
			return at
		}
	}
	return -1
}
