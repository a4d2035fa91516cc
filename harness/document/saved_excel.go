package document

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// This file finds the saved results of formulas in Excel's binary formats, and nothing else of them.

var little = binary.LittleEndian

var errEncryptedRecords = errors.New("the workbook's records are encrypted")

var excelErrors = map[byte]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}

func errorResult(code byte) xlsx.Result {
	return xlsx.Result{Type: "e", Value: cmp.Or(excelErrors[code], "#N/A")}
}

func floatResult(b []byte) xlsx.Result {
	return xlsx.NumberResult(math.Float64frombits(little.Uint64(b)))
}

func fromUTF16(b []byte) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = little.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}

// The records of [MS-XLS] that matter here. Excel 2 to 4 number some of them otherwise.
const (
	xlsFormula, xlsFormula3, xlsFormula4 = 0x0006, 0x0206, 0x0406
	xlsString, xlsString2                = 0x0207, 0x0007
	xlsBegin, xlsContinue, xlsEnd        = 0x0809, 0x003C, 0x000A
	xlsPassword, xlsCodePage, xlsSheet   = 0x002F, 0x0042, 0x0085
	xlsWriter                            = 0x005C
)

var xlsLeastSize = map[uint16]int{
	xlsFormula: 15, xlsFormula3: 15, xlsFormula4: 15, xlsString: 2, xlsString2: 1, xlsCodePage: 2, xlsSheet: 4, xlsBegin: 2,
}

// xlsReader goes through the records of a workbook's stream.
type xlsReader struct {
	results      xlsx.Results
	sheets       map[int]int // by where their records start
	sheet, depth int         // a chart's records are nested in those of its sheet
	excel2       bool
	unicode      bool
	byCalc       bool // it was saved by LibreOffice
	codePage     int
	awaitsText   xlsx.Place // the latest formula
	text         []byte     // its result so far, in UTF-16
	inText       bool
}

