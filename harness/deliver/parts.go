package deliver

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// parts is a workbook's package, read without excelize, which does not tell what it has no model of.
type parts struct {
	*zip.Reader
	sheets []sheetPart
	shared string // the part with the shared strings, if there is one
}

type sheetPart struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

const workbookPart = "xl/workbook.xml"

func openParts(content []byte) (*parts, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	var unpacked uint64
	for _, file := range archive.File {
		unpacked += min(file.UncompressedSize64, maxUnpacked+1)
	}
	if unpacked > maxUnpacked {
		return nil, errors.New("it unpacks to more than 1 GB")
	}
	p := &parts{Reader: archive}
	var book struct {
		Sheets []sheetPart `xml:"sheets>sheet"`
	}
	if err := p.decode(workbookPart, &book); err != nil {
		return nil, err
	}
	p.sheets = book.Sheets
	related, err := p.relations(workbookPart)
	for _, r := range related {
		if at := slices.IndexFunc(p.sheets, func(s sheetPart) bool { return s.ID == r.ID }); at >= 0 {
			p.sheets[at].part = r.Target
		} else if r.Type == "sharedStrings" {
			p.shared = r.Target
		}
	}
	return p, err
}

// sheet finds one as Excel does, whatever the case.
func (p *parts) sheet(name string) (sheetPart, bool) {
	at := slices.IndexFunc(p.sheets, func(s sheetPart) bool { return strings.EqualFold(s.Name, name) })
	if at < 0 {
		return sheetPart{}, false
	}
	return p.sheets[at], true
}

func (p *parts) file(name string) *zip.File {
	at := slices.IndexFunc(p.File, func(f *zip.File) bool { return strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), name) })
	if at < 0 {
		return nil
	}
	return p.File[at]
}

func (p *parts) has(prefix string) bool {
	return slices.ContainsFunc(p.File, func(f *zip.File) bool { return strings.HasPrefix(strings.ToLower(f.Name), prefix) })
}

func (p *parts) open(name string) (io.ReadCloser, error) {
	file := p.file(name)
	if file == nil {
		return nil, errors.New("it lacks the part " + name)
	}
	return file.Open()
}

func (p *parts) decode(name string, into any) error {
	content, err := p.open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	return xml.NewDecoder(content).Decode(into)
}

func relationsPart(name string) string { return path.Dir(name) + "/_rels/" + path.Base(name) + ".rels" }

// relations gives each with the last word of its type, and with the name of the part that it leads to.
func (p *parts) relations(name string) ([]relation, error) {
	if p.file(relationsPart(name)) == nil {
		return nil, nil
	}
	var all struct {
		Relations []relation `xml:"Relationship"`
	}
	err := p.decode(relationsPart(name), &all)
	for i, r := range all.Relations {
		target, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			target = path.Join(path.Dir(name), target)
		}
		all.Relations[i].Type, all.Relations[i].Target = path.Base(r.Type), target
	}
	return all.Relations, err
}

// walk visits a part's elements. The visitor may consume one.
func (p *parts) walk(name string, visit func(*xml.Decoder, xml.StartElement) error) error {
	content, err := p.open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	return xlsx.Walk(content, visit)
}

func (p *parts) read(name string) ([]byte, error) {
	content, err := p.open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
