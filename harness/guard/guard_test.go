package guard

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/spec"
)

var (
	here   = Point{Scope: spec.AgentScope, Stage: spec.Input}
	allPII = spec.Rule{PII: []string{"email", "phone", "iban", "card"}}
)

func acting(t testing.TB, action string, rule spec.Rule) *Set {
	t.Helper()
	set, err := Compile([]spec.Guardrail{{Scope: spec.AgentScope, Rule: rule, Action: action}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

const (
	same    = "(same)"
	blocked = "(blocked)"
)

func filters(t *testing.T, rule spec.Rule, cases map[string]string) {
	t.Helper()
	set := acting(t, spec.Filter, rule)
	for text, want := range cases {
		action := spec.Filter
		switch want {
		case same:
			want, action = text, ""
		case blocked:
			want, action = "", spec.Block
		}
		if got := set.Check(t.Context(), text, nil, here); got.Text != want || got.Action != action {
			t.Errorf("%.80q: got %.80q (%s), want %q (%s)", text, got.Text, got.Action, want, action)
		}
	}
}

func TestWords(t *testing.T) {
	const x = "[removed: word]"
	listed := []string{"secret", "Straße", "café", "project blue", "blue moon", "C++", "机密", "ΟΔΟΣ"}
	filters(t, spec.Rule{Words: listed}, map[string]string{
		"A SECRET, a secret.": "A " + x + ", a " + x + ".",
		"secretary topsecret secret2 cafe cafés secret\u00adary": same,
		"sec\u200bret se\u00adcret top\u200bsecret":              x + " " + x + " top\u200b" + x,
		"ＳＥＣＲＥＴ secret™ _secret_":                                x + " " + x + "™ _" + x + "_",
		"STRASSE CAFE\u0301 cafe\u200d\u0301 οδος":               x + " " + x + " " + x + " " + x,
		"Project \r\n\u00a0Blue moon!":                           x + "!",
		"c++17 这是机密文件":                                           x + "17 这是" + x + "文件",
		"\xff secret \xc3":                                       "\xff " + x + " \xc3",
	})
}

func TestJSONIsReadDecodedAndStaysAsWritten(t *testing.T) {
	filters(t, spec.Rule{Regex: `DE\d{3}|4711|"pin":`}, map[string]string{
		`{"b": "\u0044E123", "a": 1.50}`:                          `{"b": "[removed: match]", "a": 1.50}`,
		`{"a":"DE123","a":"fine"}`:                                `{"a":"[removed: match]","a":"fine"}`,
		`[{"DE123":4711},true,null,"\\"]`:                         `[{"[removed: match]":"[removed: match]"},true,null,"\\"]`,
		`{"a":"{\"b\":\"\\u0044E123\"}"}`:                         `{"a":"{\"b\":\"[removed: match]\"}"}`,
		`{"a":"{\"pin\":1}"}`:                                     `{"a":"{[removed: match]1}"}`,
		"\ufeff" + `["\u0044E123"]`:                               `["[removed: match]"]`,
		"{not JSON DE1\u200b23":                                   "{not JSON [removed: match]",
		`{"a": "DE12", "b": "3"}`:                                 same,
		strings.Repeat("4711 ", maxMatches+1):                     blocked,
		strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001): blocked,
	})
	filters(t, spec.Rule{Field: "to.note", Words: []string{"x"}}, map[string]string{
		`{"note":"x","to":{"a":{"note":"x"},"note":{"b":"x"}}}`: `{"note":"x","to":{"a":{"note":"x"},"note":{"b":"[removed: word]"}}}`,
		`x`: same,
	})
}

func TestNumbersAndBooleans(t *testing.T) {
	const x = `"[removed: number]"`
	filters(t, spec.Rule{Field: "order.amount", Number: &spec.Range{Min: new(0.0), Max: new(100.0)}}, map[string]string{
		`{"order":{"amount":100},"amount":500}`:          same,
		`{"order":[{"amount":0},{"amount":" 99.5"},{}]}`: same,
		`{"order":{"amount":"100.01"}}`:                  `{"order":{"amount":` + x + `}}`,
		`{"order":[{"amount":[1,-1]},{"Amount":1e999}]}`: `{"order":[{"amount":[1,` + x + `]},{"Amount":` + x + `}]}`,
		`{"order.amount":500,"order.amount":5}`:          `{"order.amount":` + x + `,"order.amount":5}`,
		`{"order":{"amount":"1,000"}}`:                   blocked,
		`{"order":{"amount":"NaN"}}`:                     blocked,
		`{"order":{"amount":null}}`:                      blocked,
		`{"order":{"amount":{"value":5}}}`:               blocked,
		`{"order":{"amount":5`:                           blocked,
	})
	filters(t, spec.Rule{Field: "list.1", Boolean: new(false)}, map[string]string{
		`{"list":[false,true]}`:   same,
		`{"list":[true,"False"]}`: `{"list":[true,"[removed: boolean]"]}`,
		`{"list":[true,0]}`:       blocked,
	})
}

func TestPersonalData(t *testing.T) {
	for kind, examples := range map[string][]string{
		"email": {"a.b+c@mail.example.org", "büro@müller.example", "a\u200b@example.org"},
		"iban": {"DE89370400440532013000", "de89 3704 0044 0532 0130 00", "GB82\u00a0WEST\u00a01234\u00a05698\u00a07654\u00a032",
			"NO9386011117947",
			"FR14 2004 1010 0505 0001 3M02 606", "BE68 5390 0754 7034", "CH93-0076-2011-6238-5295-7"},
		"card": {"4111111111111111", "5555 5555 5555 4444", "4111-1111-1111-1111", "3782 822463 10005", "2223003122003222",
			"30569309025904"},
		"phone": {"+49 30 1234567", "+4915112345678", "+49 (0)30 123456-78", "0049 30 1234567", "030/1234567", "(030) 123 45 67",
			"0151 12345678",
			"(212) 555-0142", "212-555-0142", "+1 212.555.0142", "020 7946 0958", "01 23 45 67 89", "01.23.45.67.89"},
	} {
		cases := map[string]string{}
		for _, example := range examples {
			for _, frame := range []string{"_", "Use _.", "(_)", "7,_,25\n", "| _ | 2024 |", "_ bank", `{"a":"_"}`} {
				cases[strings.Replace(frame, "_", example, 1)] = strings.Replace(frame, "_", mark(kind), 1)
			}
		}
		filters(t, allPII, cases)
		filters(t, spec.Rule{PII: []string{kind}}, cases)
	}
	filters(t, allPII, map[string]string{
		"2 4111 1111 1111 1111 12/27":                    "2 [removed: card] 12/27",
		"Tel.: 03012345678":                              "Tel.: [removed: phone]",
		`{"workPhone":"03012345678","id":"03012345678"}`: `{"workPhone":"[removed: phone]","id":"03012345678"}`,
		"+49 30 1234567 +49 30 7654321":                  "[removed: phone] [removed: phone]",
	})
	filters(t, spec.Rule{PII: []string{"phone", "card"}}, map[string]string{"DE89 3704 0044 0532 0130 00 a@example.org": same})
}

func TestFewFalseAlarms(t *testing.T) {
	for _, text := range []string{
		"2024-03-01", "01.03.2024 12:30", "01/03/2024 1200", "03-01-24 0900", "2024-03-01T09:30:00+01:00", "01/2024-12/2024", "08:00-17:00",
		"01.03.2024-31.03.2024",
		"1.234.567,89", "+1.234.567.890", "+1 234 567 890,12", "+123456789.50", "+123456789 EUR", "1 000 000 000", "0.4111111111111111",
		"+52.5200066",
		"INV-2024-000123", "PO-0123-456789", "0012345678", "4500012345", "1709285400000", "550e8400-e29b-41d4-a716-446655440000",
		"978-3-16-148410-0",
		"192.168.100.200", "v1.22.333", "02134-1234", "01067 Dresden", "2021 2022 2023 2024", "20240301093000",
		"DE89370400440532013001", "DE893704004405320130001", "DE89 3704 0044 0532 0130 01", "4111111111111112", "1111111111111117",
		"a4111111111111111",
		"react@18.2.0", "logo@2x.png", "@team", "5 @ 3.50",
	} {
		filters(t, allPII, map[string]string{text: same, "See " + text + ".": same})
	}
}

func TestJudge(t *testing.T) {
	set := acting(t, spec.Log, spec.Rule{Judge: "legal advice"})
	for reply, want := range map[string]string{
		"PASS": "", "**Pass.**\n": "", "<think>FAIL?</think> PASS": "", "FAIL": spec.Log,
		"": spec.Block, "PASS or FAIL": spec.Block, "it says private": spec.Block, "<think>PASS": spec.Block, "error": spec.Block,
	} {
		got := set.Check(t.Context(), `["pr\u0069vate"]`, func(_ context.Context, system, message string) (string, error) {
			fence, _, _ := strings.Cut(message, "\n")
			if !strings.Contains(system, "legal advice") || !strings.Contains(system, fence) || message != fence+"\n[\"private\"]\n"+fence {
				t.Errorf("asked %q, %q", system, message)
			}
			if reply == "error" {
				return "PASS", errors.New("refused: private")
			}
			return reply, nil
		}, here)
		if got.Action != want || want != "" && strings.Contains(got.Findings[0].Reason, "private") {
			t.Errorf("%q: got %+v, want %q", reply, got, want)
		}
	}
	if got := set.Check(t.Context(), "text", nil, here); got.Action != spec.Block {
		t.Errorf("without a judge: %+v", got)
	}
}

func TestJudgeReadsEveryPart(t *testing.T) {
	judge := func(_ context.Context, _, message string) (string, error) {
		if len(message) > partBytes+100 || !utf8.ValidString(message) {
			t.Errorf("a part of %d bytes is too long or cut within a character", len(message))
		}
		if strings.Contains(message, "sue them") {
			return "FAIL", nil
		}
		return "PASS", nil
	}
	for _, c := range []struct{ field, text, want string }{
		{"", strings.Repeat("€", partBytes/3) + "sue them", "[removed: judged text]"},
		{"", strings.Repeat("€", maxJudged/3-3) + "sue them", "[removed: judged text]"},
		{"", strings.Repeat("x", maxJudged+1), ""},
		{"", `{"a":"sue them"}`, `"[removed: judged text]"`},
		{"a", `{"a":"sue them","b":1}`, `{"a":"[removed: judged text]","b":1}`},
		{"b", `{"a":"sue them","b":1}`, `{"a":"sue them","b":1}`},
	} {
		if got := acting(t, spec.Filter, spec.Rule{Field: c.field, Judge: "advice"}).Check(t.Context(), c.text, judge,
			here); got.Text != c.want {
			t.Errorf("%.30q: got %.60q, want %q", c.text, got.Text, c.want)
		}
	}
}

func TestPointsOrderAndStrength(t *testing.T) {
	word := func(w string) spec.Rule { return spec.Rule{Words: []string{w}} }
	set, err := Compile([]spec.Guardrail{
		{Name: "ask", Scope: "tool", Tools: []string{"crm"}, Rule: word("a"), Action: "escalate"},
		{Scope: "tool", Stage: "input", Rule: word("b"), Action: "filter"},
		{Scope: "tool", Tools: []string{"crm_find"}, Rule: word("b"), Action: "block"},
	})
	if err != nil {
		t.Fatal(err)
	}
	in, out := Point{"tool", "input", "crm_find", "crm"}, Point{"tool", "output", "crm_find", "crm"}
	want := Verdict{"a [removed: word]", "escalate",
		[]Finding{{"ask", "escalate", "it has a listed word"}, {"guardrails[1]", "filter", "it has a listed word"}}}
	if got := set.Check(t.Context(), "a b", nil, in, out); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := set.Check(t.Context(), "a b", nil, out); got.Action != "block" || got.Text != "" {
		t.Errorf("got %+v", got)
	}
	if !set.Watches(here, out) || set.Watches(here, Point{"tool", "output", "ls", ""}) {
		t.Error("the wrong points are watched")
	}
	var none *Set
	if none.Watches(in) || none.Check(t.Context(), "a", nil, in).Text != "a" {
		t.Error("a nil set does something")
	}
	if _, err := Compile([]spec.Guardrail{{Scope: "tool", Rule: spec.Rule{Regex: "("}, Action: "log"}}); err == nil {
		t.Error("a wrong expression compiles")
	}
}

func TestFiltersLeaveValidJSONAndNoWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" key ", " K\u200bEY ", `"`, `\`, "{", "}", "[", "]", ":", ",", "\n", "\u0301", "ß", "\ufeff", "+49 30 ", "1234567",
		"(", "DE89", "@", "a.de", "\xff"}
	text := func() (s string) {
		for range random.IntN(8) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for _, rule := range []spec.Rule{{Words: []string{"key"}}, {Field: "a", Words: []string{"key"}}, {Regex: `(?i)key`}, allPII} {
		set := acting(t, spec.Filter, rule)
		for range 1500 {
			inner, _ := json.Marshal([]string{text()})
			document, _ := json.Marshal(map[string]any{"a": []any{map[string]string{text(): text()}, 1.5, string(inner)}})
			got := set.Check(t.Context(), string(document), nil, here).Text
			if !json.Valid([]byte(got)) || rule.PII == nil && (strings.Contains(got, "key") || strings.Contains(got, "EY")) {
				t.Fatalf("%s became %s", document, got)
			}
		}
	}
}

// The speed of each pair should be alike.
func BenchmarkCheck(b *testing.B) {
	for name, rule := range map[string]spec.Rule{"words": {Words: []string{"secret", "blue moon"}}, "regex": {Regex: `DE\d{20}`},
		"pii": allPII} {
		for kind, unit := range map[string]string{"prose": "Die Kündigung vom 01.03.2024 an a@example.org. ", "digits": "0123 ",
			"invisible": "\u200b"} {
			for size, bytes := range map[string]int{"100KB": 1e5, "1MB": 1e6} {
				b.Run(name+"/"+kind+"/"+size, func(b *testing.B) {
					set, text := acting(b, spec.Filter, rule), strings.Repeat(unit, bytes/len(unit))
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						set.Check(b.Context(), text, nil, here)
					}
				})
			}
		}
	}
}

func TestJSONTooDeepToReadIsBlocked(t *testing.T) {
	set, err := Compile([]spec.Guardrail{{Scope: spec.ToolScope, Action: spec.Log, Rule: spec.Rule{Field: "a", Words: []string{"bad"}}}})
	if err != nil {
		t.Fatal(err)
	}
	for levels, want := range map[int]string{10_000: spec.Log, 10_001: spec.Block} {
		text := `{"b":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + `,"a":"bad"}`
		if got := set.Check(t.Context(), text, nil, Point{Scope: spec.ToolScope}).Action; got != want {
			t.Errorf("%d levels: got %q, want %q", levels, got, want)
		}
	}
}
