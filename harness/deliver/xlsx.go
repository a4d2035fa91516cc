package deliver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Excel's limits.
const (
	maxRows       = 1<<20 - 1 // below the header
	maxColumns    = 1 << 14
	maxCellLength = 32_767
	maxSheetName  = 31
	exactDigits   = 15
)

// writeXLSX has two inputs: the old workbook, if any, and a JSON array for each row. Its output is the new workbook.
var writeXLSX = child.Func[sheetRequest, struct{}]{
	Name: "xlsx-writer", ErrorCode: fault.Invalid,
	Subject: "The workbook", MemoryAdvice: "Write the table to a file of its own, or as .csv.",
}

// sheetRequest is what the child is asked for.
type sheetRequest struct {
	Sheet   string
	Columns []column
	Whole   bool   // the old workbook is replaced, not added to
	Scratch string // the folder in which excelize keeps large sheets
}

// XLSX returns a workbook with the table as the named sheet. If there is an old workbook, its other sheets are kept;
// without a name it is replaced. Either is refused if more than values and their formatting would be lost.
// The notes say what a reader of the file should know.
func XLSX(ctx context.Context, children *child.Pool, t *Table, sheet string, old []byte) (content []byte, notes []string, err error) {
	request := sheetRequest{Sheet: cmp.Or(sheet, "Sheet1"), Whole: sheet == ""}
	if err := checkLimits(t, request.Sheet); err != nil {
		return nil, nil, err
	}
	var numerals []string
	for i := range t.Columns {
		c, err := layOut(t, i)
		if err != nil {
			return nil, nil, err
		}
		request.Columns = append(request.Columns, c)
		if c.numerals {
			numerals = append(numerals, fmt.Sprintf("%.80q", c.Name))
		}
	}
	if len(numerals) > 0 {
		names := strings.Join(text.Within(numerals, 500), ", ")
		notes = append(notes, fmt.Sprintf("Given as strings, so stored as text that Excel does not sum: %s.", names))
	}
	request.Scratch = os.DevNull // without a folder, excelize works in memory
	if scratch, err := child.NewScratch(); err == nil {
		defer scratch.Close()
		request.Scratch = scratch.Dir
	}
	var out bytes.Buffer
	inputs := []child.Input{child.InputFrom(bytes.NewReader(old)), encodeRows(t.Rows)}
	_, err = writeXLSX.Call(ctx, children, request, child.Call{Memory: 1 << 30, Inputs: inputs, Out: &out})
	return out.Bytes(), notes, err
}

func checkLimits(t *Table, sheet string) error {
	badCharacter := strings.ContainsAny(sheet, `:\/?*[]`) || strings.ContainsFunc(sheet, unicode.IsControl)
	switch {
	case len(t.Rows) > maxRows:
		return fault.New(fault.TooLarge, "There are %d rows, and Excel's limit is %d below the header. "+
			"Aggregate them, split them over sheets, or write .csv.", len(t.Rows), maxRows)
	case len(t.Columns) > maxColumns:
		return fault.New(fault.TooLarge, "There are %d columns, and Excel's limit is %d. Turn columns into rows, or write .csv.",
			len(t.Columns), maxColumns)
	case units(sheet) > maxSheetName:
		return fault.New(fault.Invalid, "The sheet's name passes Excel's limit of %d characters. Shorten it.", maxSheetName)
	case badCharacter || strings.Trim(sheet, "'") != sheet || strings.EqualFold(sheet, "History"):
		return fault.New(fault.Invalid, `Excel allows no sheet named %q. `+
			`Choose a name without : \ / ? * [ ] or an apostrophe at either end, and other than History.`, sheet)
	}
	return nil
}

// encodeRows encodes rows as they are asked for.
func encodeRows(rows [][]any) child.Input {
	return func(yield func([]byte, error) bool) {
		var piece bytes.Buffer
		var values []any
		encoder := json.NewEncoder(&piece)
		for i, row := range rows {
			values = values[:0]
			for _, cell := range row {
				values = append(values, sheetValue(cell))
			}
			err := encoder.Encode(values)
			if err != nil || piece.Len() >= 256<<10 || i == len(rows)-1 {
				if !yield(piece.Bytes(), err) {
					return
				}
				piece.Reset()
			}
		}
	}
}
