package deliver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

const (
	childName   = "xlsx-writer"
	childMemory = 1 << 30
)

// order is what the child is asked for. Its input is the old workbook, if any, and then a JSON array for each row.
type order struct {
	Sheet   string
	Columns []column
	OldSize int64
	Whole   bool   // the old workbook is replaced, not added to
	Scratch string // the folder in which excelize keeps large sheets
}

// XLSX returns a workbook with the table as the named sheet. If there is an old workbook, its other sheets are kept;
// without a name it is replaced. Either is refused if more than values and their formatting would be lost.
// The notes say what a reader of the file should know.
func XLSX(ctx context.Context, children *child.Pool, t *Table, sheet string, old []byte) (content []byte, notes []string, err error) {
	o := order{Sheet: cmp.Or(sheet, "Sheet1"), OldSize: int64(len(old)), Whole: sheet == ""}
	if err := checkLimits(t, o.Sheet); err != nil {
		return nil, nil, err
	}
	var numerals []string
	for i := range t.Columns {
		c, err := layOut(t, i)
		if err != nil {
			return nil, nil, err
		}
		if o.Columns = append(o.Columns, c); c.numerals {
			numerals = append(numerals, fmt.Sprintf("%.80q", c.Name))
		}
	}
	if len(numerals) > 0 {
		notes = append(notes, fmt.Sprintf("Given as strings, so stored as text that Excel does not sum: %s.", strings.Join(text.Within(numerals, 500), ", ")))
	}
	// The folder is made here so that it goes even if the child is killed. Without one, excelize works in memory.
	if o.Scratch, err = os.MkdirTemp("", "werkbank-xlsx-"); err == nil {
		defer os.RemoveAll(o.Scratch)
	} else {
		o.Scratch = os.DevNull
	}
	header, err := json.Marshal(o)
	if err != nil {
		return nil, nil, err
	}
	var out bytes.Buffer
	err = children.Do(ctx, child.Kind{Name: childName, Memory: childMemory}, child.Request{
		Header: header, In: io.MultiReader(bytes.NewReader(old), &rowReader{rows: t.Rows}), Out: &out,
	})
	if refusal, ok := errors.AsType[child.HandlerError](err); ok {
		err = fault.New(fault.Invalid, "%s", refusal)
	} else if errors.Is(err, child.ErrMemory) {
		err = fault.New(fault.TooLarge, "The workbook needs more than the limit of %d MB of memory. Write the table to a file of its own, or as .csv.", childMemory>>20)
	}
	return out.Bytes(), notes, err
}

func checkLimits(t *Table, sheet string) error {
	switch {
	case len(t.Rows) > maxRows:
		return fault.New(fault.TooLarge, "There are %d rows, and Excel's limit is %d below the header. Aggregate them, split them over sheets, or write .csv.", len(t.Rows), maxRows)
	case len(t.Columns) > maxColumns:
		return fault.New(fault.TooLarge, "There are %d columns, and Excel's limit is %d. Turn columns into rows, or write .csv.", len(t.Columns), maxColumns)
	case units(sheet) > maxSheetName:
		return fault.New(fault.Invalid, "The sheet's name passes Excel's limit of %d characters. Shorten it.", maxSheetName)
	case strings.ContainsAny(sheet, `:\/?*[]`) || strings.ContainsFunc(sheet, unicode.IsControl) || strings.Trim(sheet, "'") != sheet || strings.EqualFold(sheet, "History"):
		return fault.New(fault.Invalid, `Excel allows no sheet named %q. Choose a name without : \ / ? * [ ] or an apostrophe at either end, and other than History.`, sheet)
	}
	return nil
}

// rowReader encodes rows as they are asked for.
type rowReader struct {
	rows    [][]any
	pending bytes.Buffer
}

func (r *rowReader) Read(p []byte) (int, error) {
	encoder := json.NewEncoder(&r.pending)
	var values []any
	for ; len(r.rows) > 0 && r.pending.Len() < len(p); r.rows = r.rows[1:] {
		values = values[:0]
		for _, cell := range r.rows[0] {
			values = append(values, sheetValue(cell))
		}
		if err := encoder.Encode(values); err != nil {
			return 0, err
		}
	}
	return r.pending.Read(p)
}
