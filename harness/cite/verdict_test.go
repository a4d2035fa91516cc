package cite

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

// checkIn checks Markdown against one file, in which lines such as "--- page 2 ---" open sections.
func checkIn(t *testing.T, path, content, markdown string, shown ...Shown) []event.Citation {
	t.Helper()
	store := harnesstest.NewStore()
	file, err := workspace.Stage(store, path, strings.NewReader(content))
	if err != nil || store.Append(1, event.Event{Seq: 2, Data: &event.FileChanged{File: file}}) != nil {
		t.Fatal(err)
	}
	reading := &event.FileRead{}
	for i, line := range strings.Split(content, "\n") {
		if strings.HasPrefix(line, "--- ") && strings.HasSuffix(line, " ---") {
			section := event.Section{Label: strings.Trim(line, "- "), Line: i + 1, Recognised: strings.Contains(line, ", recognised")}
			reading.Sections = append(reading.Sections, section)
		}
	}
	textOf := func(_ context.Context, f event.File) (event.File, *event.FileRead, error) { return f, reading, nil }
	citations, err := Check(t.Context(), store, textOf, markdown, shown...)
	if err != nil {
		t.Fatal(err)
	}
	return citations
}

func lookUp(t *testing.T, path, content, quote string) event.Citation {
	t.Helper()
	return checkIn(t, path, content, fmt.Sprintf(`[1](cite:%s "%s")`, path, quote))[0]
}

func TestVerdicts(t *testing.T) {
	const pages = "--- page 1 ---\nLease\n\nRent is due. " +
		"The tenant shall\n\nAcme Ltd\t7\n\n--- page 2 ---\nLease\n\npay a fee of 12\n\n8\tAcme Ltd\n\n" +
		"--- page 3 ---\nLease\n\n500 euros on termi-\n\nAcme Ltd\t9\n\n--- page 4 ---\nLease\nnot\nnation."
	for _, c := range []struct {
		path, content string
		verified, not []string
	}{
		{"/a.csv", "year,units,price\n2024,340,18\n7,100,200",
			[]string{"2024,340", "340", "340,18", "2024, 340, 18", "2024 | 340", "100", "7,100"},
			[]string{"34", "024", "2024340", "340.18"}},
		{"/a.csv", "name,sum\n\"Big \"\"A\"\", Ltd\",\"12,500\"\n5\" pipe,3,400", []string{"12,500", `Big "A", Ltd`, "400"},
			[]string{"500", "12"}},
		{"/a.csv", "Name;Betrag\nMiete;12,50\nPacht;-3", []string{"Miete;12,50", "12,50"}, []string{"50", "Miete;12", "3"}},
		{"/a.csv", "Betrag\n12,50\n13,75", []string{"12,50"}, []string{"75"}},
		{"/a.txt", "2024,340,18", []string{"2024,340", "340"}, []string{"40"}},
		{"/a.txt", "Le loyer est de 12\n500 € par an", []string{"12 500 € par an", "12500 €"}, []string{"500 € par an", "est de 12"}},
		{"/a.txt", "12\n500\n340", []string{"500"}, []string{"12500"}},
		{"/a.txt", "In 2024 500 people, on day 12 2025", []string{"500 people", "day 12"}, []string{"2024500"}},
		{"/a.txt", "Bolts    12    500", []string{"Bolts 12", "500"}, []string{"12500"}},
		{"/a.txt", "She is now here, and will re-sign", []string{"now here", "will re sign"}, []string{"She is nowhere", "will resign"}},
		{"/a.txt", "the method,\n• the place", []string{"the method, the place", "method, • the place"}, nil},
		{"/a.txt", "She is nowhere", nil, []string{"She is now here"}},
		{"/a.txt", "Net loss (1,500), or -$40, in (2019)", []string{"(1,500)", "-$40", "2019"}, []string{"1,500", "$40", "40"}},
		{"/a.txt", "within 10–20 days, due 2024-03-15", []string{"10-20 days", "due 2024-03-15"},
			[]string{"20 days", "within 10", "-20 days", "due 2024-03"}},
		{"/a.txt", "a gain of $40", nil, []string{"-$40"}},
		{"/a.txt", "₹12,34,567 or ١٢٬٥٠٠ or 1.5e-3 or 20k", []string{"₹12,34,567", "١٢٬٥٠٠"},
			[]string{"34,567", "٥٠٠", "or 1.5", "3", "or 20"}},
		{"/a.txt", "at 10:30, 1½ days, 10² m, 120*80 cm", []string{"120*80 cm"}, []string{"at 10", "10:30, 1", "days, 10", "12080 cm"}},
		{"/a.txt", "see 12[1], No.5 and <td>7</td>", []string{"see 12", "5", "7"}, []string{"121"}},
		{"/a.txt", "売上は1万2500円、\n利益は五百円が", []string{"1万2500円、利益は", "五百円"}, []string{"2500円", "売上は1", "百円", "円か"}},
		{"/a.pdf", "--- page 1 ---\na longterm lease", []string{"long-term lease"}, []string{"long term lease"}},
		{"/a.pdf", pages, []string{"The tenant shall pay a fee", "a fee of 12 500 euros", "shall Acme Ltd 7"}, []string{"on termination"}},
	} {
		for i, quote := range append(c.verified, c.not...) {
			if got := lookUp(t, c.path, c.content, quote); got.Verified != (i < len(c.verified)) {
				t.Errorf("%q in %q: verified is %v", quote, c.content, got.Verified)
			}
		}
	}
}

