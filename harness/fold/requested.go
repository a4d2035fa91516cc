package fold

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// requested is how far a person's call of a tool has come. A later message hands the run back to the model.
type requested struct {
	call *event.RequestedCall // it is yet to be made
	made bool                 // its result is yet to be told
}

func (r *requested) replied() { *r = requested{made: r.call != nil} }

// Requested returns the next reply, if no model is needed for it: the call that a person has asked for, and then its result.
func (t *Thread) Requested() *model.Reply {
	switch last := len(t.history) - 1; {
	case t.requested.call != nil:
		return &model.Reply{Calls: []model.Call{{Name: t.requested.call.Name, Arguments: string(t.requested.call.Arguments)}}}
	case t.requested.made && t.history[last].Role == model.Result:
		return &model.Reply{Text: t.history[last].Text}
	}
	return nil
}
