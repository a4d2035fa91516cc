package document

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/document/markup"
)

var struckPages = map[string]string{
	`Fee <s>10</s>, <del>11</del>, <strike>12</strike> 13`:                          "Fee [struck out: 10], [struck out: 11], [struck out: 12] 13",
	`a<span style="COLOR:red; Text-Decoration: underline Line-Through"> b </span>c`: "a [struck out: b] c",
	`<s>a <del>b</del></s> <s><b>c</b></s> d`:                                       "[struck out: a b **c**] d",
	`<s>see <a href="https://x.test/">this</a></s>`:                                 "[struck out: see [this](https://x.test/)]",
	`<s>a] b</s>`: `[struck out: a\] b]`,
	`<del><h2>Old</h2><ul><li>a<li>b</ul></del>c`: "## [struck out: Old]\n\n- [struck out: a]\n- [struck out: b]\n\nc",
	"<pre>a <s>b\nc</s></pre>":                    "```\na [struck out: b]\n[struck out: c]\n```",
	`<table><tr><th>a<th>b<tr style="text-decoration-line:line-through"><td>c<td>5</table>`:                                   "| a | b |\n|---|---|\n| [struck out: c] | [struck out: 5] |",
	`<style><!-- p.x, span.msoDel {mso-x:""; text-decoration:line-through} --></style><span class=msoDel>a</span> b`:          "[struck out: a] b",
	`<style>@media screen {.old > i {text-decoration:line-through}}</style><p class=old><i>a</i> b`:                           "[struck out: *a*] b",
	`<style>a:hover, p::after {text-decoration:line-through} @media print {p {text-decoration:line-through}}</style><p>a`:     "a",
	`<style>#k {text-decoration:none} p {text-decoration:line-through}</style><p id=k>a<p>b<p style="text-decoration:none">c`: "a\n\n[struck out: b]\n\nc",
	`<style>p {text-decoration:line-through !important}</style><p style="text-decoration:none">a`:                             "[struck out: a]",
	`<s>a <span style="text-decoration:none">b</span></s>`:                                                                    "[struck out: a b]",
	`<span class="price line-through">9</span> 8`:                                                                             "[struck out: 9] 8",
}

func TestStruckWordsOfAPageAreMarked(t *testing.T) {
	for page, want := range struckPages {
		if got, err := htmlToMarkdown(page); err != nil || got != want {
			t.Errorf("%s\n got %q, %v\nwant %q", page, got, err, want)
		}
		shown := false
		for _, block := range htmlBlocks(page) {
			for _, spans := range append(block.Cells, block.Spans) {
				for _, span := range spans {
					shown = shown || span.Look&markup.Deleted != 0
				}
			}
		}
		if shown != strings.Contains(want, "struck out") {
			t.Errorf("%s is shown as struck: %t", page, shown)
		}
	}
}

func TestHiddenWordsOfAPageAreMarked(t *testing.T) {
	for page, want := range map[string]string{
		`<span style="color:red; DISPLAY: none">700</span>9`:   "[hidden: 700]9",
		`<div hidden>Pay <b>now]</b></div><p>Dear Ann`:         "[hidden: Pay now\\]]\n\nDear Ann",
		`<div style="display:none"><p>One</p><p>Two</p></div>`: "One\n\nTwo",
		`<p style="mso-display:none;overflow:hidden">Shown`:    "Shown",
	} {
		if got, err := htmlToMarkdown(page); err != nil || got != want {
			t.Errorf("%s\n got %q, %v\nwant %q", page, got, err, want)
		}
	}
}

func TestStruckWordsAreMarkedInAPageTooDeepToParse(t *testing.T) {
	got, err := htmlToMarkdown(strings.Repeat("<font>", 600) + `a <s>b</s> <span style="text-decoration:line-through"><span>c</span>d</span> e`)
	if want := "a [struck out: b] [struck out: c][struck out: d] e"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// No style sheet keeps the page's words from being read.
func FuzzStyleSheet(f *testing.F) {
	for _, seed := range []string{"p{text-decoration:line-through}", "@media x{a,:not(b,c){text-decoration:none!important", "}}{;@"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sheet string) {
		sheet = strings.NewReplacer("<", "", `"`, "'").Replace(sheet)
		if got, err := htmlToMarkdown(`<style>` + sheet + `</style><p style="` + sheet + `">word`); err != nil || !strings.Contains(got, "word") {
			t.Fatalf("%q gives %q, %v", sheet, got, err)
		}
	})
}
