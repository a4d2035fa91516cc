package markdown

import "github.com/werkbank/werkbank/harness/event"

// Outcomes has one entry for each citation of a whole text. One that none of checked covers is not verified.
func Outcomes(source string, checked ...Checked) (citations []event.Citation) {
	for _, m := range findMarks(source, 0, checked) {
		if m.outcome == nil {
			m.outcome = &event.Citation{Path: m.Path, Quote: m.Quote}
		}
		citations = append(citations, *m.outcome)
	}
	return citations
}
