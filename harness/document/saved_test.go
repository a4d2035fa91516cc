package document

import (
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/xlsx"
)

func contentTypes(main, kind string) string {
	return `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Override PartName="` + main + `" ContentType="` + kind + `"/></Types>`
}

func related(kind string, targets ...string) string {
	var list strings.Builder
	list.WriteString(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`)
	for i, target := range targets {
		fmt.Fprintf(&list, `<Relationship Id="r%d" Target="%s" `+
			`Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s"/>`, i, target, kind)
	}
	return list.String() + `</Relationships>`
}

// binaryWorkbook is an xlsb whose formulas are all NOW(). LibreOffice cannot write one.
func binaryWorkbook() string {
	record := func(kind uint64, values ...any) string {
		body := packed(values...)
		return string(binary.AppendUvarint(binary.AppendUvarint(nil, kind), uint64(len(body)))) + body
	}
	counted := func(text string) string { return packed(uint32(len(text)), wide(text)) }
	worksheet := func(cells string) string {
		return record(129) + record(145) + record(xlsbRow, make([]byte, 17)) + cells + record(146) + record(130)
	}
	now := packed(uint16(0), uint32(3), "\x41\x4A\x00", uint32(0))
	return zipped(
		"[Content_Types].xml", contentTypes("/xl/workbook.bin", "application/vnd.ms-excel.sheet.binary.macroEnabled.main"),
		"_rels/.rels", related("officeDocument", "xl/workbook.bin"), "xl/_rels/workbook.bin.rels", related("worksheet", "a.bin", "b.bin"),
		"xl/workbook.bin", record(131)+record(143)+record(xlsbSheet, []uint32{0, 1}, counted("r0"), counted("First"))+
			record(xlsbSheet, []uint32{0, 2}, counted("r1"), counted("Second"))+record(144)+record(132),
		"xl/a.bin", worksheet(record(5, []uint32{0, 0}, 0.1)),
		"xl/b.bin", worksheet(record(xlsbNumber, []uint32{0, 0}, 777.25, now)+record(xlsbText, []uint32{1, 0}, counted("saved"), now)+
			record(xlsbNumber, []uint32{2, 0}, 1554.5, now)))
}

func xlsRecord(kind uint16, values ...any) string {
	body := packed(values...)
	return packed(kind, uint16(len(body)), body)
}

// xlsRecords has one sheet, with a chart before its cells.
func xlsRecords(cells ...string) string {
	begin, end := xlsRecord(0x0809, []uint16{0x0600, 0, 0, 0}), xlsRecord(xlsEnd)
	return begin + xlsRecord(xlsSheet, uint32(len(begin)+8+len(end))) + end + begin + begin + end + strings.Join(cells, "") + end
}

func xlsResult(column uint16, value any) string {
	return xlsRecord(xlsFormula, []uint16{2, column, 0}, value, uint64(0))
}

var everyXLSResult = xlsRecords(xlsResult(0, -1.5), xlsResult(1, "\x01\x00\x01\x00\x00\x00\xFF\xFF"),
	xlsResult(2, "\x02\x00\x07\x00\x00\x00\xFF\xFF"),
	xlsResult(3, "\x00\x00\x00\x00\x00\x00\xFF\xFF"), xlsRecord(xlsString, uint16(3), "\x00f\xFC"),
	xlsRecord(xlsContinue, "\x01", wide("売")))

var everyODSResult = flat("spreadsheet", "", `<table:calculation-settings><table:null-date table:date-value="1904-01-01"/>`+
	`</table:calculation-settings><table:table><table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>`+
	`<table:table-row><table:covered-table-cell table:number-columns-repeated="2"/>`+
	`<table:table-cell table:formula="a" office:value-type="date" office:date-value="1904-01-03T12:00:00"/>`+
	`<table:table-cell table:formula="a" office:value-type="time" office:time-value="-PT36H00M00S" table:number-columns-repeated="2"/>`+
	`<table:table-cell table:formula="a" office:value-type="string"><office:annotation><text:p>remark</text:p></office:annotation>`+
	`<text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p><text:p>c</text:p></table:table-cell>`+
	`<table:table-cell table:formula="a" office:value-type="float" office:value="0"><text:p>#DIV/0!</text:p></table:table-cell>`+
	`<table:table-cell table:formula="a" table:number-matrix-rows-spanned="1" table:number-matrix-columns-spanned="2" `+
	`office:value-type="boolean" office:boolean-value="true"/><table:table-cell office:value-type="float" office:value="5"/>`+
	`<table:table-cell office:value-type="float" office:value="6"/><table:table-cell table:formula="a"/></table:table-row></table:table>`)

func TestSavedResults(t *testing.T) {
	check := func(got xlsx.Results, err error, firstColumn int, results ...xlsx.Result) {
		t.Helper()
		want := xlsx.Results{}
		for i, result := range results {
			want[xlsx.Place{Row: 3, Column: firstColumn + i}] = result
		}
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	number, yes, failure := xlsx.NumberResult, xlsx.BoolResult(true), xlsx.Result{Type: "e", Value: "#DIV/0!"}
	got, err := savedInXLS([]byte(compound(streams{"Workbook": everyXLSResult})))
	check(got, err, 0, number(-1.5), yes, failure, xlsx.TextResult("fü売"))
	got, err = savedInFlatODS([]byte(everyODSResult))
	check(got, err, 2, number(2.5), number(-1.5), number(-1.5), xlsx.TextResult("a  b\nc"), failure, yes, number(5))
	got, err = savedInXLS([]byte(xlsRecords(xlsResult(0, 0.0), xlsResult(1, "\x03\x00\x00\x00\x00\x00\xFF\xFF"))))
	check(got, err, 0) // a library's placeholders
	for size := 9; size < len(everyXLSResult); size++ {
		if _, err := savedInXLS([]byte(everyXLSResult[:size])); err == nil && size > 12 {
			t.Errorf("a workbook cut after %d bytes passes for whole", size)
		}
	}
}

func TestPasswordsAndAMissingLibreOfficeAreNamed(t *testing.T) {
	for _, content := range []string{
		compound(streams{"WordDocument": packed([]uint16{0xA5EC, 193, 0, 0, 0, 0x0100})}),
		compound(streams{"PowerPoint Document": "", "Current User": packed([]uint32{0, 0, 20, 0xF3D1C4DF})}),
		zipped("mimetype", "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml", "<manifest:encryption-data/>"),
	} {
		refused(t, readWith(t, source("a.doc", content), Options{}).err, fault.Invalid, "password")
	}
	for name, content := range map[string]string{"(.fods)": everyODSResult, "(.xls)": everyXLSResult, "(.xlsb)": binaryWorkbook()} {
		refused(t, readWith(t, source("a.doc", content), Options{}).err, fault.Invalid, name, "apt install libreoffice", "as .xlsx")
	}
}

func FuzzSavedResults(f *testing.F) {
	for _, seed := range []string{everyXLSResult, everyODSResult, binaryWorkbook()} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		if saved := map[string]func([]byte) (xlsx.Results, error){
			"xls": savedInXLS, "xlsb": savedInXLSB, "fods": savedInFlatODS,
		}[sniff(data, "")]; saved != nil {
			_, _ = saved(data) // it may refuse, but not panic
		}
	})
}
