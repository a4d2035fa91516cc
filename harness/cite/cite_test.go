package cite

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

func TestFind(t *testing.T) {
	for markdown, want := range map[string]string{
		`a [1](cite:/u/a.pdf "the words") b`:                       `1|/u/a.pdf|the words| b`,
		`[1](cite:/u/Lease (final) 2.pdf "x")`:                     `1|/u/Lease (final) 2.pdf|x|`,
		`[1](cite:</u/O'Neil's.pdf> “x”).`:                         `1|/u/O'Neil's.pdf|x|.`,
		`[1](cite:/a "the firm ("Seller") pays") (see "b") c`:      `1|/a|the firm ("Seller") pays| (see "b") c`,
		`[1](cite:/a "says \"no\" (net") end`:                      `1|/a|says "no" (net| end`,
		"[1](cite:/a \"two\nlines `x`\")":                          "1|/a|two\nlines `x`|",
		`[1](<cite:/u/1) 'x' y.txt> "a) the firm ("S") pays")`:     `1|/u/1) 'x' y.txt|a) the firm ("S") pays|`,
		`[1](cite:/a.txt) and b.txt "c")`:                          `1|/a.txt|| and b.txt "c")`,
		`[1](cite:/a) "b")`:                                        `1|/a|| "b")`,
		`[1](cite:/a "open [2](cite:/b "y")`:                       `1|/a||open [2](cite:/b "y")2|/b|y|`,
		"`[1](cite:/a \"x\")`\n```\n[2](cite:/a \"x\")\n```\n":     ``,
		"a ` tick\n\n[[1]](cite:/a \"x\") ](cite:/b \"no label\")": `1]|/a|x| ](cite:/b "no label")`,
	} {
		var found []string
		for _, link := range Find(markdown) {
			found = append(found, strings.Join([]string{link.Label, link.Path, link.Quote, markdown[link.End:]}, "|"))
		}
		if got := strings.Join(found, ""); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}

// check returns the passage that a quotation is found at, or "".
func check(t *testing.T, content, quote string) string {
	t.Helper()
	store := harnesstest.NewStore()
	file, err := workspace.Stage(store, "/a b.txt", strings.NewReader(content))
	if err != nil || store.Append(1, event.Event{Seq: 2, Data: &event.FileChanged{File: file}}) != nil {
		t.Fatal(err)
	}
	plainText := func(_ context.Context, f event.File) (event.File, *event.FileRead, error) { return f, nil, nil }
	citations, err := Check(t.Context(), store, plainText, fmt.Sprintf(`[1](cite:/a%%20b.txt "%s")`, quote))
	if err != nil {
		t.Fatal(err)
	}
	if !citations[0].Verified {
		return ""
	}
	excerpt, err := Around(t.Context(), store, *citations[0].Passage)
	if err != nil {
		t.Fatal(err)
	}
	return excerpt.Passage
}

func TestWhatCountsAsTheSameWords(t *testing.T) {
	for _, c := range [][3]string{
		{"a notice\r\n  period of", "notice period", "notice\n  period"},
		{"the termi-\nnation fee", "termination fee", "termi-\nnation fee"},
		{"a long\u00ADterm lease", "long-term lease", "long\u00ADterm lease"},
		{"the “Tenant’s” oﬃce", `the "Tenant's" office`, "the “Tenant’s” oﬃce"},
		{"Mu\u0308ller pays 10–12", "Müller pays 10-12", "Mu\u0308ller pays 10–12"},
		{"| Rent | 1,500<br>net |", "Rent 1,500 net", "Rent | 1,500<br>net"},
		{"and the fee is due.", "The fee is due", "the fee is due"},
		{"Supplier shall deliver it", "supplier shall deliver.", "Supplier shall deliver"},
		{"as follows\n- first item", "- first item", "first item"},
		{"The [data policy](https://a.example/p) applies", "The data policy applies", "The [data policy](https://a.example/p) applies"},
		{"in [deleted by A: 30][inserted by A: 60] days", "in 60 days", "in [deleted by A: 30][inserted by A: 60] days"},
		{"in [deleted by A: 30][inserted by A: 60] days", "in 30 days", ""},
		{"| Bolts | 12 | 500 |", "Bolts 12 500", "Bolts | 12 | 500"},
		{"| Bolts | 12 | 500 |", "Bolts 12500", ""},
		{"| Nuts | - | 40 |", "Nuts -40", ""},
		{"by .5 percent", "5 percent", ""},
		{"it is non-refundable", "refundable", ""},
		{"the tenant can't", "the tenant can", ""},
		{"売上高は増えた", "上高は", "上高は"},
		{"in 194 days, or 94 days", "94 days", "94 days"},
		{"pages 10-12 say", "12 say", ""},
		{"the fee[^12] is due", "fee is due", "fee[^12] is due"},
		{"94 days", "4 days", ""},
		{"1,500 euros", "500 euros", ""},
		{"it is 1,000,000", "is 1,000", ""},
		{"a change of -5 percent", "5 percent", ""},
		{"a change of 5 percent", "of -5 percent", ""},
		{"10-12 days", "1012 days", ""},
		{"it is illegal", "legal", ""},
		{"it shall not apply", "shall apply", ""},
		{"a. b", ".", ""},
	} {
		if got := check(t, c[0], c[1]); got != c[2] {
			t.Errorf("%q in %q is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestAQuotationIsFoundAcrossTheSearchWindow(t *testing.T) {
	for padding := window - 40; padding < window+40; padding += 3 {
		content := strings.Repeat(".", padding) + "194 days\nof notice " + strings.Repeat(".", 100)
		if check(t, content, "194 days of notice") == "" || check(t, content, "94 days of notice") != "" ||
			check(t, content, "194 days of not") != "" {
			t.Fatalf("wrong after %d bytes", padding)
		}
	}
}
