package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

const filler = "The parties have met in good faith and will keep each other informed of all that concerns their work together. "

func TestWordsAreFoundInOtherForms(t *testing.T) {
	s := filled(t,
		"/a.txt", "Employees are reimbursed for the ﬁnal night. The subcontractor must not disclose it in FY2031.",
		"/b.txt", "Die Kündigungsfrist beträgt drei Monate und gilt für alle Häuser in der Hauptstraße, die nicht vermietet sind.",
		"/c.txt", "Der Anspruch auf den Urlaub verfällt, wenn er nicht bis zum Ende des Jahres genommen wird. Ver\u00adgütung gibt es keine.",
		"/d.txt", "Les sociétés peuvent demander la résiliation des contrats lorsque les marchandises ne sont pas livrées dans les délais.",
		"/e.txt", "本契約は東京地方裁判所を専属的合意管轄とする。",
		"/f.txt", "Арендатор обязан своевременно оплачивать коммунальные услуги и поддерживать помещение в исправном состоянии.",
		"/g.txt", "ผู้เช่าต้องชำระค่าเช่าทุกเดือน",
		"/h.txt", "Najemca jest zobowiązany do zapłaty czynszu w terminie, a właściciel może wypowiedzieć umowę bez zachowania okresu.",
	)
	for query, want := range map[string]string{
		"reimbursement": "reimbursed", "FINAL": "ﬁnal", "contractor": "subcontractor", "disclosure": "disclose", "2031": "FY2031",
		"Frist": "Kündigungsfrist", "Kündigung": "Kündigungsfrist", "kuendigungsfristen": "Kündigungsfrist", "Haus": "Häuser",
		"hauptstrasse": "Hauptstraße", "Urlaubsanspruch": "Anspruch Urlaub",
		"Vergütung": "Ver\u00adgütung", "Vergu\u0308tung": "Ver\u00adgütung",
		"societe": "sociétés", "livrees": "livrées", "裁判所": "裁判所", "京": "東京地", "помещения": "помещение",
		"ชำระ": "ชำระ", "czynszem": "czynszu", "wlasciciel": "właściciel",
	} {
		if hits := s.search(query, "/").Hits; len(hits) == 0 || strings.Join(marked(hits[0]), " ") != want {
			t.Errorf("%s: got %+v, want %s marked", query, hits, want)
		}
	}
}

