package markdown

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestJavaScript(t *testing.T) {
	for code, want := range map[string]string{
		"const n = 1.5 // a <b>": `<span class="k">const</span> n = <span class="m">1.5</span> <span class="c">// a &lt;b&gt;</span>`,
		"a.catch(format)":        `a.<span class="nf">catch</span>(format)`,
		"x = /'/g; a / b / c":    `x = <span class="s">/&#39;/g</span>; a / b / c`,
		"`a${ {b: 1} }c`":        "<span class=\"s\">`a</span>${ {b: <span class=\"m\">1</span>} }<span class=\"s\">c`</span>",
	} {
		if got := Highlight("js", code); got != want {
			t.Errorf("%s: got %s", code, got)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"SQL", "Select sum(a) -- b", `<span class="k">Select</span> <span class="nf">sum</span>(a) <span class="c">-- b</span>`},
		{"py", "def a: 'b'", `<span class="k">def</span> a: <span class="s">&#39;b&#39;</span>`},
		{"json", `{"a": null}`, `{<span class="nf">&#34;a&#34;</span>: <span class="k">null</span>}`},
		{"unheard-of", "if <a>", "if &lt;a&gt;"},
	} {
		if got := Highlight(c.language, c.code); got != c.want {
			t.Errorf("%s: got %s", c.language, got)
		}
	}
	for _, l := range languages {
		if name := strings.Fields(l.names)[0]; !strings.Contains(Highlight(name, "+1 <a>\n"), "<span") {
			t.Errorf("%s colours nothing", name)
		}
	}
}

func TestTheCodeIsKept(t *testing.T) {
	pieces := []string{"`", "${", "}", "{", `"`, "'", `\`, "/", "*", "\n", "\r\n", " ", "=", "if", "売", "1", "(", "<i>", "&"}
	codes := []string{"", strings.Repeat("let 売 = '<i>'\n", maxLexed/10), strings.Repeat("売", maxLexed)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var code strings.Builder
		for range 30 {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		codes = append(codes, code.String())
	}
	spans := regexp.MustCompile(`<span class="\w+">|</span>`)
	for i, code := range codes {
		for _, language := range []string{"js", strings.Fields(languages[i%len(languages)].names)[0]} {
			if got := spans.ReplaceAllString(Highlight(language, code), ""); got != html.EscapeString(code) {
				t.Errorf("%s: %.200q became %.200q", language, code, got)
			}
		}
	}
}
