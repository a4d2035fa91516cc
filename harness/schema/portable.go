package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/werkbank/werkbank/harness/text"
)

const (
	// maxDepth is the levels of objects and lists that an offer spells out. What lies deeper is given as JSON text.
	maxDepth = 8
	// maxGrowth is the bytes by which inlined references may make an offer larger than its schema, likewise.
	maxGrowth = 16 << 10
	// maxEnum is the most values of an enum; providers that turn one into a grammar limit its size.
	maxEnum = 200
)

// Portable is the schema of a tool's arguments in a form that every provider takes, with the way back from that form.
// A provider refuses a whole request for one keyword or name that it dislikes, so the form uses only type (a single one),
// description, properties, required, items, enum (of strings) and anyOf (alone, and not at the top).
// It is safe for concurrent use.
type Portable struct {
	// Offer is the schema for the provider.
	Offer json.RawMessage

	source gjson.Result
	names  names
	// translated says that arguments which follow the Offer may differ from those that the schema wants.
	translated bool
}

// NewPortable takes any schema, even one that is not valid.
func NewPortable(raw json.RawMessage) *Portable {
	p := &Portable{source: gjson.ParseBytes(raw)}
	p.names = newNames(p.source)
	w := writer{reader: newReader(p.source), names: p.names, room: len(raw) + maxGrowth}
	top := p.top(w.reader)
	offer := w.object(top)
	offer.Description = w.describe(top)
	p.Offer = text.JSON(offer)
	p.translated = w.usedText || len(p.names.aliases) > 0
	return p
}

// top is the shape of the arguments as a whole.
func (p *Portable) top(r *reader) shape {
	s := both(r.read(p.source), shape{free: objectKind})
	s.open = s.open || s.isFreeForm() && !p.source.Get("properties").Exists()
	return s
}

// TakesNull reports whether the schema may allow null as the value of an argument.
func (p *Portable) TakesNull(argument string) bool {
	r := newReader(p.source)
	return r.shapeOf(p.top(r).member(argument)).allows(gjson.Result{})
}

