// Package xlsx owns reading Excel workbooks: their sheets as rows of exact values, and as text.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

// Book is an open workbook.
type Book struct {
	Sheets   []Sheet
	From1904 bool // its day numbers count from 1904

	parts        map[string]*zip.File
	strings      []string
	formats      []format           // by style
	layouts      map[string]*layout // by part
	uncalculated bool               // it asks to be calculated on opening
}

// Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string // empty for a sheet without cells, such as a chart
}

// Open reads what the sheets share. Its errors say what the file is and what to do.
func Open(r io.ReaderAt, size, maxUnpacked int64) (*Book, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, notZip(r, size)
	}
	b := &Book{parts: map[string]*zip.File{}, layouts: map[string]*layout{}}
	room := uint64(cmp.Or(maxUnpacked, 1<<30))
	for _, file := range archive.File {
		// The zip package refuses a member that is longer than it says.
		if file.UncompressedSize64 > room {
			return nil, tooLarge(maxUnpacked)
		}
		room -= file.UncompressedSize64
		b.parts[key(file.Name)] = file
	}
	switch {
	case b.parts["xl/workbook.bin"] != nil:
		return nil, fault.New(fault.Invalid, "This is a binary Excel workbook (.xlsb), which cannot be read. %s", saveAgain)
	case b.parts["content.xml"] != nil:
		return nil, fault.New(fault.Invalid, "This is an OpenDocument file (such as .ods), which cannot be read as a table. %s", saveAgain)
	}
	if err := b.readWorkbook(); err != nil {
		return nil, damaged(err)
	}
	return b, nil
}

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
	return fault.New(fault.TooLarge, "This workbook unpacks to more than the limit of %d MB. Split it, or save the sheets that matter as CSV.", cmp.Or(limit, 1<<30)>>20)
}

func damaged(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	return fault.New(fault.Invalid, "This workbook is damaged (%v). %s", err, saveAgain)
}

func key(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:])
}

func (b *Book) open(part string) (io.ReadCloser, error) {
	if file := b.parts[part]; file != nil {
		return file.Open()
	}
	return nil, errors.New("it lacks the part " + part)
}

func (b *Book) decode(part string, into any) error {
	content, err := b.open(part)
	if err != nil {
		return err
	}
	defer content.Close()
	return xml.NewDecoder(content).Decode(into)
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations lists what a part refers to, with each type's last word and each target's key.
func (b *Book) relations(part string) ([]relation, error) {
	folder, name := path.Split(part)
	var list struct {
		All []relation `xml:"Relationship"`
	}
	listing := folder + "_rels/" + name + ".rels"
	if b.parts[listing] == nil {
		return nil, nil
	}
	err := b.decode(listing, &list)
	for i, r := range list.All {
		if !strings.HasPrefix(r.Target, "/") {
			r.Target = folder + r.Target
		}
		list.All[i] = relation{r.ID, path.Base(r.Type), key(r.Target)}
	}
	return list.All, err
}

func (b *Book) readWorkbook() error {
	main := "xl/workbook.xml"
	roots, err := b.relations("")
	if err != nil {
		return err
	}
	for _, r := range roots {
		if r.Type == "officeDocument" {
			main = r.Target
		}
	}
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
	if b.parts[main] != nil {
		if err := b.decode(main, &workbook); err != nil {
			return err
		}
	}
	if workbook.XMLName.Local != "workbook" {
		return fault.New(fault.Invalid, "This file is a ZIP archive or another kind of document, not an Excel workbook. Tables are read from .xlsx, CSV, TSV and JSON.")
	}
	b.From1904, b.uncalculated = workbook.Properties.From1904, isTrue(workbook.Calculation.OnLoad)
	related, err := b.relations(main)
	targets := map[string]relation{}
	for _, r := range related {
		switch targets[r.ID] = r; {
		case b.parts[r.Target] == nil: // some writers list parts that they had no need to write
		case r.Type == "sharedStrings":
			err = errors.Join(err, b.readStrings(r.Target))
		case r.Type == "styles":
			err = errors.Join(err, b.readStyles(r.Target))
		}
	}
	for _, listed := range workbook.Sheets {
		sheet := Sheet{Name: unescape(listed.Name), Hidden: listed.State == "hidden" || listed.State == "veryHidden"}
		if target, found := targets[listed.ID]; target.Type == "worksheet" {
			sheet.part = target.Target
		} else if !found && listed.ID != "" {
			err = errors.Join(err, errors.New("it lacks the sheet "+sheet.Name))
		}
		b.Sheets = append(b.Sheets, sheet)
	}
	return err
}
