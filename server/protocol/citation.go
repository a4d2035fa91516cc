package protocol

import (
	"fmt"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
)

// answer gathers a reply that the output limit may have cut into several, to warn of its citations at its end.
// A client shows a citation as a plain link, and streamed text cannot be changed, so the warning follows the text.
type answer struct {
	text      string
	citations []event.Citation
}

// add takes in a reply. If that ends the answer, it returns what end does.
func (a *answer) add(reply *event.AssistantMessage) string {
	a.text += reply.Text
	a.citations = append(a.citations, reply.Citations...)
	if reply.Stop == "length" && len(reply.Calls) == 0 {
		return ""
	}
	return a.end()
}

// end returns Markdown that lists the citations which are not verified or rest on a scan, or "". The next answer begins.
func (a *answer) end() string {
	links := cite.Find(a.text)
	var unverified, recognised []string
	for i, c := range cite.Align(a.text, a.citations) {
		item := func(why string) string {
			words := fmt.Sprintf("Citation %.60s (%.200s), “%.200s”: %.300s", links[i].Label, path.Base(c.Path), c.Quote, why)
			return "- " + asText.Replace(strings.Join(strings.Fields(words), " "))
		}
		switch {
		case !c.Verified:
			unverified = append(unverified, item(c.Problem))
		case c.Doubtful:
			recognised = append(recognised, item("Some of this is doubtful. Compare it with the picture."))
		case c.Recognised:
			recognised = append(recognised, item("It may have been misread."))
		}
	}
	*a = answer{}
	var lists []string
	if unverified != nil {
		lists = append(lists, "**⚠ Not verified:**", strings.Join(unverified, "\n"))
	}
	if recognised != nil {
		lists = append(lists, "**Recognised from a scan:**", strings.Join(recognised, "\n"))
	}
	return strings.Join(lists, "\n\n")
}

// asText keeps words from being read as Markdown. Clients take \[ for the start of a formula, so brackets are entities.
var asText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "$", `\$`, "&", `\&`, "<", "&lt;", "[", "&#91;", "]", "&#93;",
)
