package provider

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// Origin names a protocol and a model. Signed or encrypted reasoning is good only where it came from.
type Origin string

// newOrigin returns the Origin of the named model under protocol.
func newOrigin(protocol, name string) Origin { return Origin(protocol + " " + name) }

// native is stored in conversations, so its form is fixed.
type native[T any] struct {
	Origin Origin `json:"origin"`
	Data   T      `json:"data"`
}

// Keep encodes data, which was decoded from JSON, as a Reply's Native.
func Keep[T any](origin Origin, data T) json.RawMessage {
	kept, _ := text.Marshal(native[T]{origin, data}) // what was decoded encodes
	return kept
}

// kept returns what Keep stored for message, or the zero value if that came from elsewhere.
func kept[T any](origin Origin, message *model.Message) (data T) {
	var kept native[T]
	if len(message.Native) > 0 && json.Unmarshal(message.Native, &kept) == nil && kept.Origin == origin {
		return kept.Data
	}
	return data
}

// RawArguments is a call's arguments, whether they arrive in a string or, from some servers, as the object itself.
type RawArguments string

// UnmarshalJSON implements json.Unmarshaler.
func (a *RawArguments) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = RawArguments(data)
	return nil
}
