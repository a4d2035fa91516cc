package feed

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/markdown"
	"github.com/werkbank/werkbank/web/ui"
)

// A draft is a reply that is still being written.
type draft struct {
	id        string
	text      *markdown.Stream
	open      string // the markup of its text that may still change
	lead      string // the cut-off text that it continues
	written   bool   // whether it has any text of its own
	reasoning strings.Builder
	notice    string
	arguments int // how many bytes of calls the model has written
}

// Delta adds the patches that show d.
func (f *Feed) Delta(d *event.Delta) {
	if d.Kind == event.ProgressDelta {
		f.readingProgress(d.Message, d.Text)
		return
	}
	if f.workers[d.Thread] {
		return
	}
	id := ui.ID("reply", d.Message)
	current := f.drafts[d.Thread]
	if current == nil || current.id != id {
		current = f.beginDraft(d.Thread, id)
	}
	switch d.Kind {
	case event.TextDelta:
		f.draftText(current, d)
	case event.ReasoningDelta:
		f.draftReasoning(current, d)
	case event.ArgumentsDelta:
		if d.Offset == 0 {
			current.arguments = 0
		}
		current.arguments += len(d.Text)
		f.draftNote(current)
	case event.NoticeDelta:
		if d.Offset == 0 {
			current.notice = ""
		}
		current.notice += d.Text
		f.draftNote(current)
		if current.notice == "" && !current.written && current.reasoning.Len()+current.arguments == 0 {
			f.dropDraft(d.Thread, "") // a cell's notice comes long before the reply, whose place is not yet known
		}
	}
}

func (f *Feed) beginDraft(thread, id string) *draft {
	f.dropDraft(thread, id)
	d := &draft{id: id, text: markdown.NewStream(f.ctx, f.links.File)}
	f.drafts[thread] = d
	f.place(thread, "", reply(id, 0, "draft", "", templ.NopComponent, ""))
	if cut := f.thread(thread).cut; cut != nil && (thread != event.Main || len(f.unseen) == 0) {
		d.lead = cut.Text
		f.emit(patch{Op: opSet, Target: "#" + id, Name: "data-continues"})
		f.draftText(d, &event.Delta{})
	}
	return d
}

func (f *Feed) draftText(current *draft, d *event.Delta) {
	piece := d.Text
	current.written = d.Offset > 0 || piece != ""
	if d.Offset == 0 {
		current.text, current.open, piece = markdown.NewStream(f.ctx, f.links.File), "", current.lead+piece
		f.emit(patch{Op: opFill, Target: "#" + current.id + "-text"})
	}
	f.write(current, current.text.Append(piece))
}

// write sends only the markup that the page lacks.
func (f *Feed) write(current *draft, updates []markdown.Update) {
	for _, update := range updates {
		markup, same := update.Settled+update.Open, 0
		for same < min(len(markup), len(current.open)) && markup[same] == current.open[same] {
			same++
		}
		for same > 0 && same < len(markup) && !utf8.RuneStart(markup[same]) {
			same--
		}
		f.emit(patch{Op: opWrite, Target: "#" + current.id + "-text",
			Keep: units(markup[:same]), HTML: markup[same:], Settle: units(update.Settled)})
		current.open = update.Open
	}
}

// units is a text's length in JavaScript.
func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

func (f *Feed) draftReasoning(current *draft, d *event.Delta) {
	how := opAppend
	if d.Offset == 0 {
		how = opFill
		current.reasoning.Reset()
	}
	current.reasoning.WriteString(d.Text)
	f.emit(patch{Op: how, Target: "#" + current.id + "-reasoning", HTML: html.EscapeString(d.Text)})
}

func (f *Feed) draftNote(current *draft) {
	var content templ.Component = templ.NopComponent
	switch {
	case current.notice != "":
		content = note("info", current.notice)
	case current.arguments > 0:
		content = note("tool", i18n.T(f.ctx, "Preparing the next step (%s)", i18n.Size(f.ctx, current.arguments)))
	}
	f.show(opFill, "#"+current.id+"-note", content)
}

// finishDraft leaves in place what has settled, so that a selection in it lasts.
func (f *Feed) finishDraft(current *draft, m *answer, state string) {
	target := "#" + current.id
	if updates, continues := current.text.Finish(m.Text); continues {
		f.write(current, updates)
		for i, mark := range markdown.Marks(f.ctx, m.Text, m.checked...) {
			f.emit(patch{Op: opReplace, Target: fmt.Sprintf(`%s-text [data-mark="%d"]`, target, i), HTML: mark})
		}
	} else {
		f.show(opFill, target+"-text", f.prose(m.Text, m.checked...))
	}
	f.emit(patch{Op: opSet, Target: target + "-text", Name: "class", Value: "prose"})
	if current.reasoning.String() != m.Reasoning {
		f.emit(patch{Op: opFill, Target: target + "-reasoning", HTML: html.EscapeString(m.Reasoning)})
	}
	f.show(opFill, target+"-note", cutOff(m.Stop))
	f.emit(patch{Op: opSet, Target: target, Name: "data-event", Value: fmt.Sprint(f.seq)})
	f.setState(target, state)
}

// dropDraft removes a thread's draft unless its id is keep. The draft may be from an earlier connection.
func (f *Feed) dropDraft(thread, keep string) {
	if current, known := f.drafts[thread]; known && current == nil {
		return
	}
	target := logOf(thread) + ` > [data-state="draft"]`
	if keep != "" {
		target += ":not(#" + keep + ")"
	}
	f.remove(target)
	f.drafts[thread] = nil
}
