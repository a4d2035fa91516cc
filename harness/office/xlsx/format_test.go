package xlsx

import (
	"strings"
	"testing"
)

func TestANumberIsShownWithWhatItsFormatMeans(t *testing.T) {
	for _, c := range []struct{ format, value, want string }{
		{`#,##0.00\ [$€-407]`, "1234.5", "1234.5 €"},
		{`_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`, "-5", "-$5"},
		{`[$$-1009]0.00`, "5", "CAD 5"},
		{`0.00 USD`, "5", "5 USD"},
		{`0 "m2"`, "5", "5 m2"},
		{`0 "l/100 km"`, "5", "5 l/100 km"},
		{`#,##0,"k"`, "12500", "12500"},
		{`#,##0.0,,"M €"`, "12500", "12500 €"},
		{`0 "Dr";0 "Cr"`, "-5", "-5"},
		{`0.0%`, "0.125", "0.125"},
		{`0\%`, "12", "12 percent"},
		{`# ?/8`, "1.125", "1.125"},
		{`0.00E+00`, "1500", "1500"},
		{`00`, "7", "07"},
		{`0.00`, "1.1", "1.10"},
		{`h:mm`, "-0.03125", "-00:45:00"},
		{`mm:ss.0`, "0.03125", "00:45:00"},
	} {
		if got := new(Book).number(c.value, parseFormat(c.format)).Shown(); got != c.want {
			t.Errorf("%s shows %s as %s, want %s", c.format, c.value, got, c.want)
		}
	}
}

func TestTheTextMarksHiddenRowsAndDoubtfulFormulas(t *testing.T) {
	text, err := extract(workbook(t, "", `<sheetData><row><c><f>B1</f><v>0</v></c></row><row hidden="1"><c><f>B2</f><v>5</v></c></row>`+
		`</sheetData>
		<sheetCalcPr fullCalcOnLoad="1"/><autoFilter><filterColumn colId="0"/></autoFilter>`), 0)
	for _, want := range []string{"saved with a filter", "| 1 | =B1 [formula without a saved value] |",
		"| 2 (hidden) | 5 [may be out of date] |"} {
		if err != nil || !strings.Contains(text, want) {
			t.Errorf("got %v and\n%s\nwant %s", err, text, want)
		}
	}
}
