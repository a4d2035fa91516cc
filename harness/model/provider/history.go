package provider

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// A context holds whatever any model once wrote, and providers validate it: one bad entry would
// fail every later request. This file gives each entry a form that all of them accept.

// textOf is the message's text, or a stand-in where providers refuse a blank.
// It is empty only for an assistant's message that has calls.
func textOf(message *model.Message) string {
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

// argumentsOf is the call's arguments as a JSON object. Anything else is quoted inside one, so that the model still sees its mistake.
func argumentsOf(call model.Call) string {
	trimmed, valid := strings.TrimSpace(call.Arguments), strings.ToValidUTF8(call.Arguments, "\uFFFD")
	if trimmed == "" {
		return "{}"
	}
	// Unlike encoding/json, this refuses half of an escaped surrogate pair, as the providers' parsers do.
	if trimmed[0] == '{' && jsontext.Value(valid).IsValid(jsontext.AllowDuplicateNames(true)) {
		return valid
	}
	return `{"invalid_arguments":` + string(text.JSON(call.Arguments)) + `}`
}

// nameOf is the call's tool name in the letters that providers allow. Models do invent names.
func nameOf(call model.Call) string {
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

// plainID is like shortID, for a provider that also allows only letters, digits, '_' and '-'.
func plainID(id string, limit int) string {
	if strings.Map(plainRune, id) != id {
		return digestID(id)
	}
	return shortID(id, limit)
}

// nineCharacterID is like shortID, for Mistral, which takes nine letters and digits and nothing else.
func nineCharacterID(id string) string {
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

// schemaOf is the tool's schema, or that of a tool without parameters.
func schemaOf(tool *model.Tool) json.RawMessage {
	if len(tool.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}
