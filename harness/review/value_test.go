package review

import (
	"encoding/json"
	"slices"
	"strings"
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

func TestADatesMonthAndAFiguresScaleCountToo(t *testing.T) {
	for _, c := range []struct {
		kind, quote    string
		borne, doubted []string
	}{
		{Date, "on 14 March 2025", []string{"2025-03-14"}, []string{"2025-04-14"}},
		{Date, "MARCH 14th, 2025", []string{"2025-03-14"}, []string{"2025-05-14"}},
		{Date, "the 14th day of Sept. in the year 2025", []string{"2025-09-14"}, []string{"2025-10-14"}},
		{Date, "am 3. März 2025", []string{"2025-03-03"}, []string{"2025-05-03"}},
		{Date, "zum 03.04.2025", []string{"2025-04-03"}, []string{"2025-03-04", "2025-07-03"}},
		{Date, "by 3/4/25", []string{"2025-04-03", "2025-03-04"}, []string{"2025-05-03"}},
		{Date, "2025-03-04", []string{"2025-03-04"}, []string{"2025-04-03"}},
		{Date, "2025年3月4日", []string{"2025-03-04"}, []string{"2025-04-03"}},
		{Date, "14-Mar-25", []string{"2025-03-14"}, []string{"2025-04-14"}},
		{Date, "from 1 March 2024 to 28 February 2025", []string{"2024-03-01", "2025-02-28"}, []string{"2025-03-01", "2024-03-28"}},
		{Date, "1 January to 31 December 2025", []string{"2025-01-01", "2025-12-31"}, []string{"2025-01-31", "2025-02-01"}},
		{Date, "vom 01.01. bis 31.12.2025", []string{"2025-01-01", "2025-12-31"}, []string{"2025-01-31"}},
		{Date, "it may end le 14 avril 2025", []string{"2025-04-14"}, []string{"2025-04-15"}},
		{Number, "EUR 2.5 million", []string{"2500000", "2.5"}, []string{"2500000000", "2500", "0.025"}},
		{Number, "3 Mrd. Euro", []string{"3e9"}, []string{"3e6"}},
		{Number, "TEUR 40", []string{"40000"}, []string{"4e7"}},
		{Number, "5% of the fees", []string{"5", "0.05"}, []string{"5000", "5000000"}},
	} {
		for n, value := range slices.Concat(c.borne, c.doubted) {
			if c.kind == Date {
				value = `"` + value + `"`
			}
			if want := n < len(c.borne); bearsOut(c.quote, event.Column{Type: c.kind}, json.RawMessage(value)) != want {
				t.Errorf("that %q bears out %s should be %v", c.quote, value, want)
			}
		}
	}
}

func TestTheAgentIsToldOfDoubtfulCells(t *testing.T) {
	table := &Table{Name: "terms", Columns: []event.Column{{Name: "days"}}}
	for _, cell := range []Cell{{State: Answered}, {State: Answered, Doubtful: true}} {
		table.Rows = append(table.Rows, Row{Cells: map[string]Cell{"days": cell}})
	}
	if told := table.describe(); !strings.HasSuffix(told, "days: 2 answered, 1 of these doubtful (not plain from the quotation)") {
		t.Errorf("it is told %q", told)
	}
}
