package ui

import (
	"strings"
	"testing"
)

func TestFieldsKeepEveryValue(t *testing.T) {
	const schema = `{"properties": {"z": {"type": "string"}, "n": {"type": "integer", "default": 3}, "e": {"enum": ["a", 1]},
		"b": {"type": "boolean"}, "f": {"type": "string", "format": "file"}, "either": {"type": ["string", "null"]}}}`
	for want, form := range map[string]Form{
		`z text |n number 3|e choice |b boolean |f file |either json `: {Schema: []byte(schema), Files: true},
		`z json 5|n number 9007199254740993|e json "c"|b boolean false|f text /a|either json null|more json "x"`: {
			Schema: []byte(schema), Values: []byte(`{"more": "x", "z": 5, "n": 9007199254740993, "e": "c", "b": false, "f": "/a", "either": null}`),
		},
		` whole {}`: {Schema: []byte(`true`)},
	} {
		var got []string
		for _, f := range form.fields() {
			got = append(got, f.name+" "+f.kind+" "+f.value)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
		}
	}
}

func TestAControlOfItsOwnIsOnlyForAValueThatItKeeps(t *testing.T) {
	const date, email = `{"type": "string", "format": "date"}`, `{"type": "string", "format": "email"}`
	const list = `{"type": "array", "items": {"enum": ["a", "b", 3]}}`
	for _, c := range []struct{ property, value, want string }{
		{date, `"2026-04-17"`, "text date"}, {date, `"17.4.2026"`, "text"}, {date, `"2026-02-30"`, "text"},
		{email, `"desk@team.example"`, "text email"}, {email, `" desk@team.example"`, "text"}, {email, `"desk@büro.example"`, "text"},
		{list, `["a", 3]`, "choices"}, {list, `[]`, "choices"},
		{list, `["b", "a"]`, "json"}, {list, `["a", "a"]`, "json"}, {list, `["c"]`, "json"}, {list, `"a"`, "json"},
	} {
		f := Form{Schema: []byte(`{"properties": {"x": ` + c.property + `}}`), Values: []byte(`{"x": ` + c.value + `}`)}.fields()[0]
		if got := strings.TrimSpace(f.kind + " " + f.inputType); got != c.want {
			t.Errorf("%s for %s is asked for as %s, not as %s", c.value, c.property, got, c.want)
		}
	}
}
