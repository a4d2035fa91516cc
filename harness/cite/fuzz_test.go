package cite

import (
	"strings"
	"testing"
)

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		`a [1](cite:/u/a (2).pdf "the ("S") words") b`, "`[1](cite:/a \"x\")`\n```\n[2](<cite:/b> “y”)",
		`[[1]](cite:/a "open [2](cite:%2Fb 'y')`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		end := 0
		for _, link := range Find(markdown) {
			if link.Start < end || link.End <= link.Start || link.End > len(markdown) ||
				!strings.Contains(markdown[link.Start:link.End], "cite:") {
				t.Fatalf("%+v is no link of its own in %q", link, markdown)
			}
			end = link.End
		}
	})
}

// Whatever a file holds, words that are copied from it are found.
func FuzzCheck(f *testing.F) {
	f.Add("The no-\ntice “period”\u00ad is\r\n97 days.\n12\n", "is 97 days")
	f.Add("ﬁ\xff e\u0301 | **a** |", "")
	f.Fuzz(func(t *testing.T, around, quote string) {
		const words = "the deposit is four thousand"
		content := strings.ToValidUTF8(strings.ReplaceAll(around+" "+words+" "+around, "\x00", ""), "")
		content = strings.Repeat("Plain words, so that it is text.\n", 130) + content
		check(t, content, strings.Map(func(r rune) rune {
			if strings.ContainsRune("[]()`\\\r\n"+quoteMarks, r) {
				return -1
			}
			return r
		}, quote)+"x")
		if check(t, content, words) == "" {
			t.Fatalf("the words are not found in %q", content)
		}
	})
}
