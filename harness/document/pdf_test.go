package document

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
)

// testPage is a page's drawing, and more entries for its dictionary.
type testPage struct{ content, entries string }

// testPDF has a font /F, a font /G that maps no glyph to a letter, and from object 5 on the given objects.
type testPDF struct {
	pages            []testPage
	objects          []string
	catalog, trailer string
}

func (p testPDF) String() string {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + p.catalog + ">>", "",
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>>>",
		"<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X" +
			"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/DW 500>>]>>",
	}, p.objects...)
	var kids []byte
	for _, page := range p.pages {
		objects = append(objects, fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(page.content), page.content),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R/G 4 0 R>>>>/Contents %d 0 R%s>>",
				len(objects)+1, page.entries))
		kids = fmt.Appendf(kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(p.pages), kids)
	file, table := bytes.NewBufferString("%PDF-1.4\n"), ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, table, p.trailer, file.Len())
	return file.String()
}

// at draws lines downwards from a point.
func at(x, y int, lines ...string) (content string) {
	for i, line := range lines {
		content += fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", x, y-12*i, line)
	}
	return content
}

const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"

func TestPDFReadingOrder(t *testing.T) {
	left := []string{"The first column begins here and then", "runs on over several lines of prose that",
		"belong together, whatever stands on", "the other side of the gutter, until it", "comes to its end at the very bottom."}
	right := []string{"Only then does the second one start,", "which has its own story to tell and also",
		"takes a few lines to do so, since it is", "rather fond of words, as columns are,", "and so it also ends on the fifth line."}
	columns, across := strings.Join(left, "\n")+"\n\n"+strings.Join(right, "\n"), ""
	for i := range left {
		across += at(50, 700-12*i, left[i]) + at(320, 700-12*i, right[i])
	}
	const table = "Name\tCity\tSum\nAlpha\tBonn\t10\nBeta\tUlm\t200\nGamma\tKiel\t3"
	byColumn := at(50, 500, "Name", "Alpha", "Beta", "Gamma") + at(150, 500, "City", "Bonn", "Ulm", "Kiel") +
		at(250, 500, "Sum", "10", "200", "3")
	cases := []struct {
		name string
		page testPage
		want string
	}{
		{"columns", testPage{content: at(50, 700, left...) + at(320, 700, right...)}, columns},
		{"columns drawn across", testPage{content: across}, columns},
		{"table drawn by column", testPage{content: byColumn}, table},
		{"turned left", testPage{"0 1 -1 0 600 0 cm " + byColumn, "/Rotate 90"}, table},
		{"turned right", testPage{"0 -1 1 0 0 800 cm " + byColumn, "/Rotate 270"}, table},
		{"upside down", testPage{"-1 0 0 -1 600 800 cm " + byColumn, "/Rotate 180"}, table},
		{"shown sideways", testPage{byColumn, "/Rotate 90"}, table},
		{"turned without a word", testPage{content: "0 1 -1 0 600 0 cm " + byColumn}, table},
		{"wrapped and empty cells", testPage{content: at(50, 700, "Item") + at(200, 700, "Debit") + at(300, 700, "Credit") +
			at(50, 686, "Rent for", "the office") + at(200, 686, "900") + at(50, 660, "Refund") + at(300, 660, "40")},
			"Item\tDebit\tCredit\nRent for the office\t900\nRefund\t\t40"},
		{"title drawn last", testPage{content: at(50, 600, "Body") + at(50, 700, "Title")}, "Title\n\nBody"},
		{"values drawn last", testPage{content: at(50, 700, "Name:") + at(50, 686, "Town:") + at(150, 700, "Ada") +
			at(150, 686, "Ulm")}, "Name:\tAda\nTown:\tUlm"},
		{"ligatures and hyphens", testPage{content: at(50, 700, `the \001rst inter-`, "national third-",
			"party deal of a third-party firm")},
			"the first international\nthird-party\ndeal of a third-party firm"},
		{"justified", testPage{content: "BT /F 10 Tf 50 700 Td [(nnn)-2000(nnn)-2000(nnn)-2000(nnn)]TJ ET " +
			at(50, 688, "nnnnnnnnnnnnnnnnnnnnnnn")}, "nnn nnn nnn nnn\nnnnnnnnnnnnnnnnnnnnnnnn"},
		{"spaces as distances", testPage{content: "BT /F 10 Tf 50 700 Td [(ke)20(rned)-300(words)]TJ ET"}, "kerned words"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if r := read(t, "a.pdf", testPDF{pages: []testPage{c.page}}.String()); r.text != "--- page 1 ---\n"+c.want+"\n" ||
				len(r.Notes) > 0 {
				t.Errorf("got %v and\n%s\nwant\n%s", r.Notes, r.text, c.want)
			}
		})
	}
}

