package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhereATextIsCut(t *testing.T) {
	for _, want := range [][]string{
		{"It is due on 3. März under Art. 5 and Nr. 7, says Dr. Meier of the U.S. Army. ", "It costs 1.5 million.\n", "Why? ", "So."},
		{"A line that was wrapped\nGoes on here.\n", "- an item\n", "- another\n\n", "The end"},
		{"| One. Two. | Three |\n", "| Four | Five. Six |\n"},
		{"It is [deleted by A: gone. All [of] it.\nTruly.] here. ", "It is ~~not. Never~~ so."},
		{"第一条。", "第二条。"},
	} {
		text := strings.Join(want, "")
		var got []string
		for _, p := range piecesOf(text, false) {
			got = append(got, text[p.start:p.end])
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func allBlocks(t *testing.T, text string, rows bool) (all []block) {
	for b, err := range blocksOf(func(yield func([]byte, error) bool) { yield([]byte(text), nil) }, nil, rows) {
		must(t, err)
		if b.text != text[b.start:][:len(b.text)] || !utf8.ValidString(b.text) || len(b.text) > 3*maxWhole {
			t.Fatalf("a block of %d bytes at %d is too long, or is not the text there", len(b.text), b.start)
		}
		all = append(all, b)
	}
	return all
}

func TestNoCutPartsWhatBelongsTogether(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wholes := []string{
		"1 234 567,89", "12,345.67", "1'000'000", "~~struck. Out, too~~", "\n| a. B | 1, 2 |\n",
		"[deleted by A: " + strings.Repeat("Old words. ", 60) + "\nMore \\] of them.]",
	}
	loose := []string{"word ", "Ünï ", "and, ", "End. ", "\n", "\r\n\r\n", "\n# Heading\n", "漢字", "; "}
	var text strings.Builder
	inside := map[int]bool{}
	for text.Len() < 3*window {
		for range random.IntN(200) {
			text.WriteString(loose[random.IntN(1+random.IntN(1+random.IntN(len(loose))))])
		}
		whole := wholes[random.IntN(len(wholes))]
		for i := 2; i < len(whole)-1; i++ {
			inside[text.Len()+i] = true
		}
		text.WriteString(whole + " ")
	}
	kept := 0
	for _, b := range allBlocks(t, text.String(), false) {
		if kept += len(strings.Fields(b.text)); b.line != 1+strings.Count(text.String()[:b.start], "\n") {
			t.Fatalf("the block at %d is not on line %d", b.start, b.line)
		}
		for _, p := range piecesOf(b.text, false) {
			if at := int(b.start) + p.start; inside[at] {
				t.Fatalf("cut between %q and %q", text.String()[at-20:at], text.String()[at:at+20])
			}
		}
	}
	if words := len(strings.Fields(text.String())); kept < words {
		t.Errorf("%d of %d words are in a block", kept, words)
	}
}

func TestEndlessLinesAreCut(t *testing.T) {
	for _, unit := range []string{"a", "7", "123 ", " ", "\n", "ก", "|x", "~~", `"`, "[inserted: ", "1,", "\r\n"} {
		text := "start " + strings.Repeat(unit, 2*window/len(unit)) + " end"
		for _, rows := range []bool{false, true} {
			if all := allBlocks(t, text, rows); !strings.HasSuffix(all[len(all)-1].text, "end") {
				t.Errorf("%q: the end is missing", unit)
			}
		}
	}
}

func TestALongRemovalIsNeverShownWithoutItsMark(t *testing.T) {
	for _, marks := range []string{"[deleted: %s]", "~~%s~~"} {
		text := "It stands. " + fmt.Sprintf(marks, strings.Repeat("Gone. ", maxWhole)+"Gone") + " So does this."
		if all := allBlocks(t, text, false); len(all) != 2 || all[0].text != "It stands. " || all[1].text != " So does this." {
			t.Errorf("%s: got %d blocks", marks, len(all))
		}
	}
}

func TestRowsStayWhole(t *testing.T) {
	row := `7,"Dr. No. Said so.` + "\n" + strings.Repeat("More. ", 100) + "\",12.5\n"
	for _, hit := range filled(t, "/a.csv", strings.Repeat(row, 20)).search("said", "/").Hits {
		if hit.Text+"\n" != row {
			t.Fatalf("got %q", hit.Text)
		}
	}
}

func FuzzAnyTextIsCutAndFiled(f *testing.F) {
	f.Add("# A\n[deleted: b\n1. Über\n~~c~~ وَالْكِتَاب İı'da 漢字ー. \"x\",\r")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		for _, b := range allBlocks(t, strings.Repeat(text, 5), len(text)%2 == 0) {
			for _, l := range append(languages, inOther, detectLanguage([]byte(text))) {
				if tokens := (lexicon{}).tokens(l, text, b); strings.Contains(tokens, `"`) {
					t.Errorf("%s: %q", l.code, tokens)
				}
			}
		}
	})
}
