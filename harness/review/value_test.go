package review

import (
	"encoding/json"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

func TestAValueIsTakenOnlyInItsColumnsType(t *testing.T) {
	for _, c := range []struct{ kind, given, want string }{
		{Number, `1200.50`, `1200.50`}, {Number, `"1200"`, ""}, {Number, `1e999`, ""}, {Number, `true`, ""},
		{Date, `" 2024-02-29"`, `"2024-02-29"`}, {Date, `"2025-02-29"`, ""}, {Date, `"01.02.2025"`, ""},
		{Boolean, `false`, `false`}, {Boolean, `"no"`, ""},
		{Choice, `"swiss"`, `"Swiss"`}, {Choice, `"French"`, ""},
		{Text, `"=1+1"`, `"=1+1"`}, {Text, `12`, ""}, {Text, `" "`, ""}, {Text, `["a"]`, ""},
	} {
		got, err := typed(event.Column{Type: c.kind, Options: []string{"Swiss", "German"}}, json.RawMessage(c.given))
		if string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s as a %s gives %s, %v", c.given, c.kind, got, err)
		}
	}
}

func TestAFigureThatItsQuotationLacksIsDoubtful(t *testing.T) {
	for _, c := range []struct {
		kind, value, quote string
		borne              bool
	}{
		{Number, "30", "thirty (30) days", true}, {Number, "30", "thirty days", true}, {Number, "90", "3 months", false},
		{Number, "1200.5", "EUR 1.200,50.", true}, {Number, "1200.5", "$1,200.50", true}, {Number, "1200000", "CHF 1'200'000", true},
		{Number, "12500", "12 500 €", true}, {Number, "120050", "1.200,50", false}, {Number, "15", "1.5 times", false},
		{Number, "2500000", "2.5 million", true}, {Number, "2500000", "2.5 times", false}, {Number, "0.05", "5%", true},
		{Number, "-300", "(300)", true}, {Number, "100000", "$1,000,000", false},
		{Date, `"2025-03-14"`, "14 March 2025", true}, {Date, `"2025-03-14"`, "14.03.25", true}, {Date, `"2026-03-14"`, "14 March 2025", false},
	} {
		if bearsOut(c.quote, event.Column{Type: c.kind}, json.RawMessage(c.value)) != c.borne {
			t.Errorf("that %q bears out %s should be %v", c.quote, c.value, c.borne)
		}
	}
}
