// Package xlsx owns reading Excel workbooks: their sheets as rows of exact values, and as text.
package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office"
)

// Book is an open workbook.
type Book struct {
	Sheets   []Sheet
	From1904 bool // its day numbers count from 1904

	file          *office.Package
	strings       []string
	runs          map[int][]run // of the strings that have any
	styles        []style
	strikingRules []string // the ids of conditional formats that strike out
	layouts       map[*office.Part]layout
	uncalculated  bool // it asks to be calculated on opening
}

// Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   *office.Part // nil for a sheet without cells, such as a chart
}

// Open reads what the sheets share. Its errors say what the file is and what to do.
func Open(r io.ReaderAt, size, maxUnpacked int64) (*Book, error) {
	file, err := office.Open(r, size)
	if err != nil {
		return nil, notZip(r, size)
	}
	b := &Book{file: file, runs: map[int][]run{}, layouts: map[*office.Part]layout{}}
	switch {
	case file.Exceeds(cmp.Or(maxUnpacked, defaultMaxUnpacked)):
		return nil, tooLarge(maxUnpacked)
	case file.Part("xl/workbook.bin").Exists():
		return nil, fault.New(fault.Invalid, "This is a binary Excel workbook (.xlsb), which cannot be read. %s", saveAgain)
	case file.Part("content.xml").Exists():
		return nil, fault.New(fault.Invalid, "This is an OpenDocument file (such as .ods), which cannot be read as a table. %s", saveAgain)
	}
	if err := b.readWorkbook(); err != nil {
		return nil, damaged(err)
	}
	return b, nil
}

const defaultMaxUnpacked = 1 << 30

const saveAgain = "Open it in a spreadsheet program, save it as .xlsx or CSV, and upload that."

func notZip(r io.ReaderAt, size int64) error {
	content, _ := io.ReadAll(io.NewSectionReader(r, 0, min(size, 64<<20))) // what could be read is enough to name it
	switch {
	case !bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return damaged(errors.New("it is not a whole ZIP archive"))
	case bytes.Contains(content, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k")):
		return fault.New(fault.Invalid, "This workbook is encrypted with a password. Save a copy without the password and upload that.")
	}
	return fault.New(fault.Invalid, "This is an old Office file (such as .xls), which cannot be read. %s", saveAgain)
}

func tooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "This workbook unpacks to more than the limit of %d MB. "+
		"Split it, or save the sheets that matter as CSV.", cmp.Or(limit, defaultMaxUnpacked)>>20)
}

func damaged(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	return fault.New(fault.Invalid, "This workbook is damaged (%v). %s", err, saveAgain)
}

func (b *Book) readWorkbook() error {
	main := cmp.Or(b.file.Main(), b.file.Part("xl/workbook.xml"))
	var workbook struct {
		XMLName    xml.Name
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if main.Exists() {
		if err := main.Decode(&workbook); err != nil {
			return err
		}
	}
	if workbook.XMLName.Local != "workbook" {
		return fault.New(fault.Invalid, "This file is a ZIP archive or another kind of document, not an Excel workbook. "+
			"Tables are read from .xlsx, CSV, TSV and JSON.")
	}
	b.From1904, b.uncalculated = workbook.Properties.From1904, office.True(workbook.Calculation.OnLoad)
	related, err := main.Relations()
	for _, r := range related {
		switch {
		case !r.Part.Exists(): // some writers list parts that they had no need to write
		case r.Kind == "sharedStrings":
			err = errors.Join(err, b.readStrings(r.Part))
		case r.Kind == "styles":
			err = errors.Join(err, b.readStyles(r.Part))
		}
	}
	for _, listed := range workbook.Sheets {
		sheet := Sheet{Name: unescape(listed.Name), Hidden: listed.State == "hidden" || listed.State == "veryHidden"}
		if r := main.ByID(listed.ID); r.Kind == "worksheet" {
			sheet.part = r.Part
		} else if r.Kind == "" && listed.ID != "" {
			err = errors.Join(err, errors.New("it lacks the sheet "+sheet.Name))
		}
		b.Sheets = append(b.Sheets, sheet)
	}
	return err
}
