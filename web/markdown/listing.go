package markdown

import (
	"context"
	"html"
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

var listing = regexp.MustCompile(`<pre><code(?: class="language-([^"]+)")?>([^<]*)</code></pre>`)

// dressListings colours the code blocks of sanitised HTML, and gives each a button that copies it.
func dressListings(ctx context.Context, markup string, marks []mark) string {
	return listing.ReplaceAllStringFunc(markup, func(found string) string {
		parts := listing.FindStringSubmatch(found)
		code := replaceStandIns(parts[2], marks, func(m mark) string { return html.EscapeString(m.written) })
		var out strings.Builder
		out.WriteString(`<div class="listing">`)
		button := ui.IconButton("copy", i18n.T(ctx, "Copy the code"), templ.Attributes{"data-action": "copy-code"})
		_ = button.Render(ctx, &out) // a Builder takes everything
		out.WriteString(`<pre class="code" tabindex="0"><code>` + Highlight(parts[1], html.UnescapeString(code)) + "</code></pre></div>")
		return out.String()
	})
}
