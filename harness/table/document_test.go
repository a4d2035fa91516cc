package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// pdfOf makes a PDF's parts of pages that are parted by "---".
// A line with | is a row; a column that no row of a part fills is missing there.
func pdfOf(text string) markup.Tables {
	stored := markup.Tables{Unit: "page"}
	for i, page := range strings.Split(text, "\n---\n") {
		var lines []string
		first, open := len(stored.Parts), false
		for line := range strings.SplitSeq(page, "\n") {
			isRow := strings.Contains(line, "|")
			if isRow && !open {
				stored.Parts, lines = append(stored.Parts, markup.Table{Page: i + 1, Before: lines}), nil
			}
			if open = isRow; !isRow {
				lines = append(lines, line)
			}
			if last := len(stored.Parts) - 1; isRow {
				stored.Parts[last].Rows = append(stored.Parts[last].Rows, strings.Split(line, "|"))
			} else if last >= first {
				stored.Parts[last].After = lines
			}
		}
		if first == len(stored.Parts) {
			stored.Parts = append(stored.Parts, markup.Table{Page: i + 1, Before: lines})
		}
	}
	for i := range stored.Parts {
		placeColumns(&stored.Parts[i])
	}
	return stored
}

func placeColumns(part *markup.Table) {
	rows := make([][]string, len(part.Rows))
	for column := range 20 {
		cells := make([]string, len(rows))
		for i, row := range part.Rows {
			if column < len(row) {
				cells[i] = row[column]
			}
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		part.Columns = append(part.Columns, [2]float64{float64(100 * column), float64(100*column + 60)})
		for i := range rows {
			rows[i] = append(rows[i], cells[i])
		}
	}
	part.Rows = rows
}

func readStored(stored markup.Tables, request Request, number int) (*Rows, error) {
	content, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	request.Sources = []Source{{Name: "t", Path: "/t", Document: &Document{Table: number}}}
	var out bytes.Buffer
	rest, err := serve(request, func(int) io.Reader { return bytes.NewReader(content) }, &out)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s", err) // as the child does
	}
	return decode(out.Bytes(), rest)
}

