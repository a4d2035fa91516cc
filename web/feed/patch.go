package feed

import (
	"cmp"
	"strings"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/event"
)

// A patch is one change to the page. static/assets/js/patch.js carries it out.
type patch struct {
	Op     op     `json:"op"`
	Target string `json:"target,omitempty"` // a CSS selector
	HTML   string `json:"html,omitempty"`
	Before string `json:"before,omitempty"` // for add and put: the id of the child to go before
	Seq    uint64 `json:"seq,omitempty"`    // for put: the event that the element goes with, in a rewind
	Keep   int    `json:"keep,omitempty"`   // for write: how much of the open markup stays, before HTML
	Settle int    `json:"settle,omitempty"` // for write: how much of the result will not change again
	Name   string `json:"name,omitempty"`
	Value  string `json:"value,omitempty"`
}

type op string

const (
	opAdd     op = "add"     // a child of the target, unless its id is on the page
	opPut     op = "put"     // a child of the target, or in the place of the element with its id
	opAppend  op = "append"  // at the end of the target
	opFill    op = "fill"    // as the target's whole content
	opWrite   op = "write"   // the target's open end, changing only what differs; lengths are in UTF-16 units
	opReplace op = "replace" // in the target's place
	opRemove  op = "remove"  // the target
	opSet     op = "set"     // an attribute of the target
	opUnset   op = "unset"   // an attribute of the target
	opSignal  op = "signal"  // tells the page's modules of news
)

// reaches reports whether a patch for target is wanted.
func (f *Feed) reaches(target string) bool {
	return !f.muted && (f.replay == nil || f.replay.reaches(target))
}

func (f *Feed) emit(p patch) {
	if f.reaches(p.Target) {
		f.force(p)
	}
}

func (f *Feed) force(p patch) {
	f.frame.Patches = append(f.frame.Patches, p)
	if f.replay != nil {
		f.replay.note(p.HTML)
	}
}

// once puts off a change until the frame is complete. Of those with one key, only the last is made.
func (f *Feed) once(key string, change func()) {
	if f.muted {
		return
	}
	if f.due[key] == nil {
		f.dueOrder = append(f.dueOrder, key)
	}
	f.due[key] = change
}

func (f *Feed) html(c templ.Component) string {
	var out strings.Builder
	f.err = cmp.Or(f.err, c.Render(f.ctx, &out))
	return out.String()
}

func (f *Feed) show(how op, target string, c templ.Component) {
	if f.reaches(target) {
		f.force(patch{Op: how, Target: target, HTML: f.html(c)})
	}
}

// place puts an entry into a thread's log, before the one with the given id or else at the end.
func (f *Feed) place(thread, before string, c templ.Component) {
	if thread == event.Main {
		f.entries++
	}
	if thread == event.Main && f.replay != nil {
		f.placeStored(before, c)
	} else if target := logOf(thread); f.reaches(target) {
		f.force(patch{Op: opPut, Target: target, HTML: f.html(c), Before: before, Seq: f.seq})
	}
}

// interject places an entry ahead of the reply that is being written, where a fresh page will also have it.
func (f *Feed) interject(thread string, c templ.Component) {
	before := ""
	if d := f.drafts[thread]; d != nil {
		before = d.id
	}
	f.place(thread, before, c)
}

func (f *Feed) remove(target string) {
	f.emit(patch{Op: opRemove, Target: target})
}

func (f *Feed) signal(name, value string) {
	f.emit(patch{Op: opSignal, Name: name, Value: value})
}

func (f *Feed) setState(target, state string) {
	f.emit(patch{Op: opSet, Target: target, Name: "data-state", Value: state})
}

// summaryChanged has the page fetch the title and the list again.
func (f *Feed) summaryChanged() {
	f.once("summary", func() { f.signal("summary", "") })
}

// announce tells a screen reader of news.
func (f *Feed) announce(text string) {
	if f.replay == nil {
		f.signal("announce", text)
	}
}
