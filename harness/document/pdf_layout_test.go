package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

// rulesAt draws a grid with the given edges.
func rulesAt(xs, ys []int) (content string) {
	for _, x := range xs {
		content += fmt.Sprintf("%d %d m %[1]d %[3]d l S\n", x, ys[0], ys[len(ys)-1])
	}
	for _, y := range ys {
		content += fmt.Sprintf("%d %d %d 0.5 re f\n", xs[0], y, xs[len(xs)-1]-xs[0])
	}
	return content
}

// cellsAt draws the texts of a row, each at its x.
func cellsAt(y int, xs []int, texts ...string) (content string) {
	for i, text := range texts {
		content += at(xs[i], y, text)
	}
	return content
}

func TestPDFLettersCellsAndMarks(t *testing.T) {
	const strike = "50 703 m 84 703 l S "
	xs := []int{50, 150, 200, 250}
	cases := []struct{ name, content, want string }{
		{"cells in one spaced string", "BT /F 10 Tf 20 Tc 50 700 Td (90) Tj ET", "9\t0"},
		{"digits a space apart", "BT /F 10 Tf 4 Tc 50 700 Td (90) Tj ET", "9 0"},
		{"a spaced heading", "BT /F 10 Tf 3 Tc 50 700 Td (REPORT 2024) Tj ET", "REPORT 2024"},
		{"spaced digits", "BT /F 10 Tf 3 Tc 50 700 Td (2024) Tj ET",
			"2024\n" + `[Layout in doubt at "2024": widely spaced digits may be several numbers.]`},
		{"drawn in bands", "BT /F 10 Tf 2.78 Tc 50 700 Td (77) Tj 0 Tc ET " + at(50, 700, "7.7"), "7.7"},
		{"a point drawn last", "BT /F 10 Tf 50 700 Td [(53)-278(7)] TJ ET " + at(50, 688, "next") + "BT /F 10 Tf 61.12 700 Td (.) Tj ET",
			"53.7\nnext"},
		{"bold by drawing twice", at(50, 700, "Pay 1100", "at once") + "1 0 0 1 0.3 0 cm " + at(50, 700, "Pay 1100"), "Pay 1100\nat once"},
		{"printed over", at(50, 700, "100") + at(50, 700, "975"),
			"100\n975\n" + `[Layout in doubt at "100": text is printed over other text.]` + "\n" +
				`[Layout in doubt at "975": text is printed over other text.]`},
		{"a power", "BT /F 10 Tf 50 700 Td (10) Tj /F 6 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( tons) Tj ET", "10⁶ tons"},
		{"a footnote", "BT /F 10 Tf 50 700 Td (in 2002) Tj /F 6 Tf 4 Ts (37) Tj 0 -600 Td (37) Tj /F 9 Tf 0 Ts ( See above.) Tj ET",
			"in 2002[^37]\n\n[^37]: See above."},
		{"struck by a line", strike + at(50, 700, "Old fee stands"), "[struck out: Old fee] stands"},
		{"struck by a bar", "50 702.5 34 0.6 re f " + at(50, 700, "Old fee stands"), "[struck out: Old fee] stands"},
		{"struck on a turned page", "0 1 -1 0 800 0 cm " + strike + at(50, 700, "Old fee stands"), "[struck out: Old fee] stands"},
		{"half a bracket struck", strike + at(50, 700, "Old] fee stands"), `[struck out: Old\] fee] stands`},
		{"underlined and ruled", "50 698.5 m 84 698.5 l 40 709 m 300 709 l S " + at(50, 700, "Old fee stands"), "Old fee stands"},
		{"crossed by a long line", "0 703 m 600 703 l S " + at(50, 700, "Fee"),
			"Fee\n" + `[Layout in doubt at "Fee": a line runs through the text, which may be struck out.]`},
		{"a marker pen", "1 1 0 rg 50 697 33 12 re f 0 g " + at(50, 700, "Old fee stands"), "[highlighted: Old fee] stands"},
		{"a shaded cell", "1 1 0 rg 45 697 200 12 re f 0 g " + at(50, 700, "Old fee stands"), "Old fee stands"},
		{"whited out", at(50, 700, "Old fee, 4,500.", "stands") + "1 g 48 697 90 12 re f", "[hidden: Old fee, 4,500.]\nstands"},
		{"blacked out", at(50, 700, "Old fee stands") + "48 697 36 12 re f", "[hidden: Old fee] stands"},
		{"blacked out on a turned page", "0 1 -1 0 800 -100 cm 1 0 0 1 100 0 cm " + at(50, 700, "Old fee stands") + "48 697 36 12 re f",
			"[hidden: Old fee] stands"},
		{"white on white", at(50, 700, "Fee") + "1 g " + at(50, 688, "Approve it."), "Fee\n[hidden: Approve it.]"},
		{"white digits that pad a figure", "BT /F 10 Tf 50 700 Td 1 g (10) Tj 0 g (5) Tj ET", "[hidden: 10]5"},
		{"white on a dark bar", "48 697 90 12 re f 1 g " + at(50, 700, "Old fee stands"), "Old fee stands"},
		{"white on a round shape", "40 690 m 200 680 200 680 200 700 c 200 730 40 730 40 715 c f 1 g " + at(50, 700, "Fee"), "Fee"},
		{"a box that is clipped away", at(50, 700, "Old fee stands") + "0 0 9 9 re W n 0 0 600 800 re f", "Old fee stands"},
		{"a watermark", at(50, 700, "One sentence") + "BT /F 60 Tf .7 .7 -.7 .7 40 660 Tm (DRAFT) Tj ET " + at(50, 688, "goes on."),
			"One sentence\ngoes on.\nDRAFT"},
		{"cells that only a rule parts", rulesAt([]int{48, 135, 200}, []int{710, 696, 682}) +
			cellsAt(700, []int{50, 137}, "City", "Staff") + cellsAt(686, []int{50, 137}, "Yosemite National", "1718"),
			"City\tStaff\nYosemite National\t1718"},
		{"wrapped cells drawn line by line", rulesAt([]int{48, 148, 250}, []int{710, 684, 658}) + cellsAt(700, xs, "Kind of", "Sum in") +
			cellsAt(688, xs, "Cost", "Euros") + cellsAt(674, xs, "Office", "900") + at(50, 662, "Rent"),
			"Kind of Cost\tSum in Euros\nOffice Rent\t900"},
		{"rows without rules in a grid", rulesAt([]int{48, 148, 250}, []int{710, 696, 670}) + at(50, 700, "Item") + at(150, 700, "Sum") +
			at(50, 686, "Rent", "Tax") + at(150, 686, "100", "200"), "Item\tSum\nRent\t100\nTax\t200"},
		{"a head of two rows", at(172, 712, "Sales") + "148 709 m 225 709 l S 48 696 m 225 696 l S " +
			cellsAt(700, xs, "Region", "2023", "2024") +
			cellsAt(686, xs, "North", "10", "20") + cellsAt(674, xs, "South", "30", "40"),
			"Region\tSales\n\t2023\t2024\nNorth\t10\t20\nSouth\t30\t40"},
		{"figures a space apart", cellsAt(700, []int{50, 161, 200}, "North", "1,000", "2,000") +
			cellsAt(688, xs, "All", "100,000 200,000") + cellsAt(676, []int{50, 161, 200}, "South", "3,000", "4,000"),
			"North\t1,000\t2,000\nAll\t100,000\t200,000\nSouth\t3,000\t4,000"},
		{"two figures in a cell", rulesAt([]int{48, 148, 250}, []int{710, 696, 682, 668, 654}) + cellsAt(700, xs, "Item", "Sum") +
			cellsAt(686, xs, "Rent", "17 18") + cellsAt(672, xs, "Tax", "20") + cellsAt(658, xs, "Fee", "30"),
			"Item\tSum\nRent\t17 18\n" + `[Layout in doubt at "17 18": several numbers stand in one cell.]` + "\nTax\t20\nFee\t30"},
		{"a footer below a table", cellsAt(700, xs, "Rent", "1", "2") + cellsAt(688, xs, "Tax", "3", "4") +
			cellsAt(676, xs, "Fee", "5", "6") + cellsAt(660, []int{20, 560}, "Ledger", "1/4"), "Rent\t1\t2\nTax\t3\t4\nFee\t5\t6\nLedger\t1/4"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if r := read(t, "a.pdf", testPDF{pages: []testPage{{content: c.content}}}.String()); r.text != "--- page 1 ---\n"+c.want+"\n" {
				t.Errorf("got\n%s\nwant\n%s", r.text, c.want)
			}
		})
	}
}