func TestPagesJoin(t *testing.T) {
	const head, all = "item|qty\nbolts|1\nnuts|2\n", "item,qty / 'bolts',1 / 'nuts',2 / 'pins',3 / 'caps',4"
	for _, s := range []scenario{
		{name: "repeated header", content: head + "---\nitem|qty\npins|3\ncaps|4", want: all, says: "table 1 (pages 1-2)"},
		{name: "no header", content: head + "---\npins|3\ncaps|4", want: all},
		{name: "running heads", content: "Acme\n" + head + "Page 1 of 2\n---\nAcme\nitem|qty\npins|3\ncaps|4\nPage 2 of 2", want: all},
		{name: "continued", content: "Table 1: Parts\n" + head + "---\nTable 1 (continued)\nitem|qty\npins|3\ncaps|4", want: all},
		{
			name: "footnote", content: head + "¹ Counted in May.\n---\nitem|qty\npins|3\ncaps|4", want: all,
			says: `"¹ Counted in May." on page 1`,
		},
		{name: "last row alone", content: head + "pins|3\n---\nitem\tqty\ncaps\t4\nThat is all.", want: all, says: "pages 1-2"},
		{name: "header alone", content: "Parts\nitem\tqty\n---\nbolts|1\nnuts|2\npins|3\ncaps|4", want: all},
		{name: "label between rows", content: head + "Small parts\npins|3\ncaps|4", want: all, says: `"Small parts" on page 1`},
		{
			name: "row that does not fit", content: head + "---\nrivets\t7\t8\npins|3\ncaps|4", want: all,
			says: `does not fit the columns: "rivets | 7 | 8" on page 2`,
		},
		{
			name: "carried forward", content: head + "Übertrag|3\n---\nitem|qty\nÜbertrag|3\npins|3\ncaps|4\nSumme|10", want: all,
			says: `"Übertrag | 3" on page 1; "Übertrag | 3" on page 2`,
		},
		{name: "total", content: head + "---\npins|3\ncaps|4\nTotal|10", want: all, says: `"Total | 10" in row 6 on page 2`},
		{
			name: "row cut by the page", content: head + "---\nitem|qty\nof brass|\npins|3",
			want: "item,qty / 'bolts',1 / 'nuts of brass',2 / 'pins',3", says: `"of brass" on page 2`,
		},
		{
			name: "column empty on a page", content: "day|debit|credit\nMon|1|\nTue||2\n---\nWed||3\nThu||4",
			want: "day,debit,credit / 'Mon',1,<nil> / 'Tue',<nil>,2 / 'Wed',<nil>,3 / 'Thu',<nil>,4",
		},
		{
			name: "a cell's rest in the header", content: "no|item|qty|kg\n1|bolts|2|3\n---\nno|item of brass|qty|kg\n2|pins|4|5",
			want: "no,item,qty,kg / 1,'bolts of brass',2,3 / 2,'pins',4,5",
		},
		{
			name: "a cell's rest above the table", content: "item|qty\nlong steel bolts|1\nsmall nuts|2\n---\nof brass\npins|3\ncaps|4",

			want: "item,qty / 'long steel bolts',1 / 'small nuts of brass',2 / 'pins',3 / 'caps',4", says: `page before: "of brass" on page 2`,
		},
		{
			name: "equal rows are no header", content: head + "---\nbolts|1\nnuts|2",
			want: "item,qty / 'bolts',1 / 'nuts',2 / 'bolts',1 / 'nuts',2",
		},
		{name: "another header", content: head + "---\ntown|people\nUlm|3\nHof|4", says: "table 2, page 2: 2 rows of town, people"},
		{name: "years head another", content: "item|a|b\nx|1|2\ny|3|4\n---\ntown|2023|2024\nUlm|3|5\nHof|4|6", says: "2 tables"},
		{name: "sideways", content: "land|sales|\n|2021|2022\nUK|1|2\n---\nland|sales|\n|2023|2024\nUK|3|4", says: "2 tables"},
		{
			name: "struck out", content: "item|qty\n[struck out: old] bolts|[struck out: 9] 1\nnuts|[struck out: 2]\npins|3",
			want: "item,qty,qty_struck / '[struck out: old] bolts',1,9 / 'nuts',<nil>,2 / 'pins',3,<nil>", says: "struck out",
		},
		{name: "another heading", content: "North\n" + head + "---\nSouth\nitem|qty\npins|3\ncaps|4", says: `table 2, page 2, "South"`},
		{name: "numbered headings", content: "Shop 1\n" + head + "---\nShop 2\nitem|qty\npins|3\ncaps|4", says: "2 tables"},
		{name: "a page between", content: head + "---\nProse.\n---\nitem|qty\npins|3\ncaps|4", says: "2 tables"},
		{
			name: "English thousands", content: "The sum of the parts\nitem|qty\nbolts|1,200\nnuts|2",
			want: "item,qty / 'bolts',1200 / 'nuts',2",
		},
		{name: "dots in English", content: "The sum of the parts\nitem|qty\nbolts|1.200\nnuts|2", says: "is ambiguous"},
		{name: "commas in German", content: "Die Summe der Teile\nitem|qty\nbolts|1,200\nnuts|2", says: "is ambiguous"},
	} {
		t.Run(s.name, func(t *testing.T) {
			rows, err := readStored(pdfOf(s.content), Request{}, 0)
			s.check(t, rows, err)
		})
	}
}

