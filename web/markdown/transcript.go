package markdown

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/figure"
	"github.com/werkbank/werkbank/web/i18n"
)

// Transcript collects a log's events. Its zero value is ready.
type Transcript struct {
	events []event.Event
}

// Add takes the log's next event, and keeps it if it can matter.
func (t *Transcript) Add(e event.Event) {
	switch data := e.Data.(type) {
	case *event.AssistantMessage:
		if e.Thread != event.Main || data.Text == "" {
			return
		}
		e.Data = &event.AssistantMessage{Text: data.Text, Citations: data.Citations, Stop: data.Stop, Seen: data.Seen,
			Calls: data.Calls[:min(len(data.Calls), 1)]}
	case *event.FileChanged:
		if data.Call == "" || !strings.HasPrefix(data.Path, "/outputs/") {
			return
		}
	case *event.ReplyRejected:
		if e.Thread != event.Main {
			return
		}
	case *event.UserMessage, *event.InputRequested, *event.InputAnswered, *event.RunFinished, *event.ConversationRewound:
	default:
		return
	}
	t.events = append(t.events, e)
}

// inForce leaves out what was rewound, which may be a rewind, and the replies that went back to the model.
func (t *Transcript) inForce() (events []event.Event) {
	limit, rejected := ^uint64(0), false
	for _, e := range slices.Backward(t.events) {
		if e.Seq > limit {
			continue
		}
		limit = e.Previous()
		switch data := e.Data.(type) {
		case *event.ConversationRewound:
			continue
		case *event.ReplyRejected:
			rejected = true
			continue
		case *event.AssistantMessage:
			if rejected && len(data.Calls) == 0 {
				rejected = false
				continue
			}
		}
		rejected = false
		events = append(events, e)
	}
	slices.Reverse(events)
	return events
}

// Markdown is the document, with its own words in the context's language.
func (t *Transcript) Markdown(ctx context.Context, title string) string {
	d := document{ctx: ctx}
	d.block("# " + escape(cmp.Or(title, i18n.T(ctx, "Untitled"))))
	for _, e := range asOnThePage(t.inForce()) {
		d.add(e)
	}
	d.endRun()
	d.block(strings.Join(d.footnotes, "\n"))
	return strings.TrimSuffix(d.text.String(), "\n")
}

type document struct {
	ctx          context.Context
	text         strings.Builder
	speaker      string
	reply        string   // held back while its continuation may follow
	deliverables []string // of the present run
	footnotes    []string
}

func (d *document) add(e event.Event) {
	you := i18n.T(d.ctx, "You")
	switch data := e.Data.(type) {
	case *event.UserMessage:
		d.say(you, literal(data.Text))
		d.paths(i18n.T(d.ctx, "Attached:"), data.Files)
	case *event.AssistantMessage:
		if d.reply += d.cite(data); data.Stop != "length" {
			d.endReply()
		}
	case *event.InputRequested:
		d.say(agent, "**"+i18n.T(d.ctx, "Question:")+"** "+escape(data.Question))
		d.list(data.Options)
	case *event.InputAnswered:
		answer := d.answerWords(data)
		if answer == "" {
			return
		}
		d.say(you, literal(answer))
	case *event.FileChanged:
		d.deliverables = slices.DeleteFunc(d.deliverables, func(path string) bool { return path == data.Path })
		if !data.Deleted {
			d.deliverables = append(d.deliverables, data.Path)
		}
	case *event.RunFinished:
		d.endRun()
		switch data.Status {
		case event.Failed:
			d.say(agent, "*"+i18n.T(d.ctx, "The run failed:")+"* "+escape(data.Error))
		case event.Cancelled:
			d.say(agent, "*"+i18n.T(d.ctx, "The run was stopped.")+"*")
		}
	}
}

const agent = "Werkbank"

func (d *document) say(speaker, block string) {
	d.endReply()
	if speaker != d.speaker {
		d.speaker = speaker
		d.block("## " + speaker)
	}
	d.block(block)
}

func (d *document) endReply() {
	if reply := d.reply; reply != "" {
		d.reply = ""
		d.say(agent, closeFence(strings.TrimRight(reply, " \n")))
	}
}

func (d *document) endRun() {
	d.endReply()
	if len(d.deliverables) > 0 {
		d.say(agent, "")
		d.paths(i18n.T(d.ctx, "Deliverables:"), d.deliverables)
		d.deliverables = nil
	}
}

func (d *document) block(text string) {
	if text != "" {
		d.text.WriteString(text + "\n\n")
	}
}

func (d *document) paths(label string, paths []string) {
	if len(paths) > 0 {
		d.block("**" + label + "**")
		d.list(paths)
	}
}

func (d *document) list(items []string) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + escape(item)
	}
	d.block(strings.Join(lines, "\n"))
}

// cite is a reply's text with footnotes for its citations. Their names keep clear of footnotes that the model wrote.
func (d *document) cite(reply *event.AssistantMessage) string {
	text := replaceCitations(reply.Text, []Checked{{Citations: reply.Citations}}, func(citation event.Citation) string {
		name := fmt.Sprintf("[^source-%d]", len(d.footnotes)+1)
		d.footnotes = append(d.footnotes, name+": "+source(d.ctx, citation, escape))
		return name
	})
	return figure.Escape(defuse(text))
}

// answerWords is empty for a request that was closed without an answer.
func (d *document) answerWords(a *event.InputAnswered) string {
	var decision string
	switch a.Decision {
	case "respond":
	case "approve":
		decision = i18n.T(d.ctx, "You approved it.")
	case "edit":
		decision = i18n.T(d.ctx, "You approved it with these arguments:")
	case "reject":
		decision = i18n.T(d.ctx, "You rejected it.")
	default:
		return ""
	}
	return strings.Join(slices.DeleteFunc([]string{decision, string(a.Arguments), a.Text}, func(s string) bool { return s == "" }), " ")
}