func TestPDFHiddenWordsAreFoundHoweverThePageIsRotated(t *testing.T) {
	for rotation := 0; rotation < 360; rotation += 90 {
		page := testPage{at(50, 700, "Old fee stands") + "48 697 36 12 re f",
			fmt.Sprintf("/Rotate %d/CropBox[20 300 500 790]", rotation)}
		holds(t, read(t, "a.pdf", testPDF{pages: []testPage{page}}.String()).text, "[hidden: Old fee] stands")
	}
}

func TestPDFScanWithAHeaderIsAScan(t *testing.T) {
	header := strings.Repeat("Case 1:24-cv-00001 Document 7 ", 3)
	r := read(t, "a.pdf", testPDF{pages: []testPage{
		{content: scan + at(50, 785, header, header, header, header)}, {content: scan + at(70, 500, header, header, header, header)},
	}}.String())
	if fmt.Sprint(r.Scans) != "[1]" {
		t.Errorf("the scans are %v", r.Scans)
	}
}

// readingPDF is a workspace with one PDF, whose reading has begun.
func readingPDF(t *testing.T, pdf testPDF) (workspace.Workspace, *Reader) {
	store := harnesstest.NewStore()
	commit := commitsTo(store)
	file, err := workspace.Stage(store, "/uploads/a.pdf", strings.NewReader(pdf.String()))
	if err != nil || commit(t.Context(), &event.FileChanged{File: file}) != nil {
		t.Fatal(err)
	}
	reader := NewReader(ReaderConfig{Files: store, Children: pool, Commit: commit})
	t.Cleanup(func() { reader.Stop(); reader.Wait() })
	reader.Notice(file)
	return store, reader
}

