package document

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
)

func TestAPrintedWebTableKeepsItsRows(t *testing.T) {
	content := "BT /F 7 Tf 50 718 Td (3/1/26, 9:15 AM) Tj 200 0 Td (Ledger) Tj ET\n" +
		at(50, 700, "No") + at(100, 700, "Who") + at(200, 700, "Text") + at(400, 700, "Sum") +
		at(50, 674, "1") + at(100, 674, "Ann") + at(200, 680, "Steel bolts", "and nuts") + at(400, 674, "10.50") +
		at(50, 624, "2") + at(100, 624, "Bob") + at(200, 648, "Hinges for", "doors with", "long thread", "and seals", "of rubber") +
		at(400, 624, "20.50") + at(50, 580, "3") + at(100, 580, "Cy") + at(200, 580, "Pins") + at(400, 580, "30.50")
	got := keptOf(t, testPDF{pages: []testPage{{content: content}, {content: at(50, 700, "The end.")}}}.String())
	const want = `page 1 ["3/1/26, 9:15 AM\tLedger"] [["No" "Who" "Text" "Sum"] ["1" "Ann" "Steel bolts and nuts" "10.50"] ` +
		`["2" "Bob" "Hinges for doors with long thread and seals of rubber" "20.50"] ["3" "Cy" "Pins" "30.50"]]; page 2 ["The end."] []`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestAPrintedSheetKeepsItsColumns(t *testing.T) {
	got := keptOf(t, testPDF{pages: []testPage{{content: at(50, 700, "Qty") + at(100, 700, "Item") + at(200, 700, "Place") +
		at(87, 688, "12") + at(100, 688, "Bolts") + at(200, 688, "Ulm") + at(87, 676, "30") + at(100, 676, "Nuts") + at(200, 676, "Hof") +
		at(87, 664, "45") + at(100, 664, "Pins") + at(200, 664, "Ulm")}}}.String())
	if got != `page 1 [] [["Qty" "Item" "Place"] ["12" "Bolts" "Ulm"] ["30" "Nuts" "Hof"] ["45" "Pins" "Ulm"]]` {
		t.Errorf("got %s", got)
	}
}

// keptOf describes the tables that are kept of a PDF.
func keptOf(t *testing.T, file string) string {
	pool := child.NewPool(0)
	t.Cleanup(pool.Close)
	var kept markup.Tables
	options := Options{Derived: func(kind string, content io.Reader) error {
		if kind != event.Tables {
			return fmt.Errorf("%s is kept", kind)
		}
		return json.NewDecoder(content).Decode(&kept)
	}}
	source := Source{Path: "/a.pdf", Size: int64(len(file)), Content: strings.NewReader(file)}
	if _, err := Extract(t.Context(), pool, source, options, io.Discard); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, part := range kept.Parts {
		got = append(got, fmt.Sprintf("%s %d %q %q", kept.Unit, part.Page, part.Before, part.Rows))
	}
	return strings.Join(got, "; ")
}