func TestPhrasesAndIdentifiersComeFirst(t *testing.T) {
	s := newShelf(t)
	for i := range 2 * blocksPerRound * maxRounds {
		text := fmt.Sprintf("Invoice INV-2024-%04d of order 0117 is overdue. Convenience is no ground for termination.", 2000+i)
		s.append(&event.FileChanged{File: s.stage(fmt.Sprintf("/other/%d.txt", i), text)})
		if i == 5 {
			s.put("/id.txt", filler+"See INV-2024-0117.")
			s.put("/phrase.txt", filler+"There is termination for convenience.")
			s.put("/INV-2024-0555.txt", filler)
		}
	}
	must(t, s.log.Sync())
	s.work()
	for query, want := range map[string]string{
		"INV-2024-0117": "/id.txt", "is invoice inv-2024-0117 overdue?": "/id.txt", "INV-2024-0555": "/INV-2024-0555.txt",
		"termination for convenience": "/phrase.txt", `ground "termination for convenience"`: "/phrase.txt",
	} {
		if got := s.first(query).Path; got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestNamesAndHeadingsCount(t *testing.T) {
	s := newShelf(t)
	for i, name := range []string{"Alder 2023", "Alder 2024", "Birch 2024", "Cedar 2022"} {
		file := s.put("/library/zebra/"+name+".pdf", "%PDF-"+name)
		s.commit(s.readingOf(file,
			"Lease of "+name+", renewed in 2024.\n"+strings.Repeat(filler, 3),
			fmt.Sprintf("%s\n7. Termination\nThe notice period is %d days, and it runs from the end of a month.", filler, 30+i),
			"Keys are handed back on the last day.\n8. Insurance\n"+filler+"Keys are insured.",
		))
	}
	s.work()
	hit := s.first("Alder 2024 notice period")
	if !strings.Contains(hit.Text, "31 days") || hit.Section != "page 2 · 7. Termination" {
		t.Errorf("got %+v", hit)
	}
	if hit := s.first("termination keys cedar"); hit.Section != "page 3 · 7. Termination" || !strings.Contains(hit.Path, "Cedar") {
		t.Errorf("a heading does not count on the next page: %+v", hit)
	}
	if hits := s.search("zebra library pdf page", "/").Hits; len(hits) > 0 {
		t.Errorf("what is no part of a name or a text was found: %+v", hits)
	}
	for path, want := range map[string]int{"/library/zebra": 4, "/library/zebra/Birch 2024.pdf": 1, "/library/zeb": 0} {
		if got := len(s.search("notice", path).Hits); got != want {
			t.Errorf("%s has %d hits, want %d", path, got, want)
		}
	}
}

func TestOnlyHarmlessDifferencesAreFolded(t *testing.T) {
	const clause = "The supplier Alder shall deliver the goods that are included to the depot of the buyer within thirty days, " +
		"and the price of 1,200 € is then due at the office of the supplier, who sends a written reminder if that is needed."
	for change, folds := range map[[2]string]bool{
		{"Alder", "Birch"}: true, {", and", ",\nAND"}: true, {"a written", "a"}: true,
		{"1,200", "1,300"}: false, {"1,200", "1.200"}: false, {"1,200", "-1,200"}: false, {"€", "$"}: false, {"thirty", "sixty"}: false,
		{"days", "weeks"}: false, {"shall", "shall not"}: false, {"shall", "may"}: false, {"included", "excluded"}: false,
		{"depot", "yard"}: false, {"written", "~~written~~"}: false, {"written", "unwritten"}: false,
	} {
		s := filled(t, "/a.txt", clause, "/b.txt", strings.Replace(clause, change[0], change[1], 1))
		hits := s.search("deliver goods depot", "/").Hits
		folded := len(hits) == 1 && len(hits[0].Similar) == 1 && hits[0].Similar[0] != hits[0].Path
		if folded != folds || !folds && len(hits) != 2 {
			t.Errorf("%q: got %+v", change, hits)
		}
	}
}

func TestCopiesDoNotHideTheOneThatDiffers(t *testing.T) {
	s := filled(t, "/odd.txt", "The notice period is 90 days.")
	for i := range 3 * blocksPerRound {
		s.append(&event.FileChanged{File: s.stage(fmt.Sprintf("/%d.txt", i), "The notice period is 30 days.")})
	}
	must(t, s.log.Sync())
	s.work()
	found, err := Search(t.Context(), workspace.Query{Words: "notice period"}, s.Files)
	if must(t, err); len(found.Hits) != 2 || len(found.Hits[0].Similar) != maxSimilar {
		t.Errorf("got %+v", found.Hits)
	}
}

func TestSeveralIndexesRankAsOne(t *testing.T) {
	texts := []string{
		"/a.txt", "The rent is due.", "/b.txt", "The rent and the deposit are due.", "/c.txt", "The rent rises by 2.",
		"/d.txt", "The rent falls.", "/e.txt", "A deposit is kept.",
	}
	paths := func(in ...*Files) (all []string) {
		found, err := Search(t.Context(), workspace.Query{Words: "rent deposit", Limit: 2}, in...)
		must(t, err)
		for _, hit := range found.Hits {
			all = append(all, hit.Path)
		}
		return all
	}
	one, two := paths(filled(t, texts...).Files), paths(filled(t, texts[:8]...).Files, newShelf(t).Files, filled(t, texts[8:]...).Files)
	if want := []string{"/b.txt", "/e.txt"}; !slices.Equal(one, want) || !slices.Equal(two, want) {
		t.Errorf("one index gives %v, and two give %v", one, two)
	}
}

func TestAQueryIsNeverSyntax(t *testing.T) {
	s := filled(t, "/a.txt", "A hotel is paid for.", "/b.txt", "Die Übernachtung wird bezahlt, wenn sie nicht zu teuer ist.")
	for _, query := range []string{
		`hotel "paid" AND (night*`, `NEAR(hotel`, `tokens: ^hotel -"`, "hotel\x00\xff ͺ ⑴ @<", strings.Repeat("hotel x", 1e6),
	} {
		if hit := s.first(query); hit.Path != "/a.txt" {
			t.Errorf("%.40q finds %+v", query, hit)
		}
	}
	for _, query := range []string{"", ` "" * `, "ͺ", strings.Repeat("ü", 1e6)} {
		if hits := s.search(query, "/").Hits; len(hits) > 0 {
			t.Errorf("%.40q finds %+v", query, hits)
		}
	}
}

func TestLinesAndPassagesFollowTheEncoding(t *testing.T) {
	s := newShelf(t)
	s.put("/old.txt", "Eins\r\n\r\n"+strings.Repeat(filler+"\r", 40)+"\r\nDie Geb\xfchr steigt.\r\nSehr.")
	s.put("/bom.txt", "\xff\xfeZ\x00i\x00n\x00s\x00")
	s.work()
	if hits := s.search("Gebühr", "/"); len(hits.Hits) > 0 || hits.Unread != 1 {
		t.Errorf("got %+v", hits)
	}
	s.commit(&event.FileEncodingSet{Path: "/old.txt", Encoding: "windows-1252"})
	s.work()
	if hit := s.first("Gebühr"); !strings.Contains(hit.Text, "Die Gebühr steigt.") || s.first("Zins").Text != "Zins" {
		t.Errorf("got %+v", hit)
	}
}

func FuzzNoQueryHarmsAnIndex(f *testing.F) {
	s := filled(f, "/a.txt", filler, "/b.txt", "Die Kündigungsfrist beträgt drei Monate. 東京")
	f.Add(`"the FY24" Kündigungsfristen* INV-1 京`)
	f.Fuzz(func(t *testing.T, words string) {
		if found, err := Search(t.Context(), workspace.Query{Words: words}, s.Files); err != nil || found.Pending > 0 {
			t.Fatal(found, err)
		}
	})
}

func TestACommonWordsCountIsEstimated(t *testing.T) {
	const blocks = 4 * commonBlocks
	s := filled(t,
		"/a.md", strings.Repeat("# Rent\nGap.\n# Rent\nPaid.\n", blocks/4), "/b.md", "Gap, and paid lot.",
		"/c.md", strings.Repeat("# Rent\nGap.\n# Rent\nPaid.\n", blocks/4),
	)
	must(t, s.db.read(t.Context(), func(c *conn) error {
		for word, want := range map[string]int64{"rent": blocks, "gap": blocks / 2, "lot": 1} {
			l := lookup{expression: word}
			if s.viewOf(c, "").count(c, &l); max(l.blocks-want, want-l.blocks) > want/20 {
				t.Errorf("%s is in about %d blocks, not %d", word, want, l.blocks)
			}
		}
		return nil
	}))
	if hit := s.first("paid gap lot"); hit.Path != "/b.md" {
		t.Errorf("got %+v", hit)
	}
}