func TestRemovedWordsHaveTheirOwnVerdict(t *testing.T) {
	const change = "The cap is [deleted by A: 1 million][inserted by A: 5 million] euros."
	for _, c := range [][3]string{
		{change, "cap is 5 million euros", "verified"},
		{change, "cap is 1 million euros", event.Deleted},
		{change, "[deleted by A: 1 million][inserted by A: 5 million]", event.Deleted},
		{"[deleted by A: See [1].\nThe cap is low.] It stays.", "The cap is low", event.Deleted},
		{"[deleted by A: See [1.]\nIt stays.", "It stays", "verified"},
		{"[deleted by A: The cap]\n- [Comment by B on \"The cap\": Why?]", "The cap", event.Deleted},
		{"[deleted by A: The cap]\n- [Comment by B on \"The cap\": Why?]", `Comment by B on "The cap": Why?`, "verified"},
		{"[moved away by A: The cap]\n[moved here by A: The cap]", "The cap", "verified"},
		{"| Fee | [struck out: 500] |", "Fee 500", event.StruckOut},
		{"It is ~~not~~ due", "It is not due", event.StruckOut},
		{"[hidden: The cap]", "The cap", event.Hidden},
		{"It is [deleted: 1][inserted: 2]500 euros", "500 euros", ""},
		{"[deleted: x] It is [inserted: 1]500 euros", "500 euros", ""},
		{"[deleted: x] It is [inserted: il]legal here", "legal here", ""},
		{"[deleted: x] It is [inserted by A: not ]due", "It is due", ""},
	} {
		got := lookUp(t, "/a.txt", c[0], c[1])
		if got.Verified != (c[2] == "verified") || !got.Verified && got.Removed != c[2] || (got.Passage == nil) != (c[2] == "") {
			t.Errorf("%q in %q is %+v, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestAStoredVerdictOnDeletedWordsIsNoLongerVerified(t *testing.T) {
	var c event.Citation
	err := json.Unmarshal([]byte(`{"path":"/a","quote":"q","verified":true,"section":"deleted or hidden text","passage":{"text":"h",`+
		`"end":1}}`), &c)
	if err != nil || c.Verified || c.Removed != event.Deleted || c.Passage == nil {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestTheRightOneOfSeveralPlacesIsChosen(t *testing.T) {
	const content = "--- page 1 ---\nnotify us\nx\nNotify us\n--- page 2 ---\ny\nnotify us"
	read, hit := Shown{Path: "a b.txt", First: 3, Last: 4}, Shown{Path: "/a b.txt", First: 7, Last: 7, Hit: true}
	for _, c := range []struct {
		place string
		shown []Shown
		line  int
	}{
		{"", nil, 2}, {"", []Shown{hit}, 7}, {"", []Shown{read, hit}, 4}, {"", []Shown{{Path: "/b.txt", First: 4, Last: 4}}, 2},
		{"#L7", []Shown{read}, 7}, {":4", nil, 4}, {"#L900", nil, 7}, {"#page=2", []Shown{read}, 7},
	} {
		got := checkIn(t, "/a b.txt", content, `[1](cite:/a b.txt`+c.place+` "notify us")`, c.shown...)[0]
		if got.Line != c.line || got.Places != 3 {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestACitationWithinJSONIsLookedUp(t *testing.T) {
	reply, _ := json.Marshal(map[string]string{"why": `So [1](cite:/a.txt "R&D ("the work") is 5") and [2](cite:/a.txt "is 6").`})
	got := checkIn(t, "/a.txt", `R&D ("the work") is 5`, string(reply))
	if len(got) != 2 || !got[0].Verified || got[1].Verified || got[1].Quote != "is 6" {
		t.Errorf("%s gives %+v", reply, got)
	}
}

func TestALinkThatWasCutInTwoTakesNoOtherVerdict(t *testing.T) {
	const answer = `[1](cite:/a "x") [2](cite:/b "x") [3](cite:/b "y")`
	got := Mark(answer, Align(answer, []event.Citation{{Path: "/a"}, {Quote: "x", Verified: true}, {Quote: "y", Verified: true}}))
	if want := `[1](cite:/a "x") (not verified) [2](cite:/b "x") [3](cite:/b "y")`; got != want {
		t.Errorf("got %s", got)
	}
}
