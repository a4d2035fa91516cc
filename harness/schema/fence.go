package schema

import (
	"encoding/json"
	"strings"
)

// Unfenced returns the JSON of a model's answer. One code fence, and words around that, are only presentation.
func Unfenced(answer string) string {
	if parts := strings.Split(answer, "```"); len(parts) == 3 && !json.Valid([]byte(answer)) {
		answer = strings.TrimPrefix(parts[1], "json")
	}
	return strings.TrimSpace(answer)
}
