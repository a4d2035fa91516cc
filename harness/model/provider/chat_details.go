package provider

import (
	"bytes"
	"encoding/json"

	"github.com/werkbank/werkbank/harness/text"
)

// details puts OpenRouter's reasoning_details together. A block streams as many entries with
// a few words each, and its signature, which comes last, is valid only for the whole text.
type details []*detail

type detail struct {
	raw    json.RawMessage // as it came, until a second entry joins it
	fields map[string]json.RawMessage
	key    string // the field that holds its words; empty for a block that comes whole
	words  []byte
}

// add returns the words in entries.
func (ds *details) add(entries []json.RawMessage) (readable string) {
	for _, entry := range entries {
		next := &detail{raw: entry}
		if json.Unmarshal(entry, &next.fields) == nil {
			switch string(next.fields["type"]) {
			case `"reasoning.text"`:
				next.key = "text"
			case `"reasoning.summary"`:
				next.key = "summary"
			}
		}
		var words string
		if next.key != "" && json.Unmarshal(next.fields[next.key], &words) == nil {
			next.words = []byte(words)
			readable += words
		}
		if last := len(*ds) - 1; last >= 0 && (*ds)[last].continuesIn(next) {
			(*ds)[last].join(next)
		} else {
			*ds = append(*ds, next)
		}
	}
	return readable
}

func (d *detail) continuesIn(next *detail) bool {
	otherID := filled(d.fields["id"]) && filled(next.fields["id"]) && !bytes.Equal(d.fields["id"], next.fields["id"])
	return d.key != "" && d.key == next.key && !otherID && !filled(d.fields["signature"]) && bytes.Equal(d.fields["index"], next.fields["index"])
}

func (d *detail) join(next *detail) {
	d.raw = nil
	d.words = append(d.words, next.words...)
	for name, value := range next.fields {
		if !filled(d.fields[name]) {
			d.fields[name] = value
		}
	}
}

func (ds details) joined() (blocks []json.RawMessage) {
	for _, d := range ds {
		if d.raw == nil { // neither a string nor decoded fields can fail to encode
			d.fields[d.key], _ = text.Marshal(string(d.words))
			d.raw, _ = text.Marshal(d.fields)
		}
		blocks = append(blocks, d.raw)
	}
	return blocks
}

func filled(value json.RawMessage) bool { return present(value) && string(value) != `""` }
