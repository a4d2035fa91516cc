package xlsx

import (
	"bytes"
	"testing"
)

func TestNeedsCalculation(t *testing.T) {
	for _, c := range []struct {
		cells, after string
		want         bool
	}{
		{cells: `<c><v>1</v></c><c><f>A1</f><v>1</v></c>`},
		{cells: `<c t="str"><f>""</f><v></v></c><c t="str"><f>""</f><v/></c>`},
		{cells: `<c><v>1</v></c>`, after: `<sheetCalcPr fullCalcOnLoad="1"/><extLst><xm:f xmlns:xm="x">A1</xm:f></extLst>`},
		{cells: `<c><f>A1</f></c><c><v>1</v></c>`, want: true},
		{cells: `<c><f>A1</f><v></v></c>`, want: true},
		{cells: `<c><f t="shared" si="0"/><v /> </c>`, want: true},
		{cells: `<c><f>A1</f><v>0</v></c>`, after: `<sheetCalcPr fullCalcOnLoad="1"/>`, want: true},
	} {
		file := workbook(t, "", "<sheetData><row>"+c.cells+"</row></sheetData>"+c.after)
		got, err := NeedsCalculation(bytes.NewReader(file), int64(len(file)), 0)
		if got != c.want || err != nil {
			t.Errorf("%s%s gave %t, %v", c.cells, c.after, got, err)
		}
	}
}