// node is a part of an offer.
type node struct {
	Type        string          `json:"type,omitempty"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Items       *node           `json:"items,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"` // in the schema's order, which grammars impose on the model
	Required    []string        `json:"required,omitempty"`
	AnyOf       []node          `json:"anyOf,omitempty"`

	text string // for a string that holds JSON, what that is of
}

// writer makes one offer.
type writer struct {
	*reader
	names    names
	around   []shape // the objects and lists that enclose the present value
	room     int     // in bytes
	usedText bool
}

// value offers one alternative for each type.
func (w *writer) value(s shape, notes ...string) node {
	alternatives := slices.Concat(scalars(s), w.containers(s))
	if s.kinds().has(nullKind) {
		alternatives = append(alternatives, node{Type: "null"})
	}
	if len(alternatives) == 0 { // the items of a list that must be empty
		alternatives = []node{{Type: "string"}}
	}
	notes = append(notes, valuesInWords(s, alternatives[0].Enum)...)
	for i, alternative := range alternatives {
		if alternative.text != "" {
			alternatives[i].Description = alternative.text + ", as JSON text."
		}
	}
	first := &alternatives[0] // Vertex AI allows nothing beside anyOf
	first.Description = strings.TrimSpace(first.Description + " " + w.describe(s, notes...))
	w.room -= len(first.Description) + len(strings.Join(first.Enum, `","`)) + 40*len(alternatives)
	if len(alternatives) == 1 {
		return *first
	}
	return node{AnyOf: alternatives}
}

func scalars(s shape) (alternatives []node) {
	kinds := s.kinds()
	if kinds.has(stringKind) {
		alternatives = append(alternatives, node{Type: "string", Enum: enum(s)})
	}
	if kinds.has(fractionKind) {
		alternatives = append(alternatives, node{Type: "number"})
	} else if kinds.has(integerKind) {
		alternatives = append(alternatives, node{Type: "integer"})
	}
	if kinds.has(booleanKind) {
		alternatives = append(alternatives, node{Type: "boolean"})
	}
	return alternatives
}

// enum returns the strings to which a shape is limited, unless a provider would refuse them: Gemini takes no empty one.
func enum(s shape) (values []string) {
	for _, value := range s.values {
		if value.Type == gjson.String {
			values = append(values, value.Str)
		}
	}
	if len(values) > maxEnum || slices.Contains(values, "") {
		return nil
	}
	return values
}

// valuesInWords names the allowed values, if the offer's enum and types do not say it all.
func valuesInWords(s shape, enum []string) []string {
	var values []string
	for _, value := range s.values {
		if value.Type != gjson.Null {
			values = append(values, value.Get("@ugly").Raw)
		}
	}
	if len(values) == len(enum) {
		return nil
	}
	return []string{"allowed: " + strings.Join(values, ", ")}
}

// containers offers a shape's list and object. One that cannot be spelled out is asked for as JSON text,
// since Gemini refuses an object without properties or fills it with nothing.
func (w *writer) containers(s shape) (alternatives []node) {
	kinds := s.kinds()
	repeats := s.referenced && len(s.properties) > 0 && slices.ContainsFunc(w.around, s.hasSameNames)
	spelled := !repeats && len(w.around) < maxDepth && w.room > 0
	var unspelled []string
	if kinds.has(arrayKind) && spelled && kinds != anyKind {
		alternatives = append(alternatives, w.list(s))
	} else if kinds.has(arrayKind) {
		unspelled = append(unspelled, "A list")
	}
	switch {
	case !kinds.has(objectKind):
	case spelled && len(w.listed(s)) > 0:
		alternatives = append(alternatives, w.object(s))
	case repeats:
		unspelled = append(unspelled, "An object like the enclosing one")
	default:
		unspelled = append(unspelled, "An object")
	}
	if len(unspelled) == 0 {
		return alternatives
	}
	w.usedText = true
	what := strings.Replace(strings.Join(unspelled, " or "), " or A", " or a", 1)
	if !kinds.has(stringKind) {
		return append(alternatives, node{Type: "string", text: what})
	}
	// A bare string would be taken at its word.
	carrier := w.carrier(what + ", as JSON text.")
	return append(alternatives, node{Type: "object", Properties: object(carrier), Required: []string{w.names.carrier}})
}

func (s shape) hasSameNames(other shape) bool {
	return slices.EqualFunc(s.properties, other.properties, func(a, b property) bool { return a.name == b.name })
}

func (w *writer) list(s shape) node {
	w.around = append(w.around, shape{})
	itemShape := w.shapeOf(s.items)
	items := w.value(itemShape)
	w.around = w.around[:len(w.around)-1]
	if items.text == "An object" && w.describe(itemShape) == "" && s.kinds()&^nullKind == arrayKind {
		return node{Type: "string", text: "A list of objects"} // one text is easier to write than a list of texts
	}
	return node{Type: "array", Items: &items}
}

// listed returns the properties that can have a value, with those that are required but not described.
func (w *writer) listed(s shape) []property {
	properties := slices.Clone(s.properties)
	for _, name := range union(s.required, slices.Concat(s.choices...)) {
		if !slices.ContainsFunc(properties, func(p property) bool { return p.name == name }) {
			properties = append(properties, property{name: name, term: s.rest})
		}
	}
	return slices.DeleteFunc(properties, func(p property) bool { return w.shapeOf(p.term).kinds() == 0 })
}

func (w *writer) object(s shape) node {
	w.around = append(w.around, s)
	offer := node{Type: "object"}
	var properties []string
	for _, p := range w.listed(s) {
		var notes []string
		if w.names.obscures(p.name) {
			notes = append(notes, "stands for: "+p.name)
		}
		name := w.names.offered(p.name)
		properties = append(properties, member(name, string(text.JSON(w.value(w.shapeOf(p.term), notes...)))))
		if slices.Contains(s.required, p.name) {
			offer.Required = append(offer.Required, name)
		}
	}
	if s.open {
		w.usedText = true
		properties = append(properties, w.carrier("Properties that are not listed here, as the JSON text of one object."))
	}
	w.around = w.around[:len(w.around)-1]
	offer.Properties = object(properties...)
	return offer
}

func (w *writer) carrier(description string) string {
	return member(w.names.carrier, string(text.JSON(node{Type: "string", Description: description})))
}

// describe puts into words what the offer's keywords cannot say.
func (w *writer) describe(s shape, notes ...string) string {
	notes = slices.Concat(notes, s.constraints)
	var choices []string
	for _, required := range s.choices {
		offered := make([]string, len(required))
		for i, name := range required {
			offered[i] = w.names.offered(name)
		}
		choices = append(choices, strings.Join(offered, " and "))
	}
	if len(choices) > 0 {
		notes = append(notes, "give "+strings.Join(choices, ", or "))
	}
	if len(notes) == 0 {
		return s.description
	}
	return strings.TrimSpace(s.description + " (" + strings.Join(notes, "; ") + ")")
}

func member(name, value string) string { return string(text.JSON(name)) + ":" + value }

func object(members ...string) json.RawMessage {
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}
