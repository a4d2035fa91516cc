package feed

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/event"
)

// choice has the fields of a conversation's summary, so that the page can tell which of the two is newer.
type choice struct {
	Model   string `json:"model"`
	Effort  string `json:"effort"`
	LastSeq uint64 `json:"last_seq"`
}

func modelChosen(f *Feed, e *event.Event, chosen *event.ModelChosen) {
	news, _ := json.Marshal(choice{chosen.Model, chosen.Effort, e.Seq}) // strings and numbers always encode
	f.once("chosen", func() { f.emit(patch{Op: opSignal, Name: "chosen", Value: string(news)}) })
}
