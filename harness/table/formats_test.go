package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// numeric is a cell with a number, or with an error if its value begins with #.
type numeric struct{ value, format, formula string }

// sheet is a workbook whose rows are labelled in column A, and have the cells in column B.
type sheet struct {
	name            string // of column B
	cells           []any  // a string or a numeric
	labels          map[int]string
	hidden          int    // a row's number
	after, workbook string // XML that follows the rows, and the sheets
}

func (s sheet) source(t *testing.T, options shape.Options) Source {
	text := func(s string) string { return `<c t="inlineStr"><is><t>` + html.EscapeString(s) + `</t></is></c>` }
	var rows, formats, styles strings.Builder
	rows.WriteString("<row>" + text("item") + text(cmp.Or(s.name, "x")) + "</row>")
	styles.WriteString("<xf/>")
	count := 0
	for i, cell := range s.cells {
		label, named := s.labels[i+2]
		if !named {
			label = string(rune('a' + i))
		}
		fmt.Fprintf(&rows, `<row hidden="%t">%s`, i+2 == s.hidden, text(label))
		if n, ok := cell.(numeric); ok {
			count++
			fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, 163+count, html.EscapeString(cmp.Or(n.format, "General")))
			fmt.Fprintf(&styles, `<xf numFmtId="%d"/>`, 163+count)
			kind, formula := "n", ""
			if strings.HasPrefix(n.value, "#") {
				kind = "e"
			}
			if n.formula != "" {
				formula = "<f>" + n.formula + "</f>"
			}
			fmt.Fprintf(&rows, `<c s="%d" t="%s">%s<v>%s</v></c>`, count, kind, formula, n.value)
		} else {
			rows.WriteString(text(cell.(string)))
		}
		rows.WriteString("</row>")
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" id="a"/></sheets>` + s.workbook + `</workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="a.xml"/>` +
			`<Relationship Id="b" Type="x/styles" Target="b.xml"/></Relationships>`,
		"xl/a.xml": "<worksheet><sheetData>" + rows.String() + "</sheetData>" + s.after + "</worksheet>",
		"xl/b.xml": "<styleSheet><numFmts>" + formats.String() + "</numFmts><cellXfs>" + styles.String() + "</cellXfs></styleSheet>",
	} {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	workbook := source("t", file.String(), options)
	workbook.Workbook = true
	return workbook
}

func formatted(format string, values ...string) (cells []any) {
	for _, value := range values {
		cells = append(cells, numeric{value: value, format: format})
	}
	return cells
}

func as(column, kind string) shape.Options {
	return shape.Options{Types: map[string]string{column: kind}}
}

// A column that may hold codes or times of day is read as numbers on request, and then has to agree too.
func TestSumsAgreeWithLibreOffice(t *testing.T) {
	content, err := os.ReadFile("testdata/formats.tsv")
	if err != nil {
		t.Fatal(err)
	}
	pool := newPool(t)
	for line := range strings.Lines(string(content)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) != 3 {
			continue
		}
		var s sheet
		formats := strings.Split(fields[0], " | ")
		for i, value := range strings.Split(fields[1], " | ") {
			s.cells = append(s.cells, numeric{value: value, format: formats[i%len(formats)]})
		}
		options := shape.Options{}
		if strings.HasPrefix(fields[0], "0000") || strings.HasPrefix(fields[0], "h") {
			options = as("x", "number")
		}
		rows, err := Run(t.Context(), pool, Request{SQL: "select total(x) from t", Sources: []Source{s.source(t, options)}})
		want, notANumber := strconv.ParseFloat(fields[2], 64)
		if notANumber != nil {
			scenario{name: fields[0], says: fields[2]}.check(t, rows, err)
		} else if err != nil || math.Abs(rows.Rows[0][0].(float64)-want) > 1e-6 {
			t.Errorf("%s gave %v, %v; want %v", fields[0], rows, err, want)
		}
	}
}

