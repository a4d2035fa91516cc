package web

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/web/i18n"
)

func TestAValueKeepsEveryDigit(t *testing.T) {
	for value, want := range map[string]string{
		`1234567.891`: "1,234,567.891|1.234.567,891", `-123`: "-123|-123", `-1000.50`: "-1,000.50|-1.000,50", `1.5e6`: "1,500,000|1.500.000",
		`12345678901234567891`: "12,345,678,901,234,567,891|12.345.678.901.234.567.891", `25E-7`: "0.0000025|0,0000025",
		`1e-999999`: "1e-999999|1e-999999", `"2025-03-04"`: "4 Mar 2025|4. März 2025", `"1200"`: "1200|1200", `false`: "No|Nein", `null`: "|",
	} {
		in := func(language string) string {
			return valueWords(i18n.With(t.Context(), language), event.Column{Type: review.Date}, json.RawMessage(value))
		}
		if got := in("en") + "|" + in("de"); got != want {
			t.Errorf("%s is shown as %s", value, got)
		}
	}
}

func TestOnlyAPlainAnswerOrASettledCellLooksGood(t *testing.T) {
	checks := []*review.Check{nil}
	for _, decision := range []string{review.Accept, review.Correct, review.Flag} {
		checks = append(checks, &review.Check{Decision: decision}, &review.Check{Decision: decision, Outdated: true})
	}
	for _, state := range review.States {
		for _, check := range checks {
			for _, isDoubtful := range []bool{false, true} {
				cell := review.Cell{State: state, Value: json.RawMessage("1"), Check: check, Doubtful: isDoubtful}
				marks := marksOf(cell)
				looksGood := !slices.ContainsFunc(marks, func(name string) bool { return name != review.Accept && name != review.Correct })
				plain := state == review.Answered && !isDoubtful
				if want := check == nil && plain || cell.IsSettled() && (plain || check.Decision == review.Correct); looksGood != want {
					t.Errorf("%+v with %+v has the marks %q", cell, check, marks)
				}
				tally := (&review.Table{Rows: []review.Row{{Cells: map[string]review.Cell{"a": cell}}}}).Tally()
				if isToCheck(cell) != (tally.ToCheck == 1) {
					t.Errorf("the filter and the count differ on %+v with %+v", cell, check)
				}
			}
		}
	}
}

func TestTextsSortAsPeopleExpect(t *testing.T) {
	want := []string{"Ärger", "lease 9", "Lease 10", "Zins"}
	got := []string{"Zins", "Lease 10", "Ärger", "lease 9"}
	slices.SortFunc(got, func(a, b string) int { return strings.Compare(inNaturalOrder(a), inNaturalOrder(b)) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