func TestWhatIsKeptApartOrDoubtedIsTold(t *testing.T) {
	const letterhead = "Acme|Account 7\nUlm|Page %d\nEntries\n"
	paged := pdfOf(fmt.Sprintf(letterhead+"item|qty\nbolts|1\n---\n"+letterhead+"item|qty\npins|3", 1, 2))
	paged.Parts[3].Doubts = map[int]string{1: "letters overlap"}
	rows, err := readStored(paged, Request{}, 2)
	scenario{want: "item,qty / 'bolts',1 / 'pins',3", says: `"pins | 3" in row 3 on page 2 (letters overlap)`}.check(t, rows, err)

	rows, err = readStored(pdfOf("item|qty\nbolts|1\n---\nx|7|8|9\ny|1|2|3"), Request{}, 1)
	scenario{want: "item,qty / 'bolts',1", says: "Table 2 (page 2) may be more of this one"}.check(t, rows, err)

	twins := pdfOf("North\nitem|qty\nbolts|1\n---\nSouth\nitem|qty\npins|3")
	rows, err = readStored(twins, Request{}, 1)
	scenario{want: "item,qty / 'bolts',1", says: "Tables 1-2 have the same header"}.check(t, rows, err)
	rows, err = readStored(twins, Request{}, 3)
	scenario{says: "There is no table 3"}.check(t, rows, err)
	rows, err = readStored(twins, Request{Preview: 1000}, 0)
	const list = "table,where,heading,columns,rows / 1,'page 1','North','item, qty',1 / 2,'page 2','South','item, qty',1"
	scenario{want: list, says: "2 tables"}.check(t, rows, err)
	rows, err = readStored(twins, Request{Preview: 1000, SQL: "select count(*) from t"}, 0)
	scenario{says: "2 tables"}.check(t, rows, err)
}

func TestACellGoesByItsPlaceWhereAPageShowsNoGap(t *testing.T) {
	stored := pdfOf("day|debit|credit\nMon|1|2\n---\nTue|3\nWed|4\nThu|5 6")
	last := &stored.Parts[1]
	last.Columns[1] = [2]float64{100, 260}
	last.Places = [][][2]int16{{{0, 20}, {150, 160}}, {{0, 20}, {250, 260}}, {{0, 20}, {150, 220}}}
	rows, err := readStored(stored, Request{}, 0)
	const want = "day,debit,credit / 'Mon',1,2 / 'Tue',3,<nil> / 'Wed',<nil>,4 / 'Thu',<nil>,'5 6'"
	scenario{want: want, says: "in row 5 on page 2 (a cell stands across two columns)"}.check(t, rows, err)

	stored = pdfOf("qty|item|town\n1|bolts|Ulm\n---\n2 nuts||Hof\n3 pins||Ulm")
	last = &stored.Parts[1]
	last.Columns[0] = [2]float64{50, 130}
	last.Places = [][][2]int16{{{50, 130}, {200, 220}}, {{50, 130}, {200, 220}}}
	rows, err = readStored(stored, Request{}, 0)
	scenario{want: "qty,item,town / 1,'bolts','Ulm' / 2,'nuts','Hof' / 3,'pins','Ulm'"}.check(t, rows, err)
}

func TestABrowsersMarginsAreNoRows(t *testing.T) {
	page := func(n int) string {
		return "3/1/26, 9:15|Ledger|\n" + strings.Repeat("a|b|1\n", 6) + fmt.Sprintf("https://example.org||%d/2", n)
	}
	stored := pdfOf(strings.Replace(page(1), "a|b|1", "x|y|n", 1) + "\n---\n" + page(2))
	rows, err := readStored(stored, Request{SQL: "select count(*) c, sum(n) s from t", Memory: 1 << 30}, 0)
	scenario{want: "c,s / 11,11"}.check(t, rows, err)
}

func TestALetterheadIsNoHeader(t *testing.T) {
	page := func(n int) string {

		return fmt.Sprintf("Bank|Page %d of 2\nUlm|Account 47110\nwhat|sum\nBrought forward|9\n", n) + strings.Repeat("rent|1\n", 3) + "fee|2"
	}
	sql := Request{SQL: "select count(*) c from t where what = 'rent'", Memory: 1 << 30}
	rows, err := readStored(pdfOf(page(1)+"\n---\n"+page(2)), sql, 0)
	scenario{want: "c / 6", says: `May be a sum from before the table, and no entry: "Brought forward | 9" in row 2`}.check(t, rows, err)
}