func TestCellsAsPeopleFormatThem(t *testing.T) {
	const (
		sum, all    = "select sum(x) x from t", "select * from t"
		recalculate = `<calcPr fullCalcOnLoad="1"/>`
		filter      = `<autoFilter ref="A1:B4"><filterColumn colId="0"><filters><filter val="a"/></filters></filterColumn></autoFilter>`
	)
	hours := formatted("[h]:mm", "0.3125", "0.34375", "1.2916666666666667")
	prices := []any{numeric{"100", `#,##0.00 "€"`, ""}, numeric{"100", "[$$-409]#,##0.00", ""}, numeric{"-100", "[$£-809]#,##0.00", ""}}
	unset := []any{numeric{"0", "", "C2*10"}, numeric{"0", "", "C3*10"}}
	computed := []any{numeric{"20", "", "C2*10"}, numeric{"30", "", "C3*10"}}
	three := formatted("", "1", "2", "4")
	subtotal := sheet{cells: append(three[:3:3], numeric{"5", "", "SUBTOTAL(9,B2:B4)"}), labels: map[int]string{5: ""}, hidden: 3, after: filter}
	failed := []any{numeric{value: "5"}, numeric{"#N/A", "", "NA()"}}
	pool := newPool(t)
	for _, c := range []struct {
		name string
		sheet
		shape.Options
		sql, want, says string
	}{
		{name: "durations", sheet: sheet{cells: hours}, sql: sum, want: "x / 46.75f", says: "decimal hours"},
		{name: "durations and their total", sql: sum, want: "x / 46.75f",
			sheet: sheet{cells: append(hours[:3:3], numeric{"1.9479166666666667", "[h]:mm", ""}), labels: map[int]string{5: "Total"}}},
		{name: "a typed duration", sheet: sheet{cells: append(hours[:3:3], "0:15")}, sql: sum, want: "x / 47f"},
		{name: "durations and numbers", sheet: sheet{cells: append(hours[:3:3], numeric{value: "8"})}, sql: sum, says: "plain numbers"},
		{name: "hours formatted as times", sheet: sheet{name: "Hours", cells: formatted("h:mm", "0.3125")}, want: "item,Hours / 'a',7.5f"},
		{name: "times of day", sheet: sheet{cells: formatted("h:mm AM/PM", "0.875")}, want: "item,x / 'a','21:00:00'"},
		{name: "currencies", sheet: sheet{cells: prices}, sql: sum, says: `"€" in row 2, "$" in row 3, "£" in row 4. Give types={"x": "number"}`},
		{name: "currencies, for code", sheet: sheet{cells: prices}, says: "mixes units"},
		{name: "currencies, unused", sheet: sheet{cells: prices}, sql: "select count(*) n from t", want: "n / 3"},
		{name: "currencies, split", sheet: sheet{cells: prices}, Options: as("X", "number"), sql: all,
			want: "item,x,x_unit / 'a',100,'€' / 'b',100,'$' / 'c',-100,'£'"},
		{name: "currencies, as text", sheet: sheet{cells: prices}, Options: as("x", "text"), want: "item,x / 'a','100 €' / 'b','$100' / 'c','-£100'"},
		{name: "placeholders", sheet: sheet{cells: unset, workbook: recalculate}, sql: sum, says: `never calculated: "=C2*10" in row 2`},
		{name: "placeholders of a sheet", sheet: sheet{cells: unset, after: `<sheetCalcPr fullCalcOnLoad="true"/>`}, says: "never calculated"},
		{name: "real zeros", sheet: sheet{cells: unset}, sql: sum, want: "x / 0"},
		{name: "stale values", sheet: sheet{cells: computed, workbook: recalculate}, sql: sum, says: "out of date"},
		{name: "stale values, on request", sheet: sheet{cells: computed, workbook: recalculate}, Options: as("x", "number"), sql: sum, want: "x / 50"},
		{name: "a placeholder for the total", sql: sum, want: "x / 7",
			sheet: sheet{cells: append(three[:3:3], numeric{"0", "", "SUM(B2:B4)"}), labels: map[int]string{5: ""}, workbook: recalculate}},
		{name: "errors", sheet: sheet{cells: failed}, sql: sum, says: `errors in place of values: "#N/A" in row 3`},
		{name: "errors, on request", sheet: sheet{cells: failed}, Options: as("x", "number"), want: "item,x / 'a',5 / 'b',<nil>"},
		{name: "padded counts", sheet: sheet{cells: formatted("00", "7", "12", "100")}, sql: "select max(x) x from t", want: "x / 100"},
		{name: "padded codes", sheet: sheet{name: "Area code", cells: formatted("000", "7")}, want: "item,Area code / 'a','007'"},
		{name: "postcodes", sheet: sheet{cells: formatted("00000", "1067", "80331")}, want: "item,x / 'a','01067' / 'b','80331'"},
		{name: "prefixed codes", sheet: sheet{cells: formatted(`"INV-"0000`, "42")}, want: "item,x / 'a','INV-0042'"},
		{name: "numbers stored as text", sheet: sheet{cells: []any{numeric{value: "1.5"}, " 2.25", "(1)"}}, sql: sum, want: "x / 2.75f"},
		{name: "clauses", sheet: sheet{name: "Clause", cells: []any{numeric{value: "1.1"}, numeric{"1.1", "0.00", ""}}},
			want: "item,Clause / 'a','1.1' / 'b','1.10'"},
		{name: "amounts in two formats", sheet: sheet{cells: []any{numeric{value: "1.1"}, numeric{"1.1", "0.00", ""}}}, sql: sum, want: "x / 2.2f"},
		{name: "day numbers from 1904", sheet: sheet{name: "Date", cells: formatted("", "44268"), workbook: `<workbookPr date1904="1"/>`},
			want: "item,Date / 'a','2025-03-14'"},
		{name: "a filter", sheet: subtotal, sql: sum, says: "filter, which hides 1 of 3 rows"},
		{name: "a filter, for code", sheet: subtotal, says: `hidden_rows="include"`},
		{name: "a filter's rows", sheet: subtotal, Options: shape.Options{HiddenRows: "include"}, sql: sum, want: "x / 7"},
		{name: "a filter's visible rows", sheet: subtotal, Options: shape.Options{HiddenRows: "exclude"}, sql: sum, want: "x / 5"},
		{name: "a filter that hides nothing", sheet: sheet{cells: three, after: filter}, sql: sum, want: "x / 7"},
		{name: "a row hidden by hand", sheet: sheet{cells: three, hidden: 3}, sql: sum, want: "x / 7", says: "though hidden"},
		{name: "no such column", sheet: sheet{cells: three}, Options: as("y", "text"), says: `The columns are "item", "x"`},
		{name: "no such type", sheet: sheet{cells: three}, Options: as("x", "money"), says: `Give "text"`},
		{name: "no numbers", sheet: sheet{cells: three}, Options: as("item", "number"), says: "cannot be read as numbers"},
	} {
		rows, err := Run(t.Context(), pool, Request{SQL: c.sql, Sources: []Source{c.source(t, c.Options)}})
		scenario{name: c.name, want: c.want, says: c.says}.check(t, rows, err)
	}
}