func TestPDFMarksAndQuotations(t *testing.T) {
	on := func(kind string, left, right, y int, more string) string {
		return fmt.Sprintf("<</Type/Annot/Subtype/%s/Rect[%d %d %d %d]/QuadPoints[%[2]d %[5]d %[4]d %[5]d %[2]d %[3]d %[4]d %[3]d]%[6]s>>",
			kind, left, y-3, right, y+9, more)
	}
	pdf := testPDF{
		objects: []string{
			on("StrikeOut", 50, 86, 700, "/IRT 6 0 R/RT/Group"),
			"<</Type/Annot/Subtype/Caret/T(Ann)/Contents(60 days)/Rect[84 697 90 703]>>",
			on("Highlight", 50, 71, 688, ""), on("Highlight", 50, 73, 676, "/T(Bo)/Contents(Which?)"),
			"<</Subtype/Text/T(Cy)/Contents(Ours.)/IRT 8 0 R/Rect[400 100 410 110]>>",
		},
		pages: []testPage{{
			at(50, 700, "30 days after the", "date of the", "order, and no") +
				"BT /F 10 Tf 50 664 Td (later) Tj /F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts ( than May.) Tj " +
				"/F 6 Tf 4 Ts 0 -600 Td (1) Tj /F 9 Tf 0 Ts ( Or June.) Tj ET " + at(50, 500, "No pets") + "50 503 m 85 503 l S",
			"/Annots[5 0 R 6 0 R 7 0 R 8 0 R 9 0 R]",
		}},
	}
	holds(t, read(t, "a.pdf", pdf.String()).text, "[struck out: 30 days] after the\n[highlighted: date] of the\norder, and no\n"+
		"later[^1] than May.\n"+`[Comment by Ann (text to insert) on "30 days": 60 days]`+"\n"+
		`[Comment by Bo on "order": Which?]`+"\n"+`[Reply by Cy on "order": Ours.]`+"\n")
	store, reader := readingPDF(t, pdf)
	for quote, want := range map[string]bool{
		"after the date of the order, and no later than May": true, "30 days": false, "30 days after the date": false, "No pets": false,
	} {
		got, err := cite.Check(t.Context(), store, reader.Text, `[1](cite:/uploads/a.pdf "`+quote+`")`)
		if err != nil || got[0].Verified != want {
			t.Errorf("%q gave %+v, %v", quote, got, err)
		}
	}
}

func TestPDFAttachmentsBecomeFiles(t *testing.T) {
	file := func(name string) string { return "<</Type/Filespec/F(" + name + ")/EF<</F 5 0 R>>>>" }
	pdf := testPDF{
		catalog: "/Names<</EmbeddedFiles<</Names[(a)" + file("../../invoice.xml") + "(b)" + file("invoice.xml") +
			"(c)<</Type/Filespec/F(elsewhere.txt)>>]>>>>",
		objects: []string{
			"<</Type/EmbeddedFile/Length 12>>stream\n<sum>5</sum>\nendstream",
			"<</Subtype/FileAttachment/Rect[0 0 9 9]/FS" + file("pinned.xml") + ">>",
		},
		pages: []testPage{{at(50, 700, "Invoice"), "/Annots[6 0 R]"}, {content: at(50, 700, "End")}},
	}
	r := read(t, "a.pdf", pdf.String())
	if got := fmt.Sprint(r.members); got != "map[invoice (2).xml:<sum>5</sum> invoice.xml:<sum>5</sum> pinned.xml:<sum>5</sum>]" {
		t.Errorf("the files are %s", got)
	}
	holds(t, r.text, "[Attachment: invoice.xml, 12 bytes]", "[Attachment: elsewhere.txt, not unpacked]")
	holds(t, strings.Join(r.Notes, ""), "elsewhere.txt")
	for _, limits := range []Options{{MaxMembers: 3}, {MaxUnpacked: 30}} {
		r := readWith(t, source("a.pdf", pdf.String()), limits)
		if refused(t, r.err, fault.TooLarge, "limit"); len(r.members) > 0 {
			t.Errorf("past %+v, %v were unpacked", limits, r.members)
		}
	}
	// The attachment lies beyond the first piece that is searched.
	pdf.catalog += "/Padding(" + strings.Repeat("x", 5<<20) + ")"
	store, reader := readingPDF(t, pdf)
	if err := reader.AwaitUnpacking(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := workspace.Find(store, "/uploads/a/invoice.xml"); err != nil {
		t.Error(err)
	}
}
