package text

import (
	"bytes"
	"encoding/json"
)

// Marshal is json.Marshal with <, > and & left as they are. Stored hashes depend on its bytes.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// JSON is Marshal for what always encodes: a string, or a value that was decoded from JSON.
func JSON(value any) json.RawMessage {
	encoded, _ := Marshal(value)
	return encoded
}

// IndentedJSON is JSON for people to read.
func IndentedJSON(value any) string {
	var out bytes.Buffer
	_ = json.Indent(&out, JSON(value), "", "  ") // it is valid
	return out.String()
}
