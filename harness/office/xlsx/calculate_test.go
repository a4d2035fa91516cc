package xlsx

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/office"
)

// oneRow is a workbook with the sheets S, which has these cells, and "Our plan". A prefix goes before the names of S's elements.
func oneRow(t testing.TB, prefix, settings, cells string) []byte {
	file := office.New()
	file.Part("xl/workbook.xml").Set([]byte(`<workbook><sheets><sheet name="S" id="a"/><sheet name="Our plan"/></sheets>` + settings +
		`</workbook>`))
	const relations = `<Relationships><Relationship Id="a" Type="worksheet" Target="a.xml"/></Relationships>`
	file.Part("xl/_rels/workbook.xml.rels").Set([]byte(relations))
	sheet := `<worksheet><sheetData><row>` + cells + `</row></sheetData></worksheet>`
	file.Part("xl/a.xml").Set([]byte(strings.NewReplacer("</", "</"+prefix, "<", "<"+prefix).Replace(sheet)))
	var out bytes.Buffer
	if err := file.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func described(t *testing.T, workbook []byte) string {
	t.Helper()
	var cells []string
	brief := strings.NewReplacer(" [formula without a saved value]", "", " [may be out of date]", "?")
	book, err := openBytes(workbook, 0)
	if err == nil {
		err = book.Rows(book.Sheets[0], func(row Row) error {
			for _, cell := range row.Cells {
				cells = append(cells, brief.Replace(cell.Described()))
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(cells, " ")
}

// sevens is an engine to which every formula is 7.
func sevens(workbook []byte) ([]byte, error) {
	book, err := openBytes(workbook, 0)
	if err != nil {
		return nil, err
	}
	return book.rewrite(func(c *formulaCell) { c.result = NumberResult(7) })
}

const onLoad = `<calcPr fullCalcOnLoad="1"/>`

func TestCalculateFillsOnlyWhatIsMissing(t *testing.T) {
	for _, c := range []struct{ settings, cells, want, notes string }{
		{"", `<c><f>NOW()</f><v>1</v></c><c t='str' s="0"><f>A1</f></c><c><f>A1</f><v/></c><c><f>A1</f><v>0</v></c>`, "1 7 7 0",
			"2 (S!B1, S!C1)"},
		{onLoad, `<c><f>1</f><v>0</v></c><c><f>1</f><v>7</v></c><c><f>nosuch()</f><v>0</v></c>`, "7 7 =nosuch()", "1 (S!C1)"},
		{onLoad, `<c><f>1</f><v>0</v></c><c><f>1</f><v>6</v></c>`, "7? 6?", "does not confirm: 1 (S!B1)"},
		{onLoad, `<c><f t="array" ref="A1:B1">1</f><v>0</v></c><c><v>0</v></c><c><f t="array" ref="C1:C2">1</f></c>`, "7 7 =1", "1 (S!C1)"},
	} {
		for _, prefix := range []string{"", "x:"} {
			done, err := Calculate(oneRow(t, prefix, c.settings, c.cells), 0, sevens)
			if err != nil {
				t.Fatal(err)
			}
			got, notes := described(t, done.Workbook), strings.Join(done.Notes("It"), "")
			if got != c.want || !strings.Contains(notes, c.notes) {
				t.Errorf("%s gave %q and %q, want %q and %q", c.cells, got, notes, c.want, c.notes)
			}
		}
	}
}

func TestTheEngineIsGivenSavedValuesAsConstants(t *testing.T) {
	book, err := openBytes(oneRow(t, "", "", `<c><f>NOW()</f><v>1</v></c><c><f>SUBTOTAL(9,A1)</f><v>1</v></c>`+
		`<c><f t="shared" si="0" ref="C1:D1">A1</f><v>1</v></c><c><f t="shared" si="0"/></c>`), 0)
	if err != nil {
		t.Fatal(err)
	}
	source, err := book.withSavedAsConstants()
	if got := described(t, source); err != nil || got != "1 =SUBTOTAL(9,A1) =A1 =B1" || len(formulasOf(t, source)) != 3 {
		t.Errorf("got %q, %v", got, err)
	}
}

func formulasOf(t *testing.T, workbook []byte) (results []Result) {
	book, err := openBytes(workbook, 0)
	if err == nil {
		err = book.eachFormula(func(c *formulaCell) { results = append(results, c.result) })
	}
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestWhatRestsOnAnUnknownFunctionIsDoubted(t *testing.T) {
	const names = `<definedNames><definedName name="Via">Bad</definedName><definedName name="Bad">nosuch()</definedName>` +
		`<definedName name="Rate">S!$Z$9</definedName></definedNames>`
	// Each formula is in A1, and is tried with a sound and with an unknown function in C1, which B1 refers to.
	const always, depends, never = 2, 1, 0
	for formula, want := range map[string]int{
		`SUM(D1:E9,D:$E,2:3,'Our plan'!B1)+1.5E+3`: always, `IF(D1="b1 nosuch(",#N/A,_xlfn.STDEV.S(LOG10(2)))`: always,
		`COUNT(A1:B9)`: depends, `S!$B$1`: depends, `COUNT(B:B)`: depends, `COUNT(1:1)`: depends, `Rate`: depends,
		`COUNT(T[[a]:[b]])`: depends,
		`INDIRECT("B1")`:    depends, `COUNT('S:Our plan'!B1)`: depends, `COUNT(S:Dec!B1)`: never, `COUNT(A2:INDEX(D1,1))`: depends,
		`IFERROR(_xlfn.xlookup(1),0)`: never, `IFERROR(missing,0)`: never, `IFERROR(Via,0)`: never, `[1]S!D1`: never, `'[1]Our plan'!D1`: never,
		`[1]!Rate`: never, `IFERROR(_xlfn.WEBSERVICE("a"),0)`: never,
	} {
		sound := 0
		for _, last := range []string{"PI()", "nosuch()"} {
			book, err := openBytes(oneRow(t, "", names, fmt.Sprintf(strings.Repeat(`<c><f>%s</f><v>1</v></c>`, 3), formula, "C1", last)), 0)
			if err != nil {
				t.Fatal(err)
			}
			if results, err := book.soundResults(); err != nil {
				t.Fatal(err)
			} else if slices.Contains(slices.Collect(maps.Keys(results)), Place{Row: 1}) {
				sound++
			}
		}
		if sound != want {
			t.Errorf("%s was trusted %d times, want %d", formula, sound, want)
		}
	}
}

func FuzzResults(f *testing.F) {
	f.Add(`<c t="s"><f>SUM(A:A,'Our plan'!B1,T[a],#N/A)</f></c>`, "a\r\x01<_x0041_>&")
	f.Fuzz(func(t *testing.T, cells, text string) {
		_, _ = Calculate(oneRow(t, "", onLoad, cells), 0, sevens) // it may refuse, but not panic
		want := TextResult(strings.ToValidUTF8(text, ""))
		workbook, err := WithResults(oneRow(t, "", "", `<c><f>1</f></c>`), 0, Results{{Row: 1}: want})
		if err != nil {
			t.Fatal(err)
		}
		if got := formulasOf(t, workbook); !slices.Equal(got, []Result{want}) {
			t.Errorf("%q came back as %q", want, got)
		}
	})
}