func TestPDFSaysWhichPagesLackText(t *testing.T) {
	glyphs := "BT /G 10 Tf 50 700 Td <0037004B004C00560003004C0056000300510052005700030057004800 5B0057> Tj ET"
	r := read(t, "misnamed.docx", testPDF{pages: []testPage{
		{content: at(50, 700, "Words")}, {content: scan}, {content: scan}, {}, {content: glyphs},
		{content: scan + at(50, 20, "Stamp")}, {content: scan},
	}}.String())
	holds(t, r.text, "--- page 2 ---\n[This page has no text layer", "--- page 4 ---\n[This page is blank.]",
		"--- page 5 ---\n[This page's text cannot be decoded", "Stamp\n[Most of")
	holds(t, strings.Join(r.Notes, "\n"), "Pages 2-3, 7 of 7: no text layer", "Page 5 of 7", "Page 6 of 7", "view_image {file_path, pages}")
	holds(t, strings.Join(r.progress, "\n"), "Page 1 of 7")
	if len(r.Sections) != 7 || strings.Split(r.text, "\n")[r.Sections[6].Line-1] != "--- page 7 ---" {
		t.Errorf("the sections are %v", r.Sections)
	}
	if r := read(t, "scan.pdf", testPDF{pages: []testPage{{content: scan}}}.String()); len(r.Sections) != 1 || len(r.Notes) != 1 {
		t.Errorf("a whole scan gave %+v", r)
	}
}

func TestPDFPagesKeepTheirOrder(t *testing.T) {
	var pdf testPDF
	var want []string
	for page := 1; page <= 21; page++ {
		pdf.pages = append(pdf.pages, testPage{content: at(50, 700, fmt.Sprint("Text ", page))})
		want = append(want, fmt.Sprintf("--- page %d ---\nText %[1]d\n", page))
	}
	if r := read(t, "a.pdf", pdf.String()); r.text != strings.Join(want, "\n") {
		t.Errorf("got:\n%s", r.text)
	}
}

func TestPDFThatOpensDespiteDamageSaysSo(t *testing.T) {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.NoCompression)
	_, _ = io.WriteString(w, at(50, 700, "Pay 100"))
	w.Close()
	whole := testPDF{
		objects: []string{fmt.Sprintf("<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream", packed.Len(), &packed)},
		pages:   []testPage{{entries: "/Contents 5 0 R"}},
	}.String()
	if r := read(t, "a.pdf", whole); len(r.Notes) > 0 || !strings.Contains(r.text, "Pay 100") {
		t.Errorf("the sound file gave %+v", r)
	}
	for _, content := range []string{strings.Replace(whole, "Pay 100", "Pay 900", 1), strings.Split(whole, "startxref")[0]} {
		holds(t, strings.Join(read(t, "a.pdf", content).Notes, ""), "damaged or incomplete")
	}
}

func TestPDFFieldsAndComments(t *testing.T) {
	r := read(t, "form.pdf", testPDF{
		catalog: "/AcroForm<</Fields[5 0 R 6 0 R 7 0 R]>>",
		objects: []string{
			"<</Subtype/Widget/FT/Tx/T(f1)/TU(Full name)/V(Ada King)/Rect[150 697 300 710]>>",
			"<</Subtype/Widget/FT/Btn/T(agreed)/V/Yes/AS/Yes/AP<</N<</Yes 9 0 R>>>>/Rect[150 597 160 610]>>",
			"<</Subtype/Widget/FT/Btn/T(news)/V/Off/AS/Off/Rect[250 597 260 610]>>",
			"<</Subtype/Text/T(Legal)/Contents(Too low?)/Rect[400 597 410 610]>>", "<</Length 0>>stream\n\nendstream",
		},
		pages: []testPage{{at(50, 700, "Name") + at(50, 600, "Terms"), "/Annots[5 0 R 6 0 R 7 0 R 8 0 R]"}, {content: at(50, 700, "End")}},
	}.String())
	holds(t, r.text, "Name\n[Field Full name: Ada King]\n\nTerms\n[Field agreed: Yes]\n[Comment by Legal: Too low?]\n", "End")
}

