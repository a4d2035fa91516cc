package text

import (
	"encoding/json"
	"strings"
)

// JSON writes a value that was decoded from JSON for people to read: indented, and with < and & as they are.
func JSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // what was decoded encodes
	return strings.TrimSpace(out.String())
}
