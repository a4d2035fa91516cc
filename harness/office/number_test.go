package office

import "testing"

func TestNumber(t *testing.T) {
	for _, c := range []struct {
		n            int
		format, want string
	}{
		{4, "lowerRoman", "iv"}, {1994, "upperRoman", "MCMXCIV"}, {26, "lowerLetter", "z"}, {28, "upperLetter", "BB"},
		{0, "lowerLetter", "0"},
		{12, "ordinal", "12th"}, {22, "ordinal", "22nd"}, {21, "cardinalText", "Twenty-one"}, {30, "ordinalText", "Thirtieth"},
		{21, "chineseCounting", "二十一"}, {10, "japaneseCounting", "十"}, {3, "decimalEnclosedCircle", "③"}, {5, "chicago", "**"},
		{7, "unknown", "7"},
	} {
		if got := Number(c.n, c.format); got != c.want {
			t.Errorf("%d as %s: got %q, want %q", c.n, c.format, got, c.want)
		}
	}
}

// The last code of each font shows that its two tables are in step.
func TestSymbols(t *testing.T) {
	for _, c := range [][3]string{{"Symbol", "5 mg \uf0b1\uf0a3\uf0f2", "5 μγ ±≤∫"}, {"Wingdings", "J\uf0a8\uf0fcþ", "☺☐✓☑"},
		{"Wingdings 2", "R£", "☑☐"}, {"Arial", "mg", "mg"}} {
		if got := Symbols(c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}
