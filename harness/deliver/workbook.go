package deliver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/office"
)

const maxUnpacked = 1 << 30

func init() {
	writeXLSX.Register(func(request sheetRequest, streams *child.Streams) (struct{}, error) {
		return struct{}{}, writeWorkbook(request, streams.Input(0), streams.Input(1), streams.Out)
	})
}

// writeWorkbook is XLSX's side in the child.
func writeWorkbook(request sheetRequest, existing, rows io.Reader, out io.Writer) error {
	content, err := io.ReadAll(existing)
	if err != nil {
		return err
	}
	old, err := keptWorkbook(request, content)
	if _, refused := errors.AsType[lossError](err); refused {
		return err
	} else if err != nil {
		return unusable(err)
	}
	book, err := openWorkbook(request, old, content)
	if book != nil {
		defer book.Close()
	}
	if err != nil {
		return unusable(err)
	}
	if err := writeSheet(book, request, json.NewDecoder(rows)); err != nil {
		return err
	}
	if old == nil {
		return book.Write(out)
	}
	made, err := book.WriteToBuffer()
	if err != nil {
		return err
	}
	return old.keepOthers(made.Bytes(), request.Sheet, out)
}

func unusable(cause error) error {
	return fmt.Errorf("the existing file is damaged, encrypted, too large or no workbook (%w), so nothing was written; "+
		"choose another file_path, or call delete_file first", cause)
}

// keptWorkbook is the old workbook if the sheet goes into it, and otherwise nil.
func keptWorkbook(request sheetRequest, content []byte) (*savedWorkbook, error) {
	if len(content) == 0 {
		return nil, nil
	}
	old, err := openSaved(content)
	switch {
	case err != nil:
		return nil, err
	case request.Whole:
		return nil, old.checkWhole()
	}
	return old, old.checkSheet(request.Sheet)
}

// openWorkbook returns a workbook in which the requested sheet is empty.
func openWorkbook(request sheetRequest, old *savedWorkbook, content []byte) (*excelize.File, error) {
	options := excelize.Options{UnzipSizeLimit: maxUnpacked, TmpDir: request.Scratch}
	if old == nil {
		book := excelize.NewFile(options)
		return book, book.SetSheetName(book.GetSheetName(0), request.Sheet)
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), options)
	if err != nil {
		return nil, err
	}
	at, err := book.GetSheetIndex(request.Sheet)
	if err != nil {
		return book, err
	}
	// Excel calculates a workbook that no version of it has calculated. fullCalcOnLoad would put the values that are kept in doubt.
	if book.WorkBook.CalcPr != nil {
		book.WorkBook.CalcPr.CalcID = 0
	}
	if at < 0 {
		return book, addSheet(book, old.file, request.Sheet)
	}
	return book, replaceSheet(book, old.file, at, request.Sheet)
}

// addSheet works around NewSheet, which names the new part after the highest sheet ID and overwrites any part of that name.
func addSheet(book *excelize.File, file *office.Package, name string) error {
	sheets := book.WorkBook.Sheets.Sheet
	if len(sheets) == 0 {
		return excelize.ErrWorkbookFileFormat
	}
	id := sheets[0].SheetID
	for _, part := range file.Parts("") {
		var n int
		if _, err := fmt.Sscanf(part.Name, "xl/worksheets/sheet%d.xml", &n); err == nil {
			sheets[0].SheetID = max(sheets[0].SheetID, n)
		}
	}
	if _, err := book.NewSheet(name); err != nil {
		return err
	}
	book.WorkBook.Sheets.Sheet[0].SheetID = id
	return nil
}

// replaceSheet swaps an empty sheet in. No other sheet moves, since print areas and filters know theirs by position.
func replaceSheet(book *excelize.File, file *office.Package, at int, name string) error {
	const interim = "werkbank_interim_sheet"
	if err := addSheet(book, file, interim); err != nil {
		return err
	}
	sheets := book.WorkBook.Sheets.Sheet
	last := len(sheets) - 1
	sheets[at], sheets[last] = sheets[last], sheets[at]
	if err := book.DeleteSheet(sheets[last].Name); err != nil {
		return err
	}
	return book.SetSheetName(interim, name)
}