func TestTextAsPeopleFormatIt(t *testing.T) {
	scenarios := []scenario{
		{content: "clause\n1.1\n1.2\n1.9\n1.10", want: "clause / '1.1' / '1.2' / '1.9' / '1.10'"},
		{content: "x\n2.9\n2.10\n3", want: "x / '2.9' / '2.10' / '3'"},
		{content: "Section\n4.10\n5.2", want: "Section / '4.10' / '5.2'"},
		{content: "price\n1.1\n1.10", want: "price / 1.1f / 1.1f"},
		{content: "x\n1.1\n1.10\n2.05", want: "x / 1.1f / 1.1f / 2.05f"},
		{content: "x\n07\n12\n100", want: "x / 7 / 12 / 100"},
		{content: "x\n030\n089\n0221", want: "x / '030' / '089' / '0221'"},
		{content: "x\n01067\n80331", want: "x / '01067' / '80331'"},
		{content: "x\n007\n12", want: "x / 7 / 12", Options: as("x", "number")},
		{content: "x\n5 €\nEUR 6", want: "x / 5 / 6"},
		{content: "x\n5 kg\n600 g", says: "mixes units"},
		{content: "x\n5 Cr\n6", says: `"Cr" in line 3, none with "6" in line 4`},
		{content: "x\n5%\n6", says: "mixes units"},
		{content: "x\n1 1/2\n-2 3/4\n3", want: "x / 1.5f / -2.75f / 3f"},
		{content: "x\n5\n#REF!", says: "errors in place of values"},
		{content: "hours\n7:30\n31:00\n-0:45", want: "hours / 7.5f / 31f / -0.75f"},
		{content: "x\n7h 30m\n8h", want: "x / 7.5f / 8f"},
		{content: "x\n7h 30m\n45 min", says: "other units"},
		{content: "x\n7:30\n31:00", says: "no time of day"},
		{content: "duration\n3:45\n1:02:03", says: "hours and minutes"},
		{content: "start\n9:30\n10:00\n1:05 PM", want: "start / '09:30' / '10:00' / '13:05'"},
		{content: "Invoice date\n45730\nn/a", want: "Invoice date / '2025-03-14' / <nil>"},
		{content: "Buchungsdatum\n45730,39583333", want: "Buchungsdatum / '2025-03-14T09:30:00'"},
		{content: "x\n2025-03-13\n45730", want: "x / '2025-03-13' / '2025-03-14'"},
		{content: "due\n45730", says: `45730 would be 2025-03-14. Give types={"due": "date"}`},
		{content: "x\n45730", want: "x / '2025-03-14'", Options: as("x", "date")},
		{content: "date\n45730", want: "date / 45730", Options: shape.Options{DateOrder: "none"}},
		{content: "amount due\n45730", want: "amount due / 45730"},
		{content: "sales to date\n45730", want: "sales to date / 45730"},
		{content: "candidates\n45730", want: "candidates / 45730"},
	}
	for i, s := range scenarios {
		scenarios[i].name, scenarios[i].content = s.content, "sep=;\n"+s.content
	}
	read(t, scenarios)
}
