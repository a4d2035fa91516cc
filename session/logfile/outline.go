package logfile

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"
	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/tool"
)

// outlinePage is how many events are read in one transaction, since that keeps a writer from growing the file.
const outlinePage = 1000

// Outline hands over the events up to and with last, but only an outline of the rows of reviews, whose decoding would take most of the time.
// A row's call has only the review's name, and its answers say only whether one has failed.
// A worker's thread has a bare start and end, and between them only its requests, its files and its usage.
func (f *File) Outline(last uint64, each func(event.Event)) error {
	o := outliner{workers: map[string]bool{}}
	for after := uint64(0); after < last; {
		from := after
		o.page = o.page[:0]
		err := f.view(func(tx *bolt.Tx) error {
			return scanSome(tx, from, func(value []byte) bool {
				after++
				return after >= min(last, from+outlinePage) || !o.takes(after, value)
			}, func(e event.Event, _ int) bool {
				o.follow(e)
				return after < min(last, from+outlinePage)
			})
		})
		if err != nil || after == from {
			return err
		}
		for _, e := range o.page {
			each(e)
		}
	}
	return nil
}

type outliner struct {
	workers map[string]bool // the threads that have not finished
	page    []event.Event
}

func (o *outliner) follow(e event.Event) {
	switch data := e.Data.(type) {
	case *event.SubagentStarted:
		if data.Worker {
			o.workers[e.Thread] = true
		}
	case *event.SubagentFinished:
		delete(o.workers, e.Thread)
	}
	o.page = append(o.page, e)
}

// takes reports whether it has dealt with an event, so that it need not be decoded.
func (o *outliner) takes(seq uint64, value []byte) bool {
	field := func(path string) string { return gjson.GetBytes(value, path).String() }
	var data event.Data
	switch {
	case hasType(value, "review.answered"):
		answered := &event.ReviewAnswered{Review: field("data.review")}
		if bytes.Contains(value, []byte(`"state":"failed"`)) { // within a text, the quotation marks would be escaped
			answered.Answers = []event.Answer{{State: review.Failed}}
		}
		data = answered
	case hasType(value, "subagent.started") && gjson.GetBytes(value, "data.worker").Bool():
		data = &event.SubagentStarted{Worker: true}
	case hasType(value, "tool.started") && field("data.name") == tool.ReviewRowName && field("data.parent") != "":
		name := gjson.GetBytes(value, "data.arguments.review")
		if !name.Exists() {
			return false
		}
		arguments := json.RawMessage(`{"review":` + name.Raw + "}")
		data = &event.ToolStarted{Call: field("data.call"), Name: tool.ReviewRowName, Parent: field("data.parent"), Arguments: arguments}
	case len(o.workers) == 0 || !o.workers[field("thread")]:
		return false
	case hasType(value, "subagent.finished"):
		data = &event.SubagentFinished{}
	default:
		return !hasType(value, "input.") && !hasType(value, "file.") && !hasType(value, "model.called")
	}
	at, _ := time.Parse(time.RFC3339Nano, field("time")) // as it was written
	o.follow(event.Event{Seq: seq, Time: at, Run: field("run"), Thread: field("thread"), Data: data})
	return true
}
