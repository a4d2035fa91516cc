package tools

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
)

// checkCells looks up the citations in a table's cells. It writes each out in words with its verdict, since a spreadsheet shows no Markdown.
func checkCells(ctx context.Context, env *tool.Env, t *deliver.Table) ([]event.Citation, error) {
	var links []cite.Link
	eachText(t, func(cell string) string {
		links = append(links, cite.Find(cell)...)
		return cell
	})
	if len(links) == 0 {
		return nil, nil
	}
	checked, err := env.Host.Cite(ctx, links)
	if err != nil {
		return nil, err
	}
	rest := checked
	eachText(t, func(cell string) string {
		var out strings.Builder
		end := 0
		for _, link := range cite.Find(cell) {
			out.WriteString(cell[end:link.Start] + inWords(link, rest[0]))
			end, rest = link.End, rest[1:]
		}
		return out.String() + cell[end:]
	})
	return checked, nil
}

func eachText(t *deliver.Table, change func(string) string) {
	for _, row := range t.Rows {
		for i, value := range row {
			if cell, isText := value.(string); isText && strings.Contains(cell, "cite:") {
				row[i] = change(cell)
			}
		}
	}
}

func inWords(link cite.Link, verdict event.Citation) string {
	place := path.Base(verdict.Path)
	if verdict.Section != "" {
		place += ", " + verdict.Section
	}
	words := fmt.Sprintf("[%s: “%s”]%s", place, link.Quote, cite.Caveat(verdict))
	if strings.Trim(link.Label, "0123456789") == "" { // it was only a number for a note
		return words
	}
	return link.Label + " " + words
}
