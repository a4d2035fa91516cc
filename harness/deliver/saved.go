package deliver

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// savedWorkbook is a workbook that exists already, read without excelize, which does not tell what it has no model of.
type savedWorkbook struct {
	file         *office.Package
	main         *office.Part
	Sheets       []savedSheet `xml:"sheets>sheet"`
	DefinedNames []struct {
		Name    string `xml:"name,attr"`
		Formula string `xml:",chardata"`
	} `xml:"definedNames>definedName"`
}

type savedSheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  *office.Part
}

func openSaved(content []byte) (*savedWorkbook, error) {
	file, err := office.Open(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	if file.Exceeds(maxUnpacked) {
		return nil, errors.New("it unpacks to more than 1 GB")
	}
	w := &savedWorkbook{file: file, main: file.Part("xl/workbook.xml")}
	if err := w.main.Decode(w); err != nil {
		return nil, err
	}
	for i, sheet := range w.Sheets {
		w.Sheets[i].part = w.main.ByID(sheet.ID).Part
	}
	_, err = w.main.Relations()
	return w, err
}

// sheet finds one as Excel does, whatever the case.
func (w *savedWorkbook) sheet(name string) (savedSheet, bool) {
	at := slices.IndexFunc(w.Sheets, func(s savedSheet) bool { return strings.EqualFold(s.Name, name) })
	if at < 0 {
		return savedSheet{}, false
	}
	return w.Sheets[at], true
}

func (w *savedWorkbook) has(prefix string) bool { return len(w.file.Parts(prefix)) > 0 }
