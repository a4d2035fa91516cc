package tool

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/spec"
)

func TestAnOperationIsBoundOnlyWhereTheModelCannotReach(t *testing.T) {
	entry := spec.Tool{Name: "erp", Type: spec.OpenAPI, Bind: map[string]spec.Binding{"tenant": {Static: []byte(`"acme"`)}}}
	for schema, want := range map[string]string{
		`{"properties": {"tenant": {}}}`: `{"tenant":"acme"}`,
		`{"properties": {"name": {}}}`:   "",
		`{"properties": {"Tenant": {}}}`: "refused",
		`{"properties": {"tenant": {}, "body": {"allOf": [{"properties": {"tenant": {}}}]}}}`: "refused",
	} {
		o := Outside{Schema: []byte(schema)}
		_, err := o.Bind(entry, nil, func(string) bool { return false })
		if got := string(o.Bound); (err != nil) != (want == "refused") || err == nil && got != want {
			t.Errorf("%s: bound %s, error %v; want %s", schema, got, err, want)
		}
	}
}

func TestAGroupBindsWhatItsAlternativesList(t *testing.T) {
	o := Outside{Schema: []byte(`{"anyOf":[{"properties":{"tenant":{},"id":{}}},{"properties":{"tenant":{},"url":{}}}]}`)}
	taken, err := o.Bind(spec.Tool{Type: spec.MCP, Bind: map[string]spec.Binding{"tenant": {}}}, nil, func(string) bool { return false })
	if offer := NewOutside(o).offer().Schema; err != nil || len(taken) != 1 || strings.Contains(string(offer), "tenant") {
		t.Errorf("it took %v and offers %s: %v", taken, offer, err)
	}
}
