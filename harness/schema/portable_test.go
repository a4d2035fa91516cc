package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/schema"
)

func validate(raw []byte, arguments string) error {
	compiled, err := schema.Compile(raw)
	if err != nil {
		return err
	}
	value, err := schema.Parse([]byte(arguments))
	if err != nil {
		return err
	}
	return compiled.Validate(value)
}

// Each source breaks a provider's rule. given follows the offer, and want the source.
var translations = []struct{ name, source, given, want, told string }{
	{name: "names", source: `{"type":"object","properties":{"$top":{"type":"integer"},
		"top":{"type":"string"},"filter[id]":{"type":"string"},
		"a":{"type":"array","items":{"properties":{"@type":{"const":"x"},"名前":{"type":"string"}},"required":["@type"]}}}}`,
		given: `{"top_2":12345678901234567890,"top":"t","filter_id":"7","a":[{"type":"x","field":"n"}]}`,
		want:  `{"$top":12345678901234567890,"top":"t","filter[id]":"7","a":[{"@type":"x","名前":"n"}]}`, told: "stands for: 名前"},
	{name: "alternatives at the top", source: `{"oneOf":[{"properties":{"kind":{"const":"a"},"$id":{"type":"integer"}},
		"required":["kind","$id"]},
		{"properties":{"kind":{"const":"b"},"url":{"type":"string"}},"required":["kind","url"]}]}`,
		given: `{"kind":"a","id":1}`, want: `{"kind":"a","$id":1}`, told: "give kind and id, or kind and url"},
	{name: "an alternative narrows nothing", source: `{"type":"object","properties":{"k":{"enum":["a","b"]},"x":{"type":"string"}},
		"anyOf":[{"properties":{"k":{"const":"a"}}},{"required":["x"]}],"if":{"required":["x"]},"then":{"properties":{"k":{"const":"b"}}}}`,
		given: `{"k":"b","x":""}`, want: `{"k":"b","x":""}`, told: `"enum":["a","b"]`},
	{name: "any items", source: `{"type":"object","properties":{"a":{"type":"array"}}}`,
		given: `{"a":["[1]",2,null,{"as_json":"[{\"z\":1}]"}]}`, want: `{"a":["[1]",2,null,[{"z":1}]]}`},
	{name: "free objects", source: `{"type":"object","properties":{"o":{"type":"object"},"rows":{"type":"array",` +
		`"items":{"type":"object"}}}}`,
		given: `{"o":"{\"b\":1.10,\"a\":2}","rows":"[{\"z\":1,\"a\":2}]"}`, want: `{"o":{"b":1.10,"a":2},"rows":[{"z":1,"a":2}]}`},
	{name: "a free top", source: `{"type":"object"}`, given: `{"as_json":"{\"as_json\":\"{\\\"a b\\\":1}\"}"}`, want: `{"a b":1}`},
	{name: "further properties", source: `{"type":"object","properties":{"as_json":{"type":"string"}},
		"additionalProperties":{"type":"number"}}`,
		given: `{"as_json":"{}","as_json_2":"{\"n\":1}"}`, want: `{"as_json":"{}","n":1}`},
	{name: "recursion", source: `{"type":"object","properties":{"$and":{"type":"array","items":{"$ref":"#"}},"$eq":{"type":"string"}}}`,
		given: `{"and":["{\"and\":[{\"eq\":\"x\"}]}"]}`, want: `{"$and":[{"$and":[{"$eq":"x"}]}]}`},
	{name: "keywords", source: `{"type":"object","properties":{"s":{"type":["string","null"],"pattern":"\\d","maxLength":9000},
		"n":{"enum":[1,2]},"e":{"enum":["","x"]},"never":false,"t":{"type":"array","prefixItems":[{"type":"integer"},{"type":"string"}]}}}`,
		given: `{"s":null,"n":2,"e":"","t":[1,"a"]}`, want: `{"s":null,"n":2,"e":"","t":[1,"a"]}`, told: "allowed: 1, 2"},
}

func TestOffersAreTranslatedBack(t *testing.T) {
	for _, c := range translations {
		t.Run(c.name, func(t *testing.T) {
			if harnesstest.CheckSchema([]byte(c.source)) == nil {
				t.Error("the checker takes the source")
			}
			p := schema.NewPortable([]byte(c.source))
			if err := harnesstest.CheckSchema(p.Offer); err != nil || !strings.Contains(string(p.Offer), c.told) {
				t.Errorf("%s: %v", p.Offer, err)
			}
			if err := validate(p.Offer, c.given); err != nil {
				t.Errorf("%s refuses the call: %v", p.Offer, err)
			}
			for _, arguments := range []string{c.given, c.want} {
				if got, err := p.Restore(arguments); got != c.want || err != nil || validate([]byte(c.source), got) != nil {
					t.Errorf("%s became %s, %v", arguments, got, err)
				}
			}
		})
	}
}

func TestBrokenJSONTextIsReported(t *testing.T) {
	p := schema.NewPortable([]byte(`{"properties":{"o":{"type":"object"}},"additionalProperties":true}`))
	for _, arguments := range []string{`{"o":"{a:1}"}`, `{"as_json":"{"}`, `{"as_json":"[]"}`} {
		if got, err := p.Restore(arguments); err == nil || got != arguments {
			t.Errorf("%s became %s, %v", arguments, got, err)
		}
	}
}

func TestHostileSchemasGiveSmallOffers(t *testing.T) {
	var levels []string
	for n := range 40 {
		next := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, n+1)
		levels = append(levels,
			fmt.Sprintf(`"d%d":{"properties":{"a%[1]d":%[2]s,"b":%[2]s,"c":%[2]s,"d":%[2]s},"anyOf":[%[2]s,%[2]s]}`, n, next))
	}
	for _, source := range []string{
		`{"$ref":"#/$defs/d0","$defs":{` + strings.Join(levels, ",") + `}}`,
		`{"$ref":"#"}`, `{"properties":{"a":{"type":"array","items":{"$ref":"#/properties/a"}}}}`, `true`, `{"type":"string"}`,
		`{"properties":{"a":"object","b":{"type":"file","required":true,"enum":{}},"":{"$ref":"other.json"}},"required":[1,"c"]}`,
		`{"properties":[1],"patternProperties":3,"anyOf":{},"items":7}`,
	} {
		offer := schema.NewPortable([]byte(source)).Offer
		if err := harnesstest.CheckSchema(offer); err != nil || len(offer) > 64<<10 {
			t.Errorf("%.100s gave %d bytes: %v", source, len(offer), err)
		}
	}
}

func TestARecursiveGoTypeHasASchema(t *testing.T) {
	type folder struct {
		Name    string   `json:"file-name"`
		Folders []folder `json:"folders,omitempty"`
	}
	p := schema.NewPortable(schema.Of[folder]())
	got, err := p.Restore(`{"file_name":"a","folders":["{\"file_name\":\"b\"}"]}`)
	var top folder
	if err != nil || json.Unmarshal([]byte(got), &top) != nil || top.Folders[0].Name != "b" || harnesstest.CheckSchema(p.Offer) != nil {
		t.Errorf("%s gave %s, %v", p.Offer, got, err)
	}
}
