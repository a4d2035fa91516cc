package provider

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// A context holds whatever any model once wrote, and providers validate it: one bad entry would
// fail every later request. This file gives each entry a form that all of them accept.

// Text is the message's text, or a stand-in where providers refuse a blank.
// It is empty only for an assistant's message that has calls.
func Text(message *model.Message) string {
	switch {
	case strings.TrimSpace(message.Text) != "":
		return message.Text
	case len(message.Calls) > 0:
		return ""
	case message.Role == model.Result:
		return "(no output)"
	}
	return "(no text)"
}

// Arguments is the call's arguments as a JSON object. Anything else is quoted inside one, so that the model still sees its mistake.
func Arguments(call model.Call) string {
	trimmed := strings.TrimSpace(call.Arguments)
	if trimmed == "" {
		return "{}"
	}
	if trimmed[0] == '{' && json.Valid([]byte(call.Arguments)) && !hasLoneSurrogate(trimmed) {
		return strings.ToValidUTF8(call.Arguments, "\uFFFD")
	}
	quoted, _ := text.Marshal(call.Arguments) // a string always encodes
	return `{"invalid_arguments":` + string(quoted) + `}`
}

// hasLoneSurrogate finds half of an escaped pair in valid JSON: Go accepts one, and stricter parsers do not.
func hasLoneSurrogate(text string) bool {
	wantLow := false
	for i := 0; i < len(text); i++ {
		high, low := false, false
		if text[i] == '\\' {
			i++
			if text[i] == 'u' {
				unit := strings.ToLower(text[i+1 : i+3])
				high, low = "d8" <= unit && unit <= "db", "dc" <= unit && unit <= "df"
				i += 4
			}
		}
		if low != wantLow {
			return true
		}
		wantLow = high
	}
	return false
}

// name is the call's tool name in the letters that providers allow. Models do invent names.
func name(call model.Call) string {
	if call.Name == "" {
		return "unnamed"
	}
	name := strings.Map(plainRune, call.Name)
	return name[:min(len(name), 64)]
}

// shortID is id if it has at most limit bytes, and else a digest of it, the same for a call and its result.
func shortID(id string, limit int) string {
	if id == "" || len(id) > limit {
		return digestID(id)
	}
	return id
}

// PlainID is like ShortID, for a provider that also allows only letters, digits, '_' and '-'.
func PlainID(id string, limit int) string {
	if strings.Map(plainRune, id) != id {
		return digestID(id)
	}
	return shortID(id, limit)
}

// NineCharacterID is like ShortID, for Mistral, which takes nine letters and digits and nothing else.
func NineCharacterID(id string) string {
	const length = 9
	if len(id) == length && strings.Map(plainRune, id) == id && !strings.ContainsAny(id, "_-") {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:length]
}

func digestID(id string) string {
	sum := sha256.Sum256([]byte(id))
	return "call_" + hex.EncodeToString(sum[:12])
}

func plainRune(r rune) rune {
	if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
		return r
	}
	return '_'
}

// schema is the tool's schema, or that of a tool without parameters.
func schema(tool *model.Tool) json.RawMessage {
	if len(tool.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}
