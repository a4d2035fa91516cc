package markdown

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/werkbank/werkbank/harness/event"
)

func files(path string) string { return "/files" + path }

func TestRender(t *testing.T) {
	const outside = `rel="noreferrer noopener" target="_blank"`
	for _, c := range []struct{ name, source, want string }{
		{"a script is text", "<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"},
		{"an inline tag is text", "a <img src=x onerror=y> *b*", "<p>a &lt;img src=x onerror=y&gt; <em>b</em></p>"},
		{"a comment is text", "<!-- hidden -->", "<p>&lt;!-- hidden --&gt;</p>"},
		{"an image is a link", "![chart](https://a.example/c.png)", `<p><a href="https://a.example/c.png" ` + outside + `>chart</a></p>`},
		{"an image without words shows its address", "![](/outputs/c.png)", `<p><a href="/files/outputs/c.png">/outputs/c.png</a></p>`},
		{"a script link is text", "[a](javascript:alert(1)) <javascript:alert(1)>", "<p>a javascript:alert(1)</p>"},
		{"a link without a scheme is text", "[a](//a.example) [b](setup) [c](https:/setup)", "<p>a b c</p>"},
		{"a path is a workspace file", "[r](/outputs/../../r.md)", `<p><a href="/files/r.md">r</a></p>`},
		{"prices are text", "$ 4,10 and $ 7,95 (~20) (~30)", "<p>$ 4,10 and $ 7,95 (~20) (~30)</p>"},
		{"a break outside a table is text", "a<br>b", "<p>a&lt;br&gt;b</p>"},
		{"a table aligns and breaks", "|h|\n|-:|\n|a<br>b|",
			`<table tabindex="0"><thead><tr><th align="right">h</th></tr></thead><tbody><tr><td align="right">a<br>b</td></tr></tbody></table>`},
		{"a task list", "- [x] ~~a~~", `<ul><li><input checked="" disabled="" type="checkbox" aria-label="Done"> <del>a</del></li></ul>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.ReplaceAll(Render(t.Context(), c.source, files), "\n", ""); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestStreamEqualsWhole(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"", "", "", "  ", "words *and* more", "売上 `code`", "# Heading", "---", "===", "- item", "  - inner", "1. one", "2. two",
		"   indented", "    code", "\tcode", "> quote", ">", "```", "```go", "~~~", "| a | b |", "|---|---|", "<div>", "-", "line\r",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := []rune(strings.Join(rapid.SliceOfN(line, 1, 30).Draw(t, "lines"), "\n"))
		shown := page{Stream: NewStream(t.Context(), files)}
		for at := 0; at < len(source); {
			end := min(len(source), at+rapid.IntRange(1, 12).Draw(t, "piece"))
			if got, want := shown.take(shown.Append(string(source[at:end]))), Render(t.Context(), string(source[:end]), files); got != want {
				t.Fatalf("after %q\ngot  %q\nwant %q", string(source[:end]), got, want)
			}
			at = end
		}
	})
}

type page struct {
	*Stream
	settled string
	largest int
}

func (p *page) take(updates []Update) (shown string) {
	for _, update := range updates {
		p.settled += update.Settled
		shown, p.largest = p.settled+update.Open, max(p.largest, len(update.Settled+update.Open))
	}
	return shown
}

var (
	tags  = regexp.MustCompile(`(?s)<thead>.*?</thead>|<[^>]*>`)
	notes = regexp.MustCompile(`<span hidden>.*?</span>`)
)

func words(markup string) string {
	return strings.Join(strings.Fields(tags.ReplaceAllString(notes.ReplaceAllString(markup, ""), " ")), " ")
}

func TestALongBlockSettlesInPartsThatSayTheSame(t *testing.T) {
	for name, c := range map[string]struct{ head, unit, part string }{
		"paragraph": {"", `Some **bold. Words** 売上 [1](cite:/a "One. Two"). `, "<p data-joins>"},
		"list":      {"Items:\n", "7. an item of the list\n   - within it\n", `<ol start="7" data-joins>`},
		"listing":   {"```text\n", "a *line* of code\n\n", `<div class="listing" data-joins>`},
		"table":     {"Rows:\n|a|b|\n|-|-|\n", "| left cell | right cell |\n", "</table>\n<table"},
	} {
		source := c.head + strings.Repeat(c.unit, 1200)
		for _, size := range []int{733, len(source)} {
			shown := page{Stream: NewStream(t.Context(), files)}
			for at := 0; at < len(source)-size; at += size {
				shown.take(shown.Append(source[at : at+size]))
			}
			updates, continues := shown.Finish(source)
			got, want := shown.take(updates), Render(t.Context(), source, files)
			if !continues || words(got) != words(want) || !strings.Contains(got, c.part) || shown.largest > len(want)/2 {
				t.Errorf("%s in pieces of %d: continues %v, largest update %d of %d, words %d of %d",
					name, size, continues, shown.largest, len(want), len(words(got)), len(words(want)))
			}
		}
	}
}

func TestALateDefinitionNeedsANewRendering(t *testing.T) {
	const start = "See [the site].\n\nMore.\n"
	stream := NewStream(t.Context(), files)
	stream.Append(start)
	if _, continues := stream.Finish(start + "\n[the site]: https://a.example\n"); continues {
		t.Error("the settled text stands without its link")
	}
}

func TestACitationOfAScanSaysSoOnThePageAndInACopy(t *testing.T) {
	const source = `[1](cite:/a.pdf "x") [2](cite:/a.pdf "y")`
	sure := event.Citation{Path: "/a.pdf", Quote: "x", Verified: true, Recognised: true, Page: 2, Section: "page 2, recognised"}
	doubtful := sure
	doubtful.Doubtful = true
	checked := Checked{Seq: 7, Citations: []event.Citation{sure, doubtful}}
	got := Render(t.Context(), source, files, checked) + Answer(t.Context(), source, checked)
	for _, want := range []string{`"recognised" data-cite="7/0"`, `"doubtful" data-cite="7/1"`,
		"[1] /a.pdf, page 2: “x” (verified. Recognised from a scan, so", "[2] /a.pdf, page 2: “x” (verified. Recognised from a scan, and some"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestCitations(t *testing.T) {
	const source = `**Due.**[1](cite:/a (b).pdf "the "firm" (x)") [the fee](cite:/c.txt "<i>") [3](cite:/d.png "x") ` + "`[4](cite:/e \"y\")`"
	got := Render(t.Context(), source, files, Checked{Seq: 7, Citations: []event.Citation{
		{Path: "/a (b).pdf", Verified: true, Page: 3}, {Path: "/c.txt", Quote: "<i>", Problem: "<b>Not there."}, {Path: "/d.png", Verified: true, Transcribed: true},
	}})
	for _, want := range []string{"<strong>Due.</strong><button", `"verified" data-cite="7/0"`, "a (b).pdf · page 3",
		`"unverified" data-cite="7/1"`, "Not verified: &lt;b&gt;Not there.", "&lt;i&gt;", `"transcribed" data-cite="7/2"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	if want := "Due. 1 the fee 2 3 [4](cite:/e &#34;y&#34;)"; words(got) != want {
		t.Errorf("it reads %s", words(got))
	}
}

func TestNoMarkGetsIntoATag(t *testing.T) {
	got := Render(t.Context(), `[a](https://a.example '[1](cite:/a "b")')`+"\n\n```go\"x\n⸢\ufdd09⸣\n```", files)
	if strings.Contains(got, `class="cite"`) || strings.Contains(got, "go") {
		t.Errorf("got %s", got)
	}
}

func TestAHalfWrittenCitationDoesNotShow(t *testing.T) {
	shown := page{Stream: NewStream(t.Context(), files)}
	shown.Append("Yes ")
	var got string
	for _, r := range `[1](cite:/a b.pdf "it (the fee) is due")` {
		if got = words(shown.take(shown.Append(string(r)))); got != "Yes" && got != "Yes 1" {
			t.Fatalf("at %q it reads %s", r, got)
		}
	}
	if got != "Yes 1" {
		t.Errorf("in the end it reads %s", got)
	}
}
