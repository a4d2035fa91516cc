package feed

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/event"
)

// Frame is a stored event or a delta. Exactly one is set, and neither may be changed.
type Frame struct {
	Event *event.Event
	Delta *event.Delta
}

type deltaFrame struct {
	Type   event.DeltaKind `json:"type"`
	Thread string          `json:"thread"`
	Data   deltaData       `json:"data"`
}

type deltaData struct {
	Message string `json:"message"`
	Offset  int    `json:"offset"`
	Text    string `json:"text"`
}

// MarshalJSON writes the frame as docs/api.md gives it.
func (f Frame) MarshalJSON() ([]byte, error) {
	if f.Event != nil {
		return f.Event.MarshalJSON()
	}
	d := f.Delta
	return json.Marshal(deltaFrame{d.Kind, d.Thread, deltaData{d.Message, d.Offset, d.Text}})
}
