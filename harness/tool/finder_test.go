package tool

import (
	"strings"
	"testing"
)

func TestARareToolCostsALine(t *testing.T) {
	type input struct {
		Pages int `json:"pages" jsonschema_description:"How many to keep"`
	}
	set := NewSet(New(Spec[input]{Name: "trim", Description: "Trim a PDF. It keeps the first pages.", Rare: true}))
	offers := set.Offers()
	if len(offers) != 2 || !strings.HasSuffix(offers[0].Description, "\ntrim: Trim a PDF") || offers[1].Name != "use_tool" {
		t.Fatalf("offered: %+v", offers)
	}
	finder, _ := set.Find("find_tools")
	search, err := finder.Bind(`{"query": "pdf"}`)
	if err != nil {
		t.Fatal(err)
	}
	found, err := search.Run(t.Context(), &Env{Budget: 4000})
	if err != nil || !strings.Contains(found.Text, "How many to keep") {
		t.Errorf("found %q, %v", found.Text, err)
	}
	trim, _ := set.Find("trim")
	if _, err := trim.Bind(`{}`); err == nil || !strings.Contains(err.Error(), "How many to keep") {
		t.Errorf("a wrong call gives %v", err)
	}
}
