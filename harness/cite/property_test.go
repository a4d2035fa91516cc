package cite

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func pick[T any](r *rand.Rand, all ...T) T { return all[r.IntN(len(all))] }

// someFigure is a number as some locale writes it, in the parts between which it can be cut.
func someFigure(r *rand.Rand) []string {
	locale := pick(r, [2]string{",", "."}, [2]string{".", ","}, [2]string{" ", ","}, [2]string{"\u00a0", ","}, [2]string{"\u202f", ","},
		[2]string{"\u2009", "."}, [2]string{"'", "."}, [2]string{"’", "."}, [2]string{"", "."})
	parts := []string{pick(r, "", "", "-", "−", "+", "<"), fmt.Sprint(1 + r.IntN(999))}
	for range r.IntN(3) {
		parts = append(parts, locale[0], fmt.Sprintf("%03d", r.IntN(1000)))
	}
	if r.IntN(2) == 0 {
		parts = append(parts, locale[1], fmt.Sprintf("%02d", r.IntN(100)))
	}
	return append(parts, pick(r, "", "", "%", " %", "\u00a0%", " million"))
}

func TestAFigureIsVerifiedOnlyWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 4))
	for range 400 {
		parts := someFigure(r)
		figure := strings.Join(parts, "")
		file := pick(r,
			[2]string{"/a.txt", "The fee is %s each year."}, [2]string{"/a.txt", "The fee is\r\n%s\r\neach year."},
			[2]string{"/a.md", "| 7 | fee is | %s | each year |"}, [2]string{"/a.tsv", "7\tfee is\t%s\teach year"},
			[2]string{"/a.csv", "a;b;c\nfee is;%s;each year"}, [2]string{"/a.csv", "a,b,c\nfee is,\"%s\",each year"})
		content := fmt.Sprintf(file[1], figure)
		want := func(verified bool, quote string) {
			if got := lookUp(t, file[0], content, quote); got.Verified != verified {
				t.Errorf("%q in %q: verified is %v", quote, content, got.Verified)
			}
		}
		want(true, figure)
		want(true, "fee is "+figure+" each year")
		for cut := 1; cut < len(parts); cut++ {
			head, tail := strings.Join(parts[:cut], ""), strings.Join(parts[cut:], "")
			if head != "" && tail != "" && tail != " million" {
				want(false, tail+" each year")
			}
			if head != parts[0] && tail != "" {
				want(false, "fee is "+head)
			}
		}
		want(false, "fee is "+parts[0]+"1"+strings.Join(parts[1:], "")+" each year")
	}
}

func TestWordsAreVerifiedHoweverTheyAreWrapped(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 5))
	for range 300 {
		var words []string
		var content strings.Builder
		for _, i := range r.Perm(8) {
			word := [][2]string{{"ten", "ant"}, {"Mül", "ler"}, {"дого", "вор"}, {"no", "tice"}, {"שלו", "ום"}, {"per", "iod"},
				{"le", "gal"}, {"wi", "thin"}}[i]
			words = append(words, word[0], word[1])
			content.WriteString(word[0] + pick(r, "", "", "-\n", "-\r\n  ", "\u00ad", "\u00ad\n") + word[1] +
				pick(r, " ", "\n", "\u00a0", " | "))
		}
		span := func(from, to int, between string) (quote string) {
			for i := from; i < to; i++ {
				quote += words[i] + []string{"", between}[i%2]
			}
			return strings.TrimSpace(quote)
		}
		from := 2 * r.IntN(6)
		for quote, verified := range map[string]bool{
			span(from, from+4, " "): true, span(from+1, from+4, " "): false, span(from, from+3, " "): false, span(from, from+4, ""): false,
		} {
			if got := lookUp(t, "/a.txt", content.String(), quote); got.Verified != verified {
				t.Errorf("%q in %q: verified is %v", quote, content.String(), got.Verified)
			}
		}
	}
}
