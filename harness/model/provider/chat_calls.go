package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/model"
)

// callFragment is a streamed part of a tool call.
type callFragment struct {
	Index int `json:"index"`
	chatToolCall
}

// chatCalls puts fragments together. The index alone does not tell calls apart: some servers give 0 to all, or none.
type chatCalls []*chatCall

type chatCall struct {
	index     int
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

// add returns what the fragment shows to a person who is watching.
func (cs *chatCalls) add(f callFragment) (piece model.Piece) {
	c := cs.find(f)
	if c == nil || c.endsBefore(f) {
		c = &chatCall{index: f.Index}
		*cs = append(*cs, c)
	}
	c.id = cmp.Or(c.id, f.ID)
	if c.name == "" {
		c.name, piece.CallName = f.Function.Name, f.Function.Name
	}
	if present(f.ExtraContent) {
		c.extra = f.ExtraContent
	}
	c.arguments = append(c.arguments, f.Function.Arguments...)
	if c == (*cs)[len(*cs)-1] {
		piece.Arguments = string(f.Function.Arguments)
	}
	return piece
}

// find returns the call at the fragment's index that has its id, or else the latest there.
func (cs chatCalls) find(f callFragment) (latest *chatCall) {
	for _, c := range slices.Backward(cs) {
		if c.index != f.Index {
			continue
		}
		if f.ID == "" || f.ID == c.id {
			return c
		}
		latest = cmp.Or(latest, c)
	}
	return latest
}

// endsBefore allows for servers that repeat the name, or make up an id, in every fragment.
func (c *chatCall) endsBefore(f callFragment) bool {
	if f.ID != "" && c.id != "" && f.ID != c.id {
		return f.Function.Name != "" || f.Function.Arguments == ""
	}
	if f.Function.Name == "" || c.name == "" {
		return false
	}
	opens := len(f.Function.Arguments) > 0 && f.Function.Arguments[0] == '{'
	return f.Function.Name != c.name || opens && json.Valid(c.arguments)
}

func (cs chatCalls) finished() (done []model.Call, extras map[int]json.RawMessage) {
	for _, c := range cs {
		if c.name == "" && len(bytes.TrimSpace(c.arguments)) == 0 {
			continue
		}
		if c.extra != nil {
			if extras == nil {
				extras = map[int]json.RawMessage{}
			}
			extras[len(done)] = c.extra
		}
		done = append(done, model.Call{ID: c.id, Name: c.name, Arguments: string(c.arguments)})
	}
	return done, extras
}
