package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// parts is a document's text by section. The first is what comes before any marker.
type parts []part

type part struct {
	event.Section
	text string
}

func split(whole string, sections []event.Section) parts {
	lines := strings.SplitAfter(whole, "\n")
	all, from := parts{{}}, 0
	for _, section := range sections {
		all[len(all)-1].text = strings.Join(lines[from:section.Line-1], "")
		all, from = append(all, part{Section: section}), section.Line
	}
	all[len(all)-1].text = strings.Join(lines[from:], "")
	return all
}

func (all parts) transcript(page int) int {
	return slices.IndexFunc(all, func(p part) bool { return p.Transcribed && p.Page() == page })
}

// keepTranscripts puts each new transcript into the document's text, as a section of its own after its page.
// Apart like that, a quotation from it is known to rest on a model's reading.
func keepTranscripts(ctx context.Context, env *tool.Env, file event.File, pages []int, transcripts []string) error {
	return env.Host.Amend(ctx, file, func(content event.File, reading event.FileRead) (*event.FileRead, error) {
		whole, err := workspace.ReadText(ctx, env.Files, content)
		if err != nil {
			return nil, err
		}
		all := split(whole, reading.Sections)
		before := len(all)
		for i, page := range pages {
			if transcripts[i] != "" && all.transcript(page) < 0 {
				at := slices.IndexFunc(all, func(p part) bool { return p.Page() == page })
				all = slices.Insert(all, at+1, part{event.Section{Label: fmt.Sprintf("page %d, transcribed", page), Transcribed: true}, transcripts[i]})
			}
		}
		if len(all) == before {
			return nil, nil
		}
		var joined strings.Builder
		w := markup.NewWriter(&joined)
		for i, p := range all {
			if i > 0 {
				w.Section(p.Label)
			}
			if body := strings.Trim(p.text, "\n"); body != "" {
				w.Line(body)
			}
		}
		result, _ := w.Close() // a Builder takes everything
		for i := range result.Sections {
			result.Sections[i].Transcribed = all[i+1].Transcribed
		}
		reading.Sections = result.Sections
		reading.Text, reading.Size, err = env.Files.Stage(file.Path, strings.NewReader(joined.String()))
		return &reading, err
	})
}
