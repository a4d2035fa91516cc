package cite

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
)

// Align returns a verdict for each link of an answer, which may be joined from replies that were checked one by one.
// A link that was cut in two, or never looked up, is not verified.
func Align(answer string, checked []event.Citation) (aligned []event.Citation) {
	links := Find(answer)
	checked = slices.DeleteFunc(slices.Clone(checked), func(c event.Citation) bool { return c.Quote == "" })
	for i, link := range links {
		verdict := event.Citation{Path: link.Path, Quote: link.Quote, Problem: "It was not looked up."}
		switch {
		case link.Quote == "":
			verdict.Problem = NoQuotation
		case len(checked) > 0 && checked[0].Quote == link.Quote && !ambiguous(links[i:], checked):
			verdict, checked = checked[0], checked[1:]
		}
		aligned = append(aligned, verdict)
	}
	return aligned
}

// ambiguous reports whether the next verdict may be that of a later link with the same words.
func ambiguous(links []Link, checked []event.Citation) bool {
	surplus := 0
	for _, link := range links {
		if link.Quote == links[0].Quote {
			surplus++
		}
	}
	for _, c := range checked {
		if c.Quote == links[0].Quote {
			surplus--
		}
	}
	return surplus > 0
}

// Mark says so after each citation that is not verified or rests on a scan, for a text that is read away from the page.
func Mark(markdown string, checked []event.Citation) string {
	var marked strings.Builder
	end := 0
	for i, link := range Find(markdown) {
		marked.WriteString(markdown[end:link.End])
		end = link.End
		var verdict event.Citation
		if i < len(checked) {
			verdict = checked[i]
		}
		marked.WriteString(Caveat(verdict))
	}
	return marked.String() + markdown[end:]
}

// Caveat is what Mark puts after a citation. It is empty, or begins with a space.
func Caveat(c event.Citation) string {
	switch {
	case c.Verified && c.Doubtful:
		return " (recognised from a scan, and doubtful)"
	case c.Verified && c.Recognised:
		return " (recognised from a scan)"
	case c.Verified:
		return ""
	case c.Removed != "":
		return " (not verified: " + c.Removed + " text)"
	}
	return " (not verified)"
}
