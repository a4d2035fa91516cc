package markdown

import (
	"context"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
)

// Answer is a reply to paste elsewhere: a citation, whose link works only here, becomes [1] and a line below the text.
func Answer(ctx context.Context, reply string, checked ...Checked) string {
	var sources []string
	text := replaceCitations(reply, checked, func(citation event.Citation) string {
		mark := fmt.Sprintf("[%d]", len(sources)+1)
		sources = append(sources, mark+" "+source(ctx, citation, func(words string) string { return words }))
		return mark
	})
	if len(sources) == 0 {
		return text
	}
	return strings.TrimRight(text, "\n") + "\n\n" + strings.Join(sources, "\n")
}

// replaceCitations puts a mark in the place of each citation. A label of words stays.
func replaceCitations(reply string, checked []Checked, with func(event.Citation) string) string {
	var text strings.Builder
	done := 0
	for _, m := range findMarks(reply, 0, checked) {
		text.WriteString(reply[done:m.Start])
		if strings.Trim(m.Label, "0123456789") != "" {
			text.WriteString(m.Label)
		}
		text.WriteString(with(m.citation))
		done = m.End
	}
	return text.String() + reply[done:]
}

// source names a citation's place, words and verdict.
func source(ctx context.Context, c event.Citation, escape func(string) string) string {
	place, verdict := c.Path, i18n.T(ctx, "not verified")
	if c.Verified {
		verdict = i18n.T(ctx, "verified")
	}
	if c.Removed != "" {
		verdict += ". " + Problem(ctx, c)
	} else if c.Recognised {
		verdict += ". " + Recognition(ctx, c)
	}
	if c.Places > 1 {
		verdict = strings.TrimSuffix(verdict, ".") + ". " + Places(ctx, c)
	}
	switch {
	case c.Recognised && c.Page > 0:
		place += ", " + i18n.T(ctx, "page %d", c.Page)
	case c.Section != "":
		place += ", " + c.Section
	case c.Line > 0:
		place += ", " + i18n.T(ctx, "line %d", c.Line)
	}
	return i18n.T(ctx, "%s: “%s” (%s)", escape(place), escape(c.Quote), verdict)
}
