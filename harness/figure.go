package harness

import (
	"github.com/yuin/goldmark"

	"github.com/werkbank/werkbank/harness/figure"
)

// KeepFigures makes a Markdown parser leave the ~ and * of a figure, such as 3~4 days or 12*45, as they are written.
func KeepFigures() goldmark.Option { return figure.Option() }

// EscapeFigures makes Markdown read the same in programs that lack KeepFigures.
func EscapeFigures(markdown string) string { return figure.Escape(markdown) }
