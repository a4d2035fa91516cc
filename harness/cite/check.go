package cite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// TextOf returns what a file reads as, and its reading if it is a document.
type TextOf func(context.Context, event.File) (event.File, *event.FileRead, error)

// Check looks up every citation of a Markdown text, and returns them in order. Where words stand several times,
// it prefers the place that the link names, and then the latest of shown.
func Check(ctx context.Context, w workspace.Workspace, textOf TextOf, markdown string, shown ...Shown) ([]event.Citation, error) {
	return CheckLinks(ctx, w, textOf, Find(markdown), shown)
}

// CheckAgain is CheckLinks for links that have had verdicts. It believes none, but prefers their lines.
func CheckAgain(ctx context.Context, w workspace.Workspace, textOf TextOf, links []Link, old []event.Citation) ([]event.Citation, error) {
	links = slices.Clone(links)
	for i := range min(len(links), len(old)) {
		links[i].Line = cmp.Or(links[i].Line, old[i].Line)
	}
	return CheckLinks(ctx, w, textOf, links, nil)
}

// CheckLinks is Check for citations that stand in no Markdown.
func CheckLinks(ctx context.Context, w workspace.Workspace, textOf TextOf, links []Link, shown []Shown) ([]event.Citation, error) {
	citations := make([]event.Citation, len(links))
	byPath := map[string][]cited{}
	for i, link := range links {
		citations[i] = event.Citation{Path: link.Path, Quote: link.Quote, Problem: NotInFile}
		if link.Quote == "" {
			citations[i].Problem = NoQuotation
		} else {
			byPath[link.Path] = append(byPath[link.Path], cited{link, &citations[i]})
		}
	}
	for path, group := range byPath {
		err := checkFile(ctx, w, textOf, path, group, shown)
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			for _, c := range group {
				c.outcome.Problem = refusal.Message
			}
		} else if err != nil {
			return nil, err
		}
	}
	return citations, nil
}

// The problems that any citation may have.
const (
	NotInFile   = "These words are not in the file."
	NoQuotation = "The citation has no quotation, or it is not closed."
)

type cited struct {
	link    Link
	outcome *event.Citation
}

func checkFile(ctx context.Context, w workspace.Workspace, textOf TextOf, path string, group []cited, shown []Shown) error {
	file, err := workspace.Find(w, path)
	if address, parseErr := url.Parse(path); err != nil && parseErr == nil && address.Path != path {
		file, err = workspace.Find(w, address.Path) // written as a URL, with %20
	}
	if err != nil {
		return err
	}
	for _, c := range group {
		c.outcome.Path, c.outcome.Hash = file.Path, file.Hash
	}
	readable, reading, err := textOf(ctx, file)
	if err != nil {
		return err
	}
	if !workspace.IsText(readable) {
		return fault.New(fault.Invalid, "%s has no text to quote.", workspace.Describe(file))
	}
	shown = shownOf(file.Path, shown)
	quotations := make([]*quotation, len(group))
	for i, c := range group {
		quotations[i] = newQuotation(c.link.Quote, preference{named: namedLines(c.link, reading), shown: shown})
	}
	in := source{file: readable, blocks: workspace.TextBlocks(ctx, w, readable), sections: reading.AllSections()}
	if err := in.locate(quotations); err != nil {
		return err
	}
	for i, q := range quotations {
		if q.best != nil {
			q.record(group[i].outcome, readable, reading)
		}
	}
	return nil
}

// record writes the verdict on a quotation that was found.
func (q *quotation) record(c *event.Citation, readable event.File, reading *event.FileRead) {
	section := reading.SectionAt(q.best.line)
	c.Verified, c.Problem = true, ""
	if removal := q.best.role.removal(); removal != "" {
		c.MarkRemoved(removal)
	}
	c.Line, c.Section, c.Page = q.best.line, section.Label, section.Page()
	last := reading.SectionAt(q.best.lastLine)
	c.Transcribed, c.Recognised = section.Transcribed || last.Transcribed, section.Recognised || last.Recognised
	c.Doubtful = c.Recognised && q.best.doubtful
	c.Passage = &event.Passage{Text: readable.Hash, Encoding: readable.Encoding, Start: q.best.start, End: q.best.end}
	if len(q.starts) > 1 {
		c.Places = len(q.starts)
	}
}

const maxListed = 3000

// Complaint tells a model which of its citations failed. It is empty if none did.
func Complaint(citations []event.Citation) string {
	var failed []string
	advice := "Find each passage with grep and copy its words exactly, " +
		"in one piece and with whole words and figures; or take the claim back."
	if slices.ContainsFunc(citations, func(c event.Citation) bool { return c.Removed != "" }) {
		advice += " Deleted, struck or hidden words are not in force: quote them only to say so."
	}
	for _, c := range citations {
		if !c.Verified {
			failed = append(failed, fmt.Sprintf("%s %.150q: %s", c.Path, c.Quote, c.Problem))
		}
	}
	if failed == nil {
		return ""
	}
	return "These citations could not be verified:\n- " + strings.Join(text.Within(failed, maxListed), "\n- ") +
		"\n" + advice + " What stays wrong is marked unverified."
}

// LinksOf returns the links that some verdicts are about.
func LinksOf(citations []event.Citation) (links []Link) {
	for _, c := range citations {
		links = append(links, Link{Path: c.Path, Quote: c.Quote})
	}
	return links
}
