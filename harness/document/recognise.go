package document

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// stepPages is how many pages are recognised before they are stored. The first steps are short, so that even a server which
// is killed often gets on. Those of a long scan grow with it, since each step's event lists all pages.
func stepPages(done, all int) int { return min(done+1, max(8, all/40)) }

// recogniseSome works through some of a reading's Pending pages, and returns the next reading with its contents staged.
// A step stores only its own pages' words. The text is made after the last.
func (r *Reader) recogniseSome(ctx context.Context, file event.File, reading event.FileRead,
	progress func(string)) (*event.FileRead, error) {
	all := max(len(reading.Scans), len(reading.Pending))
	done := all - len(reading.Pending)
	step := reading.Pending[:min(stepPages(done, all), len(reading.Pending))]
	pages, err := r.recognisePages(ctx, file, step, func(n int) { progress(fmt.Sprintf("Scan %d of %d", min(done+n+1, all), all)) })
	if err != nil {
		return nil, err
	}
	if reading.Pending = reading.Pending[len(pages):]; len(reading.Pending) > 0 {
		return &reading, stageWords(r.Files, &reading, nextWordsPart(&reading), pages)
	}
	return &reading, finishScans(ctx, r.Files, &reading, pages)
}

// recognisePages gives the outcomes of the first few pages, and at least one. A page that ends the child has failed.
func (r *Reader) recognisePages(ctx context.Context, file event.File, numbers []int, progress func(done int)) ([]scannedPage, error) {
	content, err := r.Files.Open(file.Hash)
	if err != nil {
		return nil, err
	}
	source := SourceOf(file, content)
	request, call := source.request(Options{Programs: r.Programs}), source.call(nil)
	request.Picture, request.Recognise = true, numbers
	call.Time += time.Duration(len(numbers)) * pageTime
	var pages []scannedPage
	call.File = func(_ string, content io.Reader) error {
		var page scannedPage
		if err := json.NewDecoder(content).Decode(&page); err != nil {
			return err
		}
		pages = append(pages, page)
		progress(len(pages))
		return nil
	}
	progress(0)
	_, err = parser.Call(ctx, r.Children, request, call)
	if refusal := lasting(err); refusal != nil && len(pages) < len(numbers) {
		return append(pages, scannedPage{Page: numbers[len(pages)], Failure: refusal.Message}), nil
	}
	return pages, err
}

// takeUpScans gives a new reading what was read from the document's pictures before, and says which pages are still to be recognised.
// Those that were tried in other languages are tried again, and keep their text meanwhile.
func (r *Reader) takeUpScans(ctx context.Context, file event.File, reading *event.FileRead) error {
	earlier, err := r.Files.Reading(file.Hash)
	if err != nil {
		return err
	}
	if earlier != nil && slices.ContainsFunc(earlier.Sections, isTranscript) {
		if err := carryTranscripts(ctx, r.Files, earlier, reading); err != nil {
			return err
		}
	}
	known, err := readWords(r.Files, earlier)
	if err != nil {
		return err
	}
	if r.Programs.Tesseract != "" {
		wasTried := func(page int) bool { return known[page].triedIn(r.Programs.Languages) }
		reading.Pending = slices.DeleteFunc(slices.Clone(reading.Scans), wasTried)
	}
	if len(known) == 0 {
		return nil
	}
	return finishScans(ctx, r.Files, reading, known.sorted())
}

func carryTranscripts(ctx context.Context, files workspace.Workspace, earlier, reading *event.FileRead) error {
	before, err := ReadSections(ctx, files, earlier)
	if err != nil {
		return err
	}
	now, err := ReadSections(ctx, files, reading)
	if err != nil {
		return err
	}
	for _, t := range before.all {
		if t.Transcribed {
			now.AddTranscript(t.Page(), t.text)
		}
	}
	return now.Stage(files, reading)
}

// finishScans puts the pages that a reading has stored, and some more, into its text, and says in its notes what is still lacking.
func finishScans(ctx context.Context, files workspace.Workspace, reading *event.FileRead, more []scannedPage) error {
	known, err := readWords(files, reading)
	if err != nil {
		return err
	}
	known.add(more...)
	sections, err := ReadSections(ctx, files, reading)
	if err != nil {
		return err
	}
	for _, page := range slices.Concat(reading.Scans, sections.pages(isRecognised)) {
		sections.addRecognised(page, known[page].text())
	}
	if err := sections.Stage(files, reading); err != nil {
		return err
	}
	reading.Notes = scanNotes(reading, known)
	return stageWords(files, reading, event.Words, known.sorted())
}

const (
	viewAdvice = "`view_image {file_path, pages}` reads such pages as pictures."
	// RecognisedNote is among the notes of a reading that has recognised text.
	RecognisedNote = `Pages marked "recognised" were read from a scan by OCR, which can misread or miss words and figures. ` +
		event.DoubtMark + " follows a doubtful word, or stands for one that was not read. Check what matters with `view_image`."
)

// scanNotes are a reading's notes with new ones in the place of those on its pictures. What is lacking comes first.
func scanNotes(reading *event.FileRead, known scannedPages) (notes []string) {
	var reasons []string
	pages := map[string][]int{}
	for _, number := range reading.Scans {
		reason := known[number].whyUnread()
		if pages[reason] == nil {
			reasons = append(reasons, reason)
		}
		pages[reason] = append(pages[reason], number)
	}
	for _, reason := range reasons {
		if reason == noWords && slices.Contains(reading.Notes, imageNote) { // a photo
			notes = append(notes, imageNote)
		} else {
			notes = append(notes, pdf.NamePages(pages[reason])+": "+reason+" "+viewAdvice)
		}
	}
	for _, note := range reading.Notes {
		if !strings.Contains(note, "`view_image") {
			notes = append(notes, note)
		}
	}
	if slices.ContainsFunc(reading.Sections, isRecognised) {
		notes = append(notes, RecognisedNote)
	}
	return notes
}
