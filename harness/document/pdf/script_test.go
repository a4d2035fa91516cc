package pdf

import (
	"strings"
	"testing"
)

func TestRightToLeftIsReadAsItIsTyped(t *testing.T) {
	for seen, want := range map[string]string{ // as the letters stand from left to right
		".2024 תנשב Big Corp (סמ) 1,234.50 ריחמ": "מחיר 1,234.50 (מס) Big Corp בשנת 2024.",
		"He said םלוע םולש to all":               "He said שלום עולם to all",
	} {
		s := newSheet()
		s.write(50, 100, 10, seen)
		if got := strings.Join(s.read(1).lines, "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestColumnsOfIdeographsAreReadDownwardsFromTheRight(t *testing.T) {
	s := newSheet()
	for c, column := range []string{"名前はまだ", "無いのです"} {
		for i, r := range []rune(column) {
			x := float32(300 - 14*c)
			s.glyphs = append(s.glyphs, glyph{left: x, right: x + 10, base: float32(100 + 10*i), size: 10, code: r,
				index: int32(len(s.glyphs)), spaced: true, guessed: true})
		}
	}
	if got := strings.Join(s.read(1).lines, "\n"); got != "名前はまだ\n無いのです" {
		t.Errorf("got %q", got)
	}
}
