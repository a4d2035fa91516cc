package cite

import "testing"

func TestACitationOfAScanSaysSoAndInheritsItsDoubt(t *testing.T) {
	const content = "--- page 1 ---\nTyped[?] words run\n\n--- page 2, recognised ---\non. The rent is 1,250.[?] Fees\t[?]\t90\n" +
		"Deposit\t4,100[?]\t300 euros\n[struck out: No[?]] [struck out: pets[?]] Keys are kept."
	const sure, doubtful = " (recognised from a scan)", " (recognised from a scan, and doubtful)"
	for quote, want := range map[string]string{
		"Typed words": "", "words run on": sure, "The rent is": sure, "Fees": sure, "90": sure, "300 euros": sure, "Keys are kept": sure,
		"rent is 1,250": doubtful, "rent is 1,250.[?]": doubtful, "Fees 90": doubtful, "Deposit 4,100 300": doubtful, "4,100[?]": doubtful,
		"4,100300": " (not verified)", "100": " (not verified)", "No pets": " (not verified: struck out text)",
	} {
		link := `[1](cite:/a.pdf "` + quote + `")`
		if got := Mark(link, checkIn(t, "/a.pdf", content, link)); got != link+want {
			t.Errorf("got %s, want %q after it", got, want)
		}
	}
}

func TestANamedPageIncludesWhatWasRecognisedOnIt(t *testing.T) {
	const content = "--- page 1 ---\nRent\n--- page 2 ---\nStamp\n--- page 2, recognised ---\na\nb\nc\nd\ne\nRent\n--- page 3 ---\nRent"
	if got := checkIn(t, "/a.pdf", content, `[1](cite:/a.pdf#page=2 "Rent")`)[0]; got.Page != 2 || !got.Recognised {
		t.Errorf("got %+v", got)
	}
}
