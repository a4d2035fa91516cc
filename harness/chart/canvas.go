package chart

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/text"
)

// Lengths are in pixels.
const (
	pageWidth  = 760.0
	margin     = 24.0
	fontSize   = 13.0
	lineHeight = 17.0

	ink, muted, rule, grid = "#1c2430", "#566070", "#8a94a3", "#e6e9ee"
)

var palette = [...]string{"#2f6db5", "#e58a2b", "#2e9c82", "#c9485b", "#8465b8", "#62b5dc", "#96693f", "#dd8fbd", "#a3ad3c", "#6b7685"}

// canvas is filled from the top down, and is as high as its content.
type canvas struct {
	strings.Builder
	y float64 // where the free space begins
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// label writes s with its middle at the height y. The anchor is start, middle or end.
func (c *canvas) label(x, y float64, anchor, attributes, s string) {
	c.printf(`<text x="%.1f" y="%.1f" text-anchor="%s"%s>%s</text>`, x, y+fontSize*0.35, anchor, attributes, escape(s))
}

func (c *canvas) line(x1, y1, x2, y2 float64, color string) {
	c.printf(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" shape-rendering="crispEdges"/>`, x1, y1, x2, y2, color)
}

func (c *canvas) swatch(x, y float64, color string) {
	c.printf(`<rect x="%.1f" y="%.1f" width="12" height="12" rx="2" fill="%s"/>`, x, y-6, color)
}

func (c *canvas) heading(title string) {
	const size = 18
	c.y = margin - 4
	for _, line := range wrap(title, (pageWidth-2*margin)*fontSize/size/1.08, 3) {
		c.label(margin, c.y+14, "start", fmt.Sprintf(` font-size="%d" font-weight="600" fill="%s"`, size, ink), line)
		c.y += 24
	}
	c.y += 10
}

func (c *canvas) legend(names []string) {
	x := margin
	for i, name := range names {
		name = wrap(name, pageWidth-2*margin-18, 1)[0]
		if x > margin && x+18+measure(name) > pageWidth-margin {
			x, c.y = margin, c.y+20
		}
		c.swatch(x, c.y+8, palette[i])
		c.label(x+18, c.y+8, "start", "", name)
		x += measure(name) + 36
	}
	c.y += 26
}

// axisTitle writes a line of its own.
func (c *canvas) axisTitle(x float64, anchor, title string) {
	if title != "" {
		c.label(x, c.y+8, anchor, ` font-weight="600"`, wrap(title, pageWidth/2, 1)[0])
		c.y += 22
	}
}

func (c *canvas) finish(title string) []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%.0[2]f" `+
		`viewBox="0 0 %[1]g %.0[2]f" role="img" font-family="Helvetica, Arial, sans-serif" font-size="%[3]g" fill="%[4]s">
<title>%[5]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%[6]s</svg>
`, pageWidth, c.y+margin-8, fontSize, muted, escape(title), c.String())
}

// tip is the tooltip of a mark, which has the whole label and the exact value.
func tip(label, series string, value float64) string {
	return "<title>" + escape(fmt.Sprintf("%s, %s: %s", label, series, deliver.Text(value))) + "</title>"
}

// escape also replaces the characters that XML forbids, and bounds what one label adds to the file.
func escape(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text.Clip(s, 1000))) // a Builder cannot fail
	return escaped.String()
}

func measure(s string) (width float64) {
	for _, r := range s {
		switch {
		case strings.ContainsRune(" .,:;'!|ijlftI()", r):
			width += 0.3
		case strings.ContainsRune("mwMW@%…—", r):
			width += 0.92
		case unicode.IsUpper(r):
			width += 0.72
		case r < unicode.MaxLatin1:
			width += 0.56
		default:
			width += []float64{0, 0.64, 1.02}[deliver.Width(string(r))]
		}
	}
	return width * fontSize
}

func widest(labels []string) (width float64) {
	for _, label := range labels {
		width = max(width, measure(label))
	}
	return width
}

// wrap breaks s into at least one and at most n lines, between words if it can. An ellipsis shows that more was left.
func wrap(s string, width float64, n int) (lines []string) {
	s = strings.Join(strings.Fields(s), " ")
	for len(lines) < n-1 && measure(s) > width {
		head := fit(s, width)
		if i := strings.LastIndexAny(head, " -/"); i > 0 && !strings.HasPrefix(s[len(head):], " ") {
			head = head[:i+1]
		}
		lines, s = append(lines, strings.TrimSpace(head)), strings.TrimSpace(s[len(head):])
	}
	if measure(s) > width {
		s = strings.TrimSpace(fit(s, width-measure("…"))) + "…"
	}
	return append(lines, s)
}

// fit returns the beginning of s that is no wider than width.
func fit(s string, width float64) string {
	for i, r := range s {
		width -= measure(string(r))
		if width < -1e-6 {
			return s[:i]
		}
	}
	return s
}
