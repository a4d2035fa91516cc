package harness

import (
	"context"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
)

// CitationLink is a citation as it stands in Markdown. One that cannot be parsed has no Quote.
type CitationLink = cite.Link

// FindCitations returns the citations of a text, in the order of the Citations that its event has.
func FindCitations(markdown string) []CitationLink { return cite.Find(markdown) }

// AlignCitations returns a verdict for each citation of an answer that is joined from replies, given those of the replies.
func AlignCitations(answer string, checked []Citation) []Citation { return cite.Align(answer, checked) }

// Unverified is a citation that a job's reader must be warned of.
type Unverified = event.Unverified

// MaxPlaces is where the count of a quotation's places stops.
const MaxPlaces = event.MaxPlaces

// Excerpt is a cited passage within the text around it.
type Excerpt = cite.Excerpt

// ReadPassage reads a passage from the version in which it was verified.
func ReadPassage(ctx context.Context, w Workspace, passage Passage) (Excerpt, error) {
	return cite.Around(ctx, w, passage)
}
