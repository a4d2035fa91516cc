package viewer

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// HitQuery is the view of a search's hit: its passage, in the version that was found.
func HitQuery(hit workspace.Hit) string {
	span := fmt.Sprintf("%s/%d/%d", hit.Passage.Text, hit.Passage.Start, hit.Passage.End)
	return url.Values{byPath: {hit.Path}, byVersion: {hit.Hash}, byLine: {strconv.Itoa(hit.Line)}, bySpan: {span}}.Encode()
}

var numberedSection = regexp.MustCompile(`^(page|slide) \d+(, (recognised|transcribed))?`)

// HitSection is a hit's page or slide in the reader's language, and its heading as it is.
func HitSection(ctx context.Context, hit workspace.Hit) string {
	return numberedSection.ReplaceAllStringFunc(hit.Section, func(label string) string { return sectionWords(ctx, label) })
}

// span is the passage that the query names. It holds only in the text that it was found in, which a new reading replaces.
func (v *view) span() (passage event.Passage, ok bool) {
	text := textOf(v.file, v.reading)
	bounds, ok := strings.CutPrefix(v.query.Get(bySpan), text.Hash+"/")
	passage.Text, passage.Encoding = text.Hash, text.Encoding
	_, err := fmt.Sscanf(bounds, "%d/%d", &passage.Start, &passage.End)
	return passage, ok && err == nil && 0 <= passage.Start && passage.Start < passage.End && passage.End-passage.Start <= partSize
}

func (v *view) hit(passage event.Passage) func(context.Context) (templ.Component, error) {
	return func(ctx context.Context) (templ.Component, error) {
		excerpt, err := v.files.Passage(ctx, passage)
		return v.around(excerpt, v.line()), err
	}
}

// pageOfLine opens a PDF at the page that has the line which the query names.
func (v *view) pageOfLine(context.Context) (templ.Component, error) {
	if page := v.reading.SectionAt(v.line()).Page(); page > 0 && v.citation == nil && !v.query.Has(byPart) {
		v.query.Set(byPart, strconv.Itoa(page))
	}
	return v.pdfPage(), nil
}
