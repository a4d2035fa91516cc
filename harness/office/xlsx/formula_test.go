package xlsx

import (
	"strings"
	"testing"
)

// roles are those of formulas in B10 of the sheet "Ann's".
var roles = map[string]Role{
	"SUM(B2:B9)": SumAbove, "Subtotal(9,$B$2:$B9)": SumAbove, "_xlfn.AGGREGATE(9,0,B2:B9)": SumAbove, "B3+B6+B9": SumAbove,
	"+B4 - B8": SumAbove, "SUM(B3,B6)": SumAbove, "ROUND(SUM(B2:B9),2)": SumAbove, "SUM(B2:B9)/2": SumAbove,
	`SUMIF(A2:A9,"*Total",B2:B9)`: SumAbove, "SUBTOTAL(109,Sales[Net])": SumAbove, "SUM('Ann''s'!B2:B9)": SumAbove,
	"SUM(B11:B20)": SumBelow, "SUM(A2:A9)": SumBeside,
	"AVERAGE(B2:B9)": Statistic, "SUBTOTAL(3,B2:B9)": Statistic, "B9/B4": Statistic,
	"B9": Derived, "B9*1.05": Derived, "B9+100": Derived, "B8+B9+1": Derived, "SUM(B2:B9)*0.19": Derived, "-SUM(B2:B9)": Derived,
	"1-SUM(B2:B9)": Derived, "MAX(B2:B9)+1": Derived, "B11-SUM(B2:B9)": Derived, "VLOOKUP(D1,B2:C9,2,0)": Derived,
	"C10*D10": Calculated, "B9+C10": Calculated, "SUM(C10:F10)": Calculated, "SUM(C$2:C10)": Calculated, "2+3": Calculated,
	"SUM(Other!B2:B9)": Calculated, `"SUM(B2:B9)"`: Calculated, "Sales[[#This Row],[Net]]*2": Calculated,
}

func TestRoles(t *testing.T) {
	at := place{1, 10}
	for text, want := range roles {
		if got := (formula{text, at}).role(at, "Ann's"); got != want {
			t.Errorf("%s has role %d, want %d", text, got, want)
		}
	}
}

func TestASharedFormulaMovesWithItsCell(t *testing.T) {
	shared := formula{`LOG10(A1)+$A1*A$1-SUM('Q1'!A1:$B$2)&"A1"`, place{2, 1}}
	if got, want := shared.at(place{3, 3}), `LOG10(B3)+$A3*B$1-SUM('Q1'!B3:$B$2)&"A1"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if role := (formula{"SUM(B2:B4)", place{1, 5}}).role(place{2, 9}, ""); role != SumAbove {
		t.Errorf("a shared sum has role %d", role)
	}
}

// The tokens are the whole formula, and a shared formula has the role of the same one written out.
func FuzzFormula(f *testing.F) {
	for text := range roles {
		f.Add(text, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, down uint8) {
		for rest := text; rest != ""; {
			token := firstToken(rest)
			if token.text == "" || !strings.HasPrefix(rest, token.text) {
				t.Fatalf("%q begins with the token %q", rest, token.text)
			}
			rest = rest[len(token.text):]
		}
		shared, cell := formula{text, place{1, 10}}, place{1, 10 + int(down)}
		role, moved := shared.role(cell, "S"), shared.at(cell)
		if len(moved) == len(text) && !strings.Contains(moved, "#REF!") && role != (formula{moved, cell}).role(cell, "S") {
			t.Fatalf("%q has role %d when shared, and another as %q", text, role, moved)
		}
	})
}
