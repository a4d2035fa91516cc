package review

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// placeNames says where quotations stand, in words for somebody who has only the file. It keeps the last text that it has read.
type placeNames struct {
	files      workspace.Workspace
	hash, text string
}

// clauseStart is a heading, or a paragraph that begins with the number of a clause.
var clauseStart = regexp.MustCompile(`^(#+ |[\s*]*(§ ?\d|(?i:section|article|clause|artikel|art\.|ziffer) \d+[\d.]*:?\s+\p{Lu}|` +
	`\d{1,3}(\.|(\.\d{1,3})+\.?)[\s*]+\p{Lu}))`)

// clauseReach is how far back a clause's beginning is looked for, in bytes.
const clauseReach = 20_000

func (p *placeNames) of(ctx context.Context, c event.Citation) string {
	if c.Passage == nil {
		return ""
	}
	place := c.Section
	if c.Page > 0 {
		place = fmt.Sprint("page ", c.Page)
	} else if place == "" {
		place = fmt.Sprint("line ", c.Line)
		if clause := p.clause(ctx, c); clause != "" {
			place = "under “" + clause + "”, " + place
		}
	}
	if c.Places > 1 {
		place += " (the words also stand elsewhere)"
	}
	return place
}

// clause is the beginning of the last one that starts at or before a citation.
func (p *placeNames) clause(ctx context.Context, c event.Citation) string {
	if p.hash != c.Passage.Text {
		p.hash, p.text = c.Passage.Text, ""
		file := event.File{Path: c.Path, Hash: p.hash, Encoding: c.Passage.Encoding, Size: c.Passage.End}
		var whole strings.Builder
		for block, err := range workspace.TextBlocks(ctx, p.files, file) {
			if err != nil || whole.Len() > 8<<20 { // where it is withheld, purged or huge, the line has to do
				break
			}
			whole.Write(block)
		}
		p.text = whole.String()
	}
	start := int(c.Passage.Start)
	if start < 0 || start >= len(p.text) {
		return ""
	}
	for start >= max(int(c.Passage.Start)-clauseReach, 0) {
		from := strings.LastIndexByte(p.text[:start], '\n') + 1
		line, _, _ := strings.Cut(p.text[from:min(from+200, len(p.text))], "\n")
		if clauseStart.MatchString(line) {
			return text.Clip(strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimLeft(line, "#"), "*", "")), " "), 50)
		}
		start = from - 1
	}
	return ""
}
