package document

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/office/docx"
	"github.com/werkbank/werkbank/harness/office/pptx"
	"github.com/werkbank/werkbank/harness/office/xlsx"
	"github.com/werkbank/werkbank/harness/text"
)

// foreign is a format that is read by way of the docx, xlsx or pptx that LibreOffice makes of it.
type foreign struct {
	name     string
	from, to string // as in Conversion
	// saved finds the results that a workbook has stored with its formulas. LibreOffice replaces them by its own, whatever it is told.
	saved func(data []byte) (xlsx.Results, error)
}

func converted(name, from, to string, saved func([]byte) (xlsx.Results, error)) format {
	return format{name: name, extract: foreign{name, from, to, saved}.extract}
}

func (f foreign) extract(in *input, w *markup.Writer) error {
	if in.Programs.LibreOffice == "" {
		return fault.New(fault.Invalid, "This %s can only be read with LibreOffice, which this server lacks. %s "+
			"Or save the file as .%s and upload that.", f.name, installLibreOffice, f.to)
	}
	if file, err := open(in.data); err == nil && file.Exceeds(w.MaxUnpacked) {
		return fault.New(fault.TooLarge, "This %s unpacks to more than the limit of %s. %s", f.name, text.Size(w.MaxUnpacked), splitIt)
	}
	w.Progress("Converting with LibreOffice")
	convert, read := f.convertSlides, pptx.Extract
	switch f.to {
	case "docx":
		convert, read = f.convertText, docx.Extract
	case "xlsx":
		convert, read = f.convertWorkbook, xlsx.Extract
	}
	data, err := convert(in, w)
	if err != nil {
		return err
	}
	if err := read(bytes.NewReader(data), int64(len(data)), w); err != nil {
		return err
	}
	return in.keep(event.Converted, bytes.NewReader(data))
}

func open(data []byte) (*office.Package, error) {
	return office.Open(bytes.NewReader(data), int64(len(data)))
}

func (f foreign) convert(in *input) ([]byte, *office.Package, error) {
	data, err := in.Programs.Convert(context.Background(), Conversion{Source: in.data, From: f.from, To: f.to})
	if errors.Is(err, ErrNotLoaded) {
		return nil, nil, fault.New(fault.Invalid, "LibreOffice cannot open this %s: it is damaged or incomplete, or the part of LibreOffice "+
			"for such files is not installed. Upload it again, or save it as .%s in the program that made it and upload that.", f.name, f.to)
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := open(data)
	return data, file, err
}

var refreshedField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<w:instrText[^>]*>\s*(?:(?:DATE|TIME|FILENAME)\b|=)`)
})

func (f foreign) convertText(in *input, w *markup.Writer) ([]byte, error) {
	data, file, err := f.convert(in)
	if err != nil {
		return nil, err
	}
	if f.from == fromODT || f.from == fromFlatODT {
		noteHiddenSections(in.data, w)
	}
	for _, part := range file.Parts("word/") {
		if extension(part.Name) == ".xml" && refreshedField().Match(headOf(part, w.MaxUnpacked)) {
			w.Note("This document has fields for today's date, the time, the file's name or a formula. " +
				"LibreOffice has filled them anew in converting it, so they may differ from what its author saw.")
			break
		}
	}
	return data, nil
}

var fieldPrompt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<a:t>&lt;[^<]*&gt;</a:t></a:fld>`) })

// convertSlides empties the fields that LibreOffice fills with prompts such as "<number>".
func (f foreign) convertSlides(in *input, w *markup.Writer) ([]byte, error) {
	_, file, err := f.convert(in)
	if err != nil {
		return nil, err
	}
	for _, part := range file.Parts("ppt/") {
		if extension(part.Name) == ".xml" {
			part.Set(fieldPrompt().ReplaceAllLiteral(headOf(part, w.MaxUnpacked), []byte("<a:t/></a:fld>")))
		}
	}
	var out bytes.Buffer
	err = file.Write(&out)
	return out.Bytes(), err
}

// convertWorkbook puts the saved results back. Formulas that have none are then calculated, as in any xlsx.
func (f foreign) convertWorkbook(in *input, w *markup.Writer) ([]byte, error) {
	saved, err := f.saved(in.data)
	encrypted := errors.Is(err, errEncryptedRecords)
	if err != nil && !encrypted {
		return nil, err
	}
	data, file, err := f.convert(in)
	switch {
	case encrypted && fault.Is(err, fault.Invalid):
		return nil, refusals["locked"].refusal()
	case err != nil:
		return nil, err
	case encrypted: // with Excel's built-in password, as in a workbook whose structure is protected
		w.Note("The saved values of this protected workbook's formulas cannot be read. If it has formulas, LibreOffice may have " +
			"computed them anew. To be sure of them, save it as .xlsx and upload that.")
		return data, nil
	}
	if len(file.Parts("xl/pivottables/")) > 0 {
		w.Note("This workbook has pivot tables. LibreOffice may have refreshed them in converting it, so they may differ from what was saved.")
	}
	if data, err = xlsx.WithResults(data, w.MaxUnpacked, saved); err != nil {
		return nil, err
	}
	return calculated(in, data, w), nil
}

// extractWorkbook reads an xlsx, with the values that LibreOffice computes for formulas that lack one.
func extractWorkbook(in *input, w *markup.Writer) error {
	data := in.data
	if in.Programs.LibreOffice != "" {
		data = calculated(in, data, w)
	}
	if err := xlsx.Extract(bytes.NewReader(data), int64(len(data)), w); err != nil || bytes.Equal(data, in.data) {
		return err
	}
	return in.keep(event.Converted, bytes.NewReader(data))
}

// calculated gives the workbook as it is if it needs no calculation, or that fails.
func calculated(in *input, workbook []byte, w *markup.Writer) []byte {
	if needed, _ := xlsx.NeedsCalculation(bytes.NewReader(workbook), int64(len(workbook)), w.MaxUnpacked); !needed {
		return workbook // if it is damaged, reading it says so
	}
	w.Progress("Calculating with LibreOffice")
	done, err := in.Programs.Calculate(context.Background(), workbook, w.MaxUnpacked)
	if err != nil {
		w.Note("This workbook's formulas could not be calculated. " + strings.TrimSuffix(err.Error(), ".") + ".")
		return workbook
	}
	for _, note := range done.Notes("LibreOffice") {
		w.Note(note)
	}
	return done.Workbook
}

// Calculate is xlsx.Calculate with LibreOffice. Call it in a child, like Convert.
func (p Programs) Calculate(ctx context.Context, workbook []byte, maxUnpacked int64) (xlsx.Calculation, error) {
	return xlsx.Calculate(workbook, maxUnpacked, func(source []byte) ([]byte, error) {
		return p.Convert(ctx, Conversion{Source: source, From: FromXlsx, To: "xlsx"})
	})
}