func savedInXLS(data []byte) (xlsx.Results, error) {
	if !isBareXLS(data) {
		storage, err := mscfb.New(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if data, err = readStream(topStream(storage, "Workbook", "Book"), len(data)); err != nil {
			return nil, err
		}
	}
	r := xlsReader{results: xlsx.Results{}, sheets: map[int]int{}, codePage: 1252}
	for at := 0; at+4 <= len(data); {
		kind, end := little.Uint16(data[at:]), at+4+int(little.Uint16(data[at+2:]))
		switch {
		case kind == xlsPassword:
			return nil, errEncryptedRecords
		case end <= len(data) && end-at-4 >= xlsLeastSize[kind]:
			r.record(at, kind, data[at+4:end])
		case r.depth > 0:
			return nil, io.ErrUnexpectedEOF
		}
		at = end
	}
	if r.depth > 0 || len(r.sheets) > 0 {
		return nil, io.ErrUnexpectedEOF // LibreOffice would show what is left, without a word
	}
	if r.byCalc { // it saves 0 in place of many a text
		maps.DeleteFunc(r.results, func(_ xlsx.Place, result xlsx.Result) bool { return result == xlsx.NumberResult(0) })
	}
	return r.results.WithoutPlaceholders(), nil
}

func (r *xlsReader) record(at int, kind uint16, body []byte) {
	r.inText = r.inText && kind == xlsContinue
	if sheet, starts := r.sheets[at]; starts {
		r.sheet, r.depth = sheet, 0
		delete(r.sheets, at)
	}
	switch kind {
	case 0x0009, 0x0209, 0x0409, xlsBegin: // by version
		if at == 0 {
			r.excel2, r.unicode = kind == 0x0009, kind == xlsBegin && little.Uint16(body) == 0x0600
		}
		r.depth++
	case xlsEnd:
		r.depth--
	case xlsWriter:
		r.byCalc = bytes.HasPrefix(body, []byte("\x04\x00\x00Calc"))
	case xlsCodePage:
		r.codePage = int(little.Uint16(body))
	case xlsSheet:
		r.sheets[int(little.Uint32(body))] = len(r.sheets)
	case xlsFormula, xlsFormula3, xlsFormula4:
		r.formula(body)
	case xlsString2:
		r.results[r.awaitsText] = xlsx.TextResult(fromCodePage(body[1:], r.codePage))
	case xlsString:
		r.text, r.inText = nil, true
		r.addText(body[2:])
	case xlsContinue:
		if r.inText {
			r.addText(body)
		}
	}
}

func (r *xlsReader) formula(body []byte) {
	place := xlsx.Place{Sheet: r.sheet, Row: int(little.Uint16(body)) + 1, Column: int(little.Uint16(body[2:]))}
	value := body[6:14]
	if r.excel2 {
		value = body[7:15]
	}
	const boolean, failure = 1, 2
	switch {
	case little.Uint16(value[6:]) != 0xFFFF:
		r.results[place] = floatResult(value)
	case value[0] == boolean:
		r.results[place] = xlsx.BoolResult(value[2] != 0)
	case value[0] == failure:
		r.results[place] = errorResult(value[2])
	default: // a text follows in a record of its own, unless it is empty
		r.results[place], r.awaitsText = xlsx.TextResult(""), place
	}
}

func (r *xlsReader) addText(piece []byte) {
	switch {
	case !r.unicode:
		r.results[r.awaitsText] = xlsx.TextResult(fromCodePage(piece, r.codePage))
		return
	case len(piece) == 0:
	case piece[0]&1 != 0:
		r.text = append(r.text, piece[1:]...)
	default: // the high bytes are left out
		for _, low := range piece[1:] {
			r.text = append(r.text, low, 0)
		}
	}
	r.results[r.awaitsText] = xlsx.TextResult(fromUTF16(r.text))
}

// The records of [MS-XLSB] that matter here.
const (
	xlsbRow, xlsbText, xlsbNumber, xlsbBool, xlsbError = 0, 8, 9, 10, 11
	xlsbSheet                                          = 156
)

var xlsbLeastSize = map[uint64]uint64{xlsbRow: 4, xlsbText: 12, xlsbNumber: 16, xlsbBool: 9, xlsbError: 9, xlsbSheet: 12}

func savedInXLSB(data []byte) (xlsx.Results, error) {
	file, err := open(data)
	if err != nil {
		return nil, err
	}
	workbook := file.Part("xl/workbook.bin")
	var ids []string
	err = eachXLSBRecord(workbook, func(kind uint64, body []byte) {
		if kind == xlsbSheet {
			ids = append(ids, xlsbString(body[8:]))
		}
	})
	results := xlsx.Results{}
	for sheet, id := range ids {
		if related := workbook.ByID(id); related.Kind == "worksheet" {
			err = errors.Join(err, savedInXLSBSheet(related.Part, sheet, results))
		}
	}
	return results.WithoutPlaceholders(), err
}

func savedInXLSBSheet(part *office.Part, sheet int, results xlsx.Results) error {
	row := 0
	return eachXLSBRecord(part, func(kind uint64, body []byte) {
		var result xlsx.Result
		switch kind {
		case xlsbText:
			result = xlsx.TextResult(xlsbString(body[8:]))
		case xlsbNumber:
			result = floatResult(body[8:])
		case xlsbBool:
			result = xlsx.BoolResult(body[8] != 0)
		case xlsbError:
			result = errorResult(body[8])
		case xlsbRow:
			row = int(little.Uint32(body)) + 1
			return
		default:
			return
		}
		results[xlsx.Place{Sheet: sheet, Row: row, Column: int(little.Uint32(body))}] = result
	})
}

func eachXLSBRecord(part *office.Part, visit func(kind uint64, body []byte)) error {
	data, err := part.Bytes()
	for err == nil && len(data) > 0 {
		kind, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(data)-n-m) || size < xlsbLeastSize[kind] {
			return io.ErrUnexpectedEOF
		}
		data = data[n+m:]
		visit(kind, data[:size])
		data = data[size:]
	}
	return err
}

func xlsbString(b []byte) string {
	return fromUTF16(b[4:min(4+2*int64(little.Uint32(b)), int64(len(b)))])
}