func TestMarksStayOutOfFigures(t *testing.T) {
	for marked, want := range map[string]string{
		"[deleted by Ann: 10][inserted by Ann: 12]": "12", "1[deleted: 0][inserted: 5]0": "150", "[struck out: 99] 80": "80",
		"1,200[^3]": "1,200", "1[^3]2": "1\n2", "2002³⁷": "2002", "5.5¹,²": "5.5", "(40)²": "(40)", "(40²)": "(40)",
		"7¹)": "7", "12%ᵃ": "12%",
		"40**": "40", "Total¹": "Total", "10⁶": "10⁶", "2 × 10³": "2 × 10³", "110³": "110", "120 m²": "120 m²",
		"Area (m²)": "Area (m²)", "A*": "A*",
		"7\n[Comment by Bo on \"7\": or 8 [sic]?]\n[Reply by Al (resolved): 9]": "7", "[hidden: 1]5": "5", "[highlighted: 40]": "40",
		`[deleted: a \] 3]4`: "4", "[deleted]": "[deleted]", "[Party A] pays": "[Party A] pays", "[inserted: 3[^1]]": "3",
	} {
		if got := readCell(marked).text; got != want {
			t.Errorf("%q reads as %q, not %q", marked, got, want)
		}
	}
}

// However a table is cut into pages, it reads as it does on one.
func TestPageBreaksChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		const header = "day|what|debit|credit\n"
		whole, paged, page := header, "Ledger\n"+header, 1
		again := []string{"", header}[random.IntN(2)]
		for i := range 5 + random.IntN(30) {
			amount := fmt.Sprintf([]string{"%d.50|", "|%d.25"}[random.IntN(2)], random.IntN(900))
			row := fmt.Sprintf("2025-03-%02d|%s|%s\n", 1+random.IntN(28), []string{"rent", "fee"}[random.IntN(2)], amount)
			if i > 1 && random.IntN(4) == 0 {
				paged += fmt.Sprintf("Bank · %d\n---\nLedger\n%s", page, again)
				page++
			}
			whole, paged = whole+row, paged+row
		}
		want, err := readStored(pdfOf(whole), Request{}, 0)
		if err != nil {
			t.Fatal(err)
		}
		paged += fmt.Sprint("Bank · ", page)
		if got, err := readStored(pdfOf(paged), Request{}, 0); err != nil || brief(got) != brief(want) {
			t.Fatalf("%s\ngives %v, %v", paged, got, err)
		}
	}
}

// Stored tables may come from an archive. Whatever they hold, each listed table gives rows that agree, or an error.
func FuzzDocumentTables(f *testing.F) {
	for _, seed := range []string{
		"Acme\na|b|c\nx|1|[deleted by A: 2]3\nÜbertrag|1|3\n1\n---\nAcme\nrest||\ny||4²\n2\n---\nz\t5\t6",
		"a|b\n[row deleted] x|1\nTable 2\nc|d\n[^1]|[Table: 1]",
	} {
		f.Add(seed, `{"Parts":[{"HeaderRows":2,"Rows":[["a",""],["b","c"],["1"]],"Merged":[{"Column":1},{"Row":2,"Column":1,"Up":true}]}]}`)
	}
	f.Fuzz(func(t *testing.T, pages, encoded string) {
		var decoded markup.Tables
		_ = json.Unmarshal([]byte(encoded), &decoded) // what it has filled in will do
		for _, stored := range []markup.Tables{pdfOf(pages), decoded} {
			for number := range 4 {
				rows, err := readStored(stored, Request{Preview: 1 << 30}, number)
				if err == nil && (len(rows.Rows) != rows.Total || !rows.Listing && len(rows.Types) != len(rows.Columns)) {
					t.Fatalf("table %d is %+v", number, rows)
				}
			}
		}
	})
}