func TestPDFThatCannotBeOpened(t *testing.T) {
	pdf := testPDF{pages: []testPage{{content: at(50, 700, "Words")}}}
	refused(t, readWith(t, source("a.pdf", pdf.String()[:90]), Options{}).err, fault.Invalid, "PDF is damaged", "Upload it again",
		"application/pdf, 90 bytes")
	hash := strings.Repeat("ab", 32)
	pdf.trailer = "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<" + hash + ">/U<" + hash + ">>>"
	refused(t, readWith(t, source("a.pdf", pdf.String()), Options{}).err, fault.Invalid, "needs a password", "upload")
}

func pictureOf(t *testing.T, name, content string, page int) image.Image {
	t.Helper()
	mediaType, data, err := Picture(t.Context(), pool, source(name, content), page)
	if err != nil {
		t.Fatal(err)
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil || mediaType != "image/"+format {
		t.Fatalf("got %s for %s: %v", mediaType, format, err)
	}
	return picture
}

func TestPictureOfAPage(t *testing.T) {
	pdf := testPDF{pages: []testPage{{}, {"1 0 0 rg 0 0 300 400 re f", "/Rotate 90/Group<</S/Transparency>>"}}}.String()
	picture := pictureOf(t, "a.pdf", pdf, 2)
	if got := fmt.Sprint(picture.Bounds().Max, picture.At(10, 10),
		picture.At(1500, 1100)); got != "(1600,1200) {255 0 0 255} {255 255 255 255}" {
		t.Errorf("size, corner and paper are %s", got)
	}
	_, _, err := Picture(t.Context(), pool, source("a.pdf", pdf), 3)
	refused(t, err, fault.Invalid, "no page 3", "1 to 2")
	_, _, err = Picture(t.Context(), pool, source("a.html", "<p>x"), 1)
	refused(t, err, fault.Invalid, "HTML page", "read_file")
}

// BenchmarkPDF reads the file that the variable PDF names, else 300 pages of its own, and compares with pdftotext if that is there.
func BenchmarkPDF(b *testing.B) {
	var made testPDF
	for range 300 {
		made.pages = append(made.pages, testPage{content: at(40, 760,
			strings.Split(strings.Repeat("the quarterly figures of each region were reviewed and then filed with the board of "+
				"trustees\n", 50), "\n")...)})
	}
	content, path := made.String(), filepath.Join(b.TempDir(), "a.pdf")
	if name := os.Getenv("PDF"); name != "" {
		data, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		content = string(data)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.Fatal(err)
	}
	b.Run("werkbank", func(b *testing.B) {
		read(b, "a.pdf", content)
		before := spent(b, pool)
		for b.Loop() {
			read(b, "a.pdf", content)
		}
		b.ReportMetric(float64((spent(b, pool)-before).Milliseconds())/float64(b.N), "cpu-ms/op")
	})
	b.Run("pdftotext", func(b *testing.B) {
		var used time.Duration
		for b.Loop() {
			command := exec.Command("pdftotext", path, "-")
			command.Stdout = io.Discard
			if err := command.Run(); err != nil {
				b.Skip(err)
			}
			used += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		}
		b.ReportMetric(float64(used.Milliseconds())/float64(b.N), "cpu-ms/op")
	})
}

// spent is the processor time of the warm child.
func spent(b *testing.B, pool *child.Pool) time.Duration {
	c, err := pool.Start(b.Context(), child.Kind{Name: parser.Name, Memory: Source{}.call(nil).Memory, Idle: parser.Idle}, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer c.Release()
	used, _ := c.CPUTime()
	return used
}
