package document

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

func withLibreOffice(t *testing.T) Programs {
	path, err := exec.LookPath("soffice")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("LibreOffice (soffice) is not installed")
	}
	return Programs{LibreOffice: path}
}

var flatFilters = map[string]string{
	"text": "OpenDocument Text Flat XML", "spreadsheet": "OpenDocument Spreadsheet Flat XML",
	"presentation": "OpenDocument Presentation Flat XML",
}

func flat(kind, head, body string) string {
	var spaces strings.Builder
	spaces.WriteString(`xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"`)
	for pair := range strings.FieldsSeq("office:1.0 text:1.0 table:1.0 style:1.0 of:1.2 draw=drawing:1.0 svg=svg-compatible:1.0") {
		name, _, _ := strings.Cut(strings.Replace(pair, "=", ":", 1), ":")
		fmt.Fprintf(&spaces, ` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s"`, name, strings.TrimPrefix(pair, name+"="))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?><office:document %s office:version="1.2" `+
		`office:mimetype="application/vnd.oasis.opendocument.%s">`+
		`%s<office:body><office:%[2]s>%[4]s</office:%[2]s></office:body></office:document>`,
		spaces.String(), kind, head, body)
}

func savedAs(t *testing.T, p Programs, kind, content, extension string) string {
	t.Helper()
	saved, err := p.Convert(t.Context(), Conversion{Source: []byte(content), From: flatFilters[kind], To: extension})
	if err != nil {
		t.Fatal(err)
	}
	return string(saved)
}

// readConverted reads a file under a wrong name, and checks that what is kept of it reads the same without LibreOffice.
func readConverted(t *testing.T, p Programs, content string) reading {
	t.Helper()
	var kept bytes.Buffer
	r := readWith(t, source("a.pdf", content), Options{Programs: p, Derived: func(kind string, content io.Reader) (err error) {
		if kind == event.Converted {
			_, err = kept.ReadFrom(content)
		}
		return err
	}})
	if r.err != nil {
		t.Fatal(r.err)
	}
	if again := read(t, "a", kept.String()); again.text != r.text {
		t.Errorf("what was kept reads\n%s\nand not\n%s", again.text, r.text)
	}
	return r
}

const struckStyle = `<office:automatic-styles><style:style style:name="S" style:family="text">` +
	`<style:text-properties style:text-line-through-style="solid"/></style:style></office:automatic-styles>`

func TestLibreOfficeTextReadsTheSameInEachFormat(t *testing.T) {
	p := withLibreOffice(t)
	const by = `<office:change-info><dc:creator>Ann</dc:creator><dc:date>2024-01-02T03:04:00</dc:date></office:change-info>`
	contract := flat("text", struckStyle, `<text:tracked-changes>`+
		`<text:changed-region text:id="d"><text:deletion>`+by+`<text:p>30</text:p></text:deletion></text:changed-region>`+
		`<text:changed-region text:id="i"><text:insertion>`+by+`</text:insertion></text:changed-region></text:tracked-changes>`+
		`<text:p>Pay in <text:change text:change-id="d"/>`+
		`<text:change-start text:change-id="i"/>60<text:change-end text:change-id="i"/> days, `+
		`<text:span text:style-name="S">net</text:span> für 売上.</text:p>`+
		`<table:table><table:table-column table:number-columns-repeated="2"/>`+
		strings.Repeat(`<table:table-row><table:table-cell><text:p>9</text:p></table:table-cell>`+
			`<table:table-cell><text:p>1.234,50 €</text:p></table:table-cell></table:table-row>`, 2)+`</table:table><text:p>End</text:p>`)
	const want = "Pay in [deleted by Ann: 30][inserted by Ann: 60] days, [struck out: net] für 売上.\n\n" +
		"| 9 | 1.234,50 € |\n|---|---|\n| 9 | 1.234,50 € |\n\nEnd\n"
	for _, extension := range []string{"doc", "rtf", "ott"} {
		content := savedAs(t, p, "text", contract, extension)
		if r := readConverted(t, p, content); strings.TrimSpace(r.text) != strings.TrimSpace(want) || len(r.Notes) > 0 {
			t.Errorf("as %s, it reads\n%s%q", extension, r.text, r.Notes)
		}
		refused(t, readWith(t, source("a."+extension, content[:len(content)*2/3]), Options{Programs: p}).err, fault.Invalid, "damaged")
	}
	letter := readConverted(t, p, flat("text", "", `<text:p><text:date text:date-value="2001-02-03">3.2.2001</text:date></text:p>`))
	holds(t, strings.Join(letter.Notes, ""), "fields for today's date")
}

func TestLibreOfficeNamesHiddenSections(t *testing.T) {
	p := withLibreOffice(t)
	lease := flat("text", "", `<text:section text:name="a"><text:p>Rent</text:p>`+
		`<text:section text:name="b" text:display="none"><text:p>Pets</text:p><text:p>may stay.</text:p></text:section></text:section>`)
	for _, content := range []string{lease, savedAs(t, p, "text", lease, "odt")} {
		holds(t, strings.Join(readConverted(t, p, content).Notes, ""), `without a mark: "Pets may stay.".`)
	}
}

func TestLibreOfficeSlides(t *testing.T) {
	p := withLibreOffice(t)
	slides := flat("presentation", struckStyle, `<draw:page><draw:frame svg:x="1cm" svg:y="1cm" svg:width="9cm" svg:height="2cm">`+
		`<draw:text-box><text:p>Größe 売上<text:page-number/></text:p></draw:text-box></draw:frame></draw:page>`)
	for _, content := range []string{slides, savedAs(t, p, "presentation", slides, "ppt")} {
		if r := readConverted(t, p, content); strings.TrimSpace(r.text) != "--- slide 1 ---\n\nGröße 売上" {
			t.Errorf("got %q", r.text)
		}
	}
}

func flatSheet(name string, cells ...string) string {
	return `<table:table table:name="` + name + `"><table:table-row><table:table-cell ` + strings.Join(cells, "/><table:table-cell ") +
		`/></table:table-row></table:table>`
}

func TestLibreOfficeKeepsSavedValues(t *testing.T) {
	p := withLibreOffice(t)
	const number, words = ` office:value-type="float" office:value=`, ` office:value-type="string" office:string-value=`
	book := flat("spreadsheet", "", flatSheet("First", number+`"0.1"`)+flatSheet("Second",
		`table:formula="of:=NOW()*0+1000+234.5"`+number+`"777.25"`,
		`table:formula="of:=LOWER(&quot;SAVED&quot;)"`+words+`"saved"`,
		`table:formula="of:=[.A1]*2"`+number+`"1554.5"`))
	// LibreOffice saves its own results, so those of another day are put in their place.
	old := strings.NewReplacer(packed(1234.5), packed(777.25), packed(2469.0), packed(1554.5)).
		Replace(savedAs(t, p, "spreadsheet", book, "xls"))
	for _, content := range []string{book, old, binaryWorkbook()} {
		r := readConverted(t, p, content)
		holds(t, r.text, "--- sheet Second ---", "| 1 | 0.1 |", "| 1 | 777.25 | saved | 1554.5 |")
		if content != old && len(r.Notes) > 0 { // in an .xls, LibreOffice may have saved no text
			t.Errorf("got the notes %q", r.Notes)
		}
	}
}

func uncalculated() string {
	const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const main = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relations + `"`
	return zipped(
		"[Content_Types].xml", contentTypes("/xl/workbook.xml", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"),
		"_rels/.rels", related("officeDocument", "xl/workbook.xml"), "xl/_rels/workbook.xml.rels", related("worksheet", "a.xml"),
		"xl/workbook.xml", `<workbook `+main+`><sheets><sheet name="S" sheetId="1" r:id="r0"/></sheets></workbook>`,
		"xl/a.xml", `<worksheet `+main+`><sheetData><row r="1"><c r="A1"><f>NOW()</f><v>7</v></c><c r="B1"><f>A1*2</f></c>`+
			`<c r="C1"><f>IFERROR(NOSUCH(A1),0)</f></c><c r="D1"><f>SUM(A1:C1)</f></c></row></sheetData></worksheet>`)
}

func TestLibreOfficeCalculates(t *testing.T) {
	r := readConverted(t, withLibreOffice(t), uncalculated())
	holds(t, r.text, "| 1 | 7 | 14 | =IFERROR(NOSUCH(A1),0) [", "| =SUM(A1:C1) [")
	holds(t, strings.Join(r.Notes, ""), "LibreOffice computed when the file was read: 1 (S!B1)", "2 (S!C1, S!D1)")
}

func TestAFailingConverterIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	path := filepath.Join(t.TempDir(), "soffice")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho std::bad_alloc; exit 3"), 0o700); err != nil {
		t.Fatal(err)
	}
	failing := Options{Programs: Programs{LibreOffice: path}}
	refused(t, readWith(t, source("a.rtf", `{\rtf1 a}`), failing).err, fault.Invalid, "std::bad_alloc exit status 3", "memory limit")
	refused(t, readWith(t, source("a.xls", xlsRecords(xlsRecord(xlsPassword))), failing).err, fault.Invalid, "password")
	r := readWith(t, source("a.xlsx", uncalculated()), failing)
	holds(t, r.text+strings.Join(r.Notes, ""), "| 1 | 7 | =A1*2 [", "could not be calculated. LibreOffice failed")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho source file could not be loaded"), 0o700); err != nil {
		t.Fatal(err)
	}
	holds(t, strings.Join(readWith(t, source("a.xlsx", uncalculated()), failing).Notes, ""), "cannot open the file.")
}
