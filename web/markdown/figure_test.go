package markdown

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/werkbank/werkbank/harness/figure"
)

func TestFiguresKeepTheirSignsAndEmphasisStillWorks(t *testing.T) {
	cases := map[string]string{
		"*a* **b** ***c*** ~~d~~ _e_ __f__.": "<em>a</em> <strong>b</strong> <em><strong>c</strong></em> <del>d</del> <em>e</em> <strong>f</strong>.",
		"**12*45** and *3*20 = 60*":          "<strong>12*45</strong> and <em>3*20 = 60</em>",
		"*500* (*5%*), *$5*, **2024**(est.)": "<em>500</em> (<em>5%</em>), <em>$5</em>, <strong>2024</strong>(est.)",
		"~~$5~~ ~$4, **~3~4 days**":          "<del>$5</del> ~$4, <strong>~3~4 days</strong>",
		"*word*(note) un**believ**able":      "<em>word</em>(note) un<strong>believ</strong>able",
		"共**5**个，这是*重点*内容":                   "共<strong>5</strong>个，这是<em>重点</em>内容",
		"`1*2*3` and 1\\*2*3*4":              "<code>1*2*3</code> and 1*2*3*4",
	}
	for _, figure := range []string{
		"3~4 days, or 5~6 weeks", "~$1.2M (~$40k)", "12*45 + 3*20", "120*80*15 cm", "120cm*80cm*15cm", "(1+2)*(3+4)*(5+6)",
		"2**10 + 3**4", "x**2 + y**2", "5%*200 + 7%*300", "3*$20 and 4*$30", "price*qty + fee*days", "Kund*innen und Ärzt*innen",
		"10%*, 20%*, 30%", "5*-3 and 2*-4", "2*(a+b)*c", "__init__.py", "3~~4 and 5~~6", "5€*3 + 2€*4",
	} {
		cases[figure] = figure
	}
	for source, want := range cases {
		want = "<p>" + want + "</p>\n"
		if got := html.UnescapeString(Render(t.Context(), source, nil)); got != want {
			t.Errorf("%s is shown as %s", source, got)
		}
		stream, last := NewStream(t.Context(), nil), Update{}
		for piece := range strings.SplitSeq(source, "") {
			last = stream.Append(piece)[0]
		}
		if got := html.UnescapeString(last.Open); got != want {
			t.Errorf("%s streams as %s", source, got)
		}
		var elsewhere bytes.Buffer
		exported := figure.Escape(source)
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(exported), &elsewhere); err != nil || elsewhere.String() != want {
			t.Errorf("%s is exported as %s, which reads as %s", source, exported, &elsewhere)
		}
	}
}

func TestAListKeepsItsNumbers(t *testing.T) {
	got := Render(t.Context(), "3. März\n17. April\n18. April\n    1. a\n    1. b\n\n> 1. x\n> 7. y", nil)
	want := `<ol start="3"><li>März</li><li value="17">April</li><li>April<ol><li>a</li><li value="1">b</li></ol></li></ol>` +
		`<blockquote><ol><li>x</li><li value="7">y</li></ol></blockquote>`
	if strings.ReplaceAll(got, "\n", "") != want {
		t.Errorf("got %s", got)
	}
}
