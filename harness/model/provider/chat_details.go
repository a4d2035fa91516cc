package provider

import (
	"bytes"
	"encoding/json"

	"github.com/werkbank/werkbank/harness/text"
)

// reasoningDetails puts OpenRouter's reasoning_details together. A block streams as many entries with
// a few words each, and its signature, which comes last, is valid only for the whole text.
type reasoningDetails []*reasoningDetail

type reasoningDetail struct {
	raw    json.RawMessage // as it came, until a second entry joins it
	fields map[string]json.RawMessage
	key    string // the field that holds its words; empty for a block that comes whole
	words  []byte
}

// add returns the words in entries.
func (ds *reasoningDetails) add(entries []json.RawMessage) (readable string) {
	for _, entry := range entries {
		next := &reasoningDetail{raw: entry}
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

func (d *reasoningDetail) continuesIn(next *reasoningDetail) bool {
	otherID := filled(d.fields["id"]) && filled(next.fields["id"]) && !bytes.Equal(d.fields["id"], next.fields["id"])
	sameIndex := bytes.Equal(d.fields["index"], next.fields["index"])
	return d.key != "" && d.key == next.key && sameIndex && !otherID && !filled(d.fields["signature"])
}

func (d *reasoningDetail) join(next *reasoningDetail) {
	d.raw = nil
	d.words = append(d.words, next.words...)
	for name, value := range next.fields {
		if !filled(d.fields[name]) {
			d.fields[name] = value
		}
	}
}

func (ds reasoningDetails) joined() (blocks []json.RawMessage) {
	for _, d := range ds {
		if d.raw == nil {
			d.fields[d.key] = text.JSON(string(d.words))
			d.raw = text.JSON(d.fields)
		}
		blocks = append(blocks, d.raw)
	}
	return blocks
}

func filled(value json.RawMessage) bool { return present(value) && string(value) != `""` }
