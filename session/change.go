package session

import (
	"cmp"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
)

// change is all that can be asked of a conversation's writer, in a form that can be sent to another node. One thing is asked at a time.
// With nothing asked, the writer takes up what was left unfinished.
type change struct {
	Actor   string               `json:"actor,omitempty"`
	Command *loop.Command        `json:"command,omitempty"`
	Answer  *loop.Command        `json:"answer,omitempty"` // of somebody who may only be its request's assignee
	Record  *event.Event         `json:"record,omitempty"` // only its data counts
	Assign  *event.InputAssigned `json:"assign,omitempty"`
	Choose  *Choice              `json:"choose,omitempty"`
	Upload  *event.File          `json:"upload,omitempty"`
	Move    *move                `json:"move,omitempty"`
	Remove  *removal             `json:"remove,omitempty"`
	Purge   *purge               `json:"purge,omitempty"`
	Restore *restoration         `json:"restore,omitempty"`
	Read    *event.File          `json:"read,omitempty"`
	Forget  *forgetting          `json:"forget,omitempty"`
	Settle  *LibrarySettings     `json:"settle,omitempty"`
	Spread  *event.PurgesSpread  `json:"spread,omitempty"`
	Stop    string               `json:"stop,omitempty"`   // the reason for which the run is cancelled
	Delete  bool                 `json:"delete,omitempty"` // which is the keeper's to do
}

type move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type removal struct {
	Path string `json:"path"`
}

// forgetting names the files that a library has purged.
type forgetting struct {
	Paths []string `json:"paths"`
}

type purge struct {
	File     workspace.VersionRef `json:"file"`
	Unpacked bool                 `json:"unpacked,omitempty"`
}

type restoration struct {
	File workspace.VersionRef `json:"file"`
}

// Choice changes the model, the effort and the libraries of a conversation. A nil field stays as it is, and "" is the default.
type Choice struct {
	Model     *string   `json:"model,omitempty"`
	Effort    *string   `json:"effort,omitempty"`
	Libraries *[]string `json:"libraries,omitempty"`
}

func (c Choice) over(present event.ModelChosen) event.ModelChosen {
	return event.ModelChosen{Model: *cmp.Or(c.Model, &present.Model), Effort: *cmp.Or(c.Effort, &present.Effort)}
}
