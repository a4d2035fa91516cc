// Package markup owns the two forms in which every format's extractor writes a document. The text has one paragraph
// or table row to a line, and a marker line before each page, sheet or slide. It borrows Markdown's signs but escapes
// nothing, so that words are found as they were typed, and must never be parsed as Markdown. Blocks are for showing it.
package markup

import (
	"bufio"
	"io"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
)

// Result is what is known of a document besides its text.
type Result struct {
	Sections []event.Section `json:"sections,omitempty"`
	// Notes say what the text lacks, such as pages that are scans. People and models are shown them.
	Notes []string `json:"notes,omitempty"`
	// Scans are the pages that are pictures, or whose text cannot be decoded.
	Scans []int `json:"scans,omitempty"`
}

// Writer writes a document's text. Its first error is kept for Close.
type Writer struct {
	// MaxUnpacked is how many bytes the document may unpack to. An extractor refuses one that passes it.
	MaxUnpacked int64
	// Progress takes words such as "Page 120 of 340".
	Progress func(string)
	// Show, which may be nil, takes the blocks.
	Show func(Block)
	// Table, which may be nil, takes the tables, besides the text that has their rows.
	Table func(Table)

	out     *bufio.Writer
	result  Result
	lines   int
	blank   bool // the last line is empty
	content bool
}

// NewWriter writes to out.
func NewWriter(out io.Writer) *Writer {
	return &Writer{Progress: func(string) {}, out: bufio.NewWriter(out), blank: true}
}

// Marker is the line that opens a section.
func Marker(label string) string { return "--- " + strings.Join(strings.Fields(label), " ") + " ---" }

// Section opens a page, sheet or slide, with a label such as "page 3", "sheet Costs" or "slide 2".
func (w *Writer) Section(label string) {
	label = strings.ReplaceAll(clean.Replace(label), "\n", " ") // its spaces stay, since a sheet is found by its name
	w.Blank()
	w.result.Sections = append(w.result.Sections, event.Section{Label: label, Line: w.lines + 1})
	w.write(Marker(label))
	if w.Show != nil {
		w.Show(Block{Section: label})
	}
}

var clean = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

func cleaned(text string) string { return strings.ToValidUTF8(clean.Replace(text), "\uFFFD") }

// Line writes text, which may hold line breaks, and ends the line. It is shown as it is.
func (w *Writer) Line(text string) {
	w.Structured(text, func() []Block { return []Block{{Spans: []Span{{Text: cleaned(text)}}}} })
}

// Remark is Line for words that are not the author's.
func (w *Writer) Remark(text string) {
	w.Structured(text, func() []Block { return []Block{{Spans: []Span{{Text: cleaned(text), Look: Label}}}} })
}

// Structured is Line for a text that is shown as the given blocks. These are only made if they are wanted.
func (w *Writer) Structured(text string, blocks func() []Block) {
	if w.Show != nil {
		for i, block := range blocks() {
			block.Joined = block.Joined || i == 0 && !w.blank
			w.Show(block)
		}
	}
	text = cleaned(text)
	w.content = w.content || strings.TrimSpace(text) != ""
	w.write(text)
}

func (w *Writer) write(text string) {
	_, _ = w.out.WriteString(text) // a bufio.Writer keeps its error
	_ = w.out.WriteByte('\n')
	w.lines, w.blank = w.lines+1+strings.Count(text, "\n"), text == ""
}

// Blank ends a paragraph. Several in a row write one empty line.
func (w *Writer) Blank() {
	if !w.blank {
		w.write("")
	}
}

var inCell = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>")

// Row writes a row of a table. After the first, call Rule.
func (w *Writer) Row(cells []string) { w.Line(RowText(cells)) }

// RowText is the line of a table's row.
func RowText(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + inCell.Replace(strings.TrimSpace(cell)) + " ")
	}
	return row.String() + "|"
}

// Rule writes the line below a table's first row.
func (w *Writer) Rule(columns int) { w.write(strings.Repeat("|---", columns) + "|") }

// Note adds to the Result's notes.
func (w *Writer) Note(note string) { w.result.Notes = append(w.result.Notes, note) }

// Scan adds to the Result's scans.
func (w *Writer) Scan(page int) { w.result.Scans = append(w.result.Scans, page) }

// Empty reports whether nothing but markers and white space has been written.
func (w *Writer) Empty() bool { return !w.content }

// Close flushes the text.
func (w *Writer) Close() (Result, error) { return w.result, w.out.Flush() }
