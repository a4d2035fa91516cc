package fold

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	rememberedSteps = 6 // so that going round in a short circle counts as repeating
	nudgeAt         = 2 // repeats, after the first time
	giveUpAt        = 9
	maxUnfinished   = 3 // empty or cut-off replies in a row that are followed up
)

// progress notices a thread that is getting nowhere. A message from a person starts it afresh.
type progress struct {
	recent     [][]uint64 // what each of the last steps did and got
	changes    uint64     // what the step under way has done to files
	repeats    int        // steps in a row that brought nothing new
	unfinished int
	verdict    string
}

var seed = maphash.MakeSeed()

func (p *progress) changed(change *event.FileChanged) {
	p.changes += maphash.Comparable(seed, [2]string{change.Path, change.Hash})
}

// stepped takes in a finished step, and returns a nudge if one is due.
func (p *progress) stepped(calls []*Call) (nudge string) {
	marks := make([]uint64, len(calls))
	p.repeats++
	for i, call := range calls {
		marks[i] = p.changes + maphash.Comparable(seed, [4]string{call.Name, call.Arguments, call.Outcome.Output, call.Outcome.Error})
		if !slices.ContainsFunc(p.recent, func(step []uint64) bool { return slices.Contains(step, marks[i]) }) {
			p.repeats = 0
		}
	}
	p.recent, p.changes = append(p.recent[max(len(p.recent)+1-rememberedSteps, 0):], marks), 0

	last := calls[len(calls)-1]
	switch {
	case p.repeats >= giveUpAt:
		p.verdict = fmt.Sprintf("The agent was stopped: it repeated the same call of %.80s %d times without progress.",
			last.Name, p.repeats+1)
		if last.Outcome.Error != "" {
			p.verdict += " Each time it failed: " + text.Head(last.Outcome.Error, 300)
		}
	case p.repeats >= nudgeAt:
		return "[You have repeated this call and got the same result each time. " +
			"Change course: use other arguments or another tool, or say what is in the way. More repeats will end the run.]"
	}
	return ""
}

// replied takes in a reply without calls, and returns what to tell the model if that cannot be its last word.
func (p *progress) replied(reply *event.AssistantMessage) (advice string) {
	empty, stop := strings.TrimSpace(reply.Text) == "", model.Stop(reply.Stop)
	if !empty && stop != model.Length {
		p.unfinished = 0
		return ""
	}
	p.unfinished++
	switch {
	case stop == model.Refusal:
		p.verdict = "The model's provider refused to answer. Put the request another way, or use another model."
	case p.unfinished > maxUnfinished && empty:
		p.verdict = fmt.Sprintf("The model gave %d empty replies in a row. Try again, or use another model.", p.unfinished)
	case p.unfinished > maxUnfinished: // the answer stands as it is, marked as cut off
	case !empty:
		return "[The output limit cut your reply off. Continue from exactly where it stopped.]"
	case stop == model.Length:
		return "[You reached the output limit before you said anything. Think less, and take one small step.]"
	default:
		return "[Your reply was empty. Go on with the work, or give your answer.]"
	}
	return ""
}
