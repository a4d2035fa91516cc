package text

import (
	"strings"
	"testing"
)

func TestWordsAreSplitAndFolded(t *testing.T) {
	for text, want := range map[string]string{
		"INV-2024_a, l'Été!": "inv 2024 a l été", "STRAẞE ﬁnal Ver\u00adtrag U\u0308bel": "strasse final vertrag übel",
		"東京都 in 京": "東京 京都 in 京", "A東京1": "a 東京 1", "ｶﾞｽ": "ガス", "ΟΔΟΣ οδος": "οδοσ οδοσ", "हिन्दी भाषा": "हिन्दी भाषा", "\xff ⑴": "1",
	} {
		var got []string
		for start, end := range Words(text) {
			got = append(got, FoldWord(text[start:end]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
