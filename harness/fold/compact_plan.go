package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// HistoryFolder holds what has left a context. It sorts after /uploads, so that it comes last in a search.
const HistoryFolder = "/worklog/"

// Shares of the room for messages, in hundredths.
const (
	newsShare     = 25 // a message that the model has not seen yet
	recentShare   = 25 // the steps that stay as they are
	lastStepShare = 65 // the last step, before its results go to a file too
	keptShare     = 35 // what is then left of it
	targetShare   = 60 // offloading must get this far down, or it would soon be needed again
	summaryShare  = 12
	requestShare  = 30
	planShare     = 20
)

func (b Budget) share(hundredths int) int { return b.room * hundredths / 100 }

// Compaction is one stage of compaction.
type Compaction struct {
	Event *event.ContextCompacted
	// Content belongs in the file at the Event's Path.
	Content string

	view   View
	budget Budget
	older  []Entry // to be summarised
}

// NextCompaction returns the stage that a thread's context needs, or nil if its next request can go as it is.
func NextCompaction(thread string, view View, b Budget) *Compaction {
	p := &Compaction{view: view, budget: b, Event: &event.ContextCompacted{TokensBefore: b.Tokens(view.Tokens)}}
	name := func(what string) { p.Event.Path = fmt.Sprintf("%s%s-%d-%s.md", HistoryFolder, thread, view.Seen, what) }
	if model.TextTokens(view.News) > b.share(newsShare) {
		name("message")
		return p.offloadNews()
	}
	if b.Fits(view.Tokens) || len(view.History) == 0 {
		return nil
	}
	recent := lastSteps(view.History, b.share(recentShare))
	name("results")
	if p.offloadResults(len(view.History) - len(recent)) {
		return p
	}
	name("history")
	if sum(recent) > b.room-p.summaryCost() || len(recent) == len(view.History) {
		recent = nil
	}
	p.older = view.History[:len(view.History)-len(recent)]
	p.Event.Stage, p.Event.Through, p.Content = event.StageSummary, p.older[len(p.older)-1].Seq, transcript(p.older, 0, false)
	return p
}

func (p *Compaction) after(saved int) { p.Event.TokensAfter = p.budget.Tokens(p.view.Tokens - saved) }

func sum(entries []Entry) (n int) {
	for _, e := range entries {
		n += e.Tokens
	}
	return n
}

// lastSteps returns as many whole steps as fit into n tokens, and at least one.
func lastSteps(history []Entry, n int) []Entry {
	start := len(history)
	for i, e := range slices.Backward(history) {
		if n -= e.Tokens; n < 0 && start < len(history) {
			break
		}
		if i == 0 || history[i-1].Seq != e.Seq {
			start = i
		}
	}
	return history[start:]
}

func (p *Compaction) offloadNews() *Compaction {
	e, news := p.Event, p.view.News
	e.Stage, e.Through, p.Content = event.StageMessage, p.view.Seen, news
	short := abridge(news, min(p.budget.share(newsShare)/2, 2000))
	e.Text = fmt.Sprintf("[This message is too long to show whole. All %d bytes of it are in %s.]\n%s", len(news), e.Path, short)
	p.after(model.TextTokens(news) - model.TextTokens(e.Text))
	return p
}

const (
	worthOffloading = 120 // tokens of a result
	stubTokens      = 60
)

// offloadResults plans to move the results before the entry recent to a file, if that gains enough.
// If the last step alone is too large, its largest results go as well.
func (p *Compaction) offloadResults(recent int) (planned bool) {
	history := p.view.History
	var old, latest []int
	for i, e := range history {
		switch {
		case e.Role != model.Result || e.Stub || e.Tokens < worthOffloading:
		case i < recent:
			old = append(old, i)
		default:
			latest = append(latest, i)
		}
	}
	slices.SortStableFunc(latest, func(a, b int) int { return cmp.Compare(history[b].Tokens, history[a].Tokens) })
	excess, taken := sum(history[recent:])-p.budget.share(lastStepShare), 0
	if excess > 0 {
		for excess += p.budget.share(lastStepShare - keptShare); excess > 0 && taken < len(latest); taken++ {
			excess -= history[latest[taken]].Tokens - stubTokens
		}
	}
	chosen := slices.Sorted(slices.Values(append(old, latest[:taken]...)))
	saved := 0
	for _, i := range chosen {
		saved += history[i].Tokens - stubTokens
	}
	// A last step above its share is there to be read, and will be old soon.
	left := p.view.Tokens - saved - max(sum(history[recent:])-p.budget.share(recentShare), 0)
	if len(chosen) == 0 || taken == 0 && left > p.budget.share(targetShare) {
		return false
	}

	var file strings.Builder
	line, calls := 0, callsOf(history)
	for _, i := range chosen {
		result := history[i]
		call := calls[result.CallID]
		arguments := strings.Join(strings.Fields(text.Head(call.Arguments, 300)), " ")
		section := fmt.Sprintf("## Result of %s %s\n%s\n\n", call.Name, arguments, workspace.UnixLines([]byte(result.Text)))
		lines := strings.Count(section, "\n")
		stub := fmt.Sprintf("[Moved to %s, offset=%d, limit=%d.]", p.Event.Path, line+1, lines-2)
		if i >= recent {
			short := abridge(result.Text, min(p.budget.share(10)/taken, 300, result.Tokens/4))
			stub = "[No room for this result: ask for less at once. " + stub[1:] + "\n" + short
		}
		p.Event.Results = append(p.Event.Results, event.Stub{Call: result.CallID, Text: stub})
		file.WriteString(section)
		line += lines
	}
	p.Event.Stage, p.Content = event.StageResults, file.String()
	p.after(saved)
	return true
}

func callsOf(history []Entry) map[string]model.Call {
	calls := map[string]model.Call{}
	for _, e := range history {
		for _, call := range e.Calls {
			calls[call.ID] = call
		}
	}
	return calls
}
