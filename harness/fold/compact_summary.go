package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/prompt"
)

const maxSummary = 6000 // tokens

func (p *Compaction) summaryTokens() int { return min(p.budget.share(summaryShare), maxSummary) }

// SummaryRequest returns the request for a summary, or nil if the plan needs none.
func (p *Compaction) SummaryRequest() *model.Request {
	if p.older == nil {
		return nil
	}
	// The tools are not offered, so their room is free.
	room := p.budget.room + p.budget.fixed - model.TextTokens(prompt.Summary) - 100
	return &model.Request{Purpose: "summary", System: prompt.Summary, Messages: []*model.Message{{
		Role: model.User,
		Text: fmt.Sprintf("<transcript>\n%s</transcript>\n\nWrite the notes now, in at most %d words.",
			shortTranscript(p.older, room, true), p.summaryTokens()/3),
	}}}
}

// Summarise completes the plan with the model's summary.
func (p *Compaction) Summarise(summary string) {
	summary = cmp.Or(strings.TrimSpace(summary), "(None were written.)")
	p.Content = "## Notes on what follows\n" + summary + "\n\n" + p.Content
	p.Event.Text = fmt.Sprintf("[Earlier steps have left your context. Their full text is in %s; grep %s for any detail. "+
		"Your notes on them:]\n%s%s",
		p.Event.Path, HistoryFolder, abridge(summary, p.summaryTokens()), p.verbatim(p.Event.Through))
	if last := lastSteps(p.older, 0); len(p.older) == len(p.view.History) && last[len(last)-1].Role == model.Result {
		room := min(p.budget.room-p.summaryCost()-60, p.budget.share(keptShare))
		p.Event.Text += event.LastStepHeading + shortTranscript(last, room, false)
	}
	p.after(sum(p.older) - model.TextTokens(p.Event.Text))
}

// summaryCost is the most that the message in place of the older history can take, with the news.
func (p *Compaction) summaryCost() int {
	return 120 + p.summaryTokens() + model.TextTokens(p.verbatim(p.view.Seen)) + model.TextTokens(p.view.News)
}

// verbatim is what must not depend on a summary: what the user has said in this run, up to an event, and the plan.
func (p *Compaction) verbatim(through uint64) (text string) {
	requests := p.view.Requests[:len(p.view.Requests)-len(after(p.view.Requests, through))]
	if len(requests) > 0 {
		// The first sets the task and the latest amend it. Any that find no room in between are in the file.
		var later []string
		room := p.budget.share(requestShare) - requests[0].Tokens
		for _, request := range slices.Backward(requests[1:]) {
			if room -= request.Tokens; room < 0 {
				break
			}
			later = slices.Insert(later, 0, request.Text)
		}
		first := abridge(requests[0].Text, p.budget.share(requestShare))
		text += "\n\n[The request that you are working on, word for word:]\n" + strings.Join(append([]string{first}, later...), "\n\n")
	}
	if len(p.view.Plan) > 0 {
		var plan strings.Builder
		for _, todo := range p.view.Plan {
			fmt.Fprintf(&plan, "\n- %s: %s", todo.Status, todo.Content)
		}
		text += "\n\n[Your plan:]" + abridge(plan.String(), p.budget.share(planShare))
	}
	return text
}

// shortTranscript fits a transcript into room by cutting its longest texts first.
// With spareFirst, the first entry is left alone: it holds the earlier notes.
func shortTranscript(entries []Entry, room int, spareFirst bool) string {
	whole := transcript(entries, 0, spareFirst)
	for each := room / 2; model.TextTokens(whole) > room && each >= 30; each /= 2 {
		whole = transcript(entries, each, spareFirst)
	}
	return abridge(whole, room)
}

// transcript writes entries out as Markdown. If each is not 0, it is the most tokens for one text.
func transcript(entries []Entry, each int, spareFirst bool) string {
	var out strings.Builder
	calls := callsOf(entries)
	for i, e := range entries {
		section := func(heading, body string) {
			if each > 0 && (i > 0 || !spareFirst) {
				body = abridge(body, each)
			}
			fmt.Fprintf(&out, "## %s\n%s\n\n", heading, body)
		}
		switch {
		case e.Role == model.User:
			section("User", e.Text)
		case e.Role == model.Result:
			section("Result of "+calls[e.CallID].Name, e.Text)
		case e.Text != "":
			section("Agent", e.Text)
		}
		for _, call := range e.Calls {
			section("Call of "+call.Name, call.Arguments)
		}
	}
	return out.String()
}
