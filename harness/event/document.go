package event

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// FileRead is the text that a document reads as. The latest one for a Hash holds, at whatever path.
type FileRead struct {
	Path     string `json:"path"`
	Hash     string `json:"hash"`               // of the document
	Encoding string `json:"encoding,omitempty"` // that had been named for it
	// Error says what the file is and what to do, if it cannot be read. There is no text then.
	Error    string    `json:"error,omitempty"`
	Text     string    `json:"text,omitempty"` // the hash of the text
	Size     int64     `json:"size,omitempty"` // of the text
	Sections []Section `json:"sections,omitempty"`
	Notes    []string  `json:"notes,omitempty"` // on what the text lacks
	// Scans are the pages that are pictures, and whose words the text lacks. Pending are those of them that are still to be recognised.
	Scans   []int `json:"scans,omitempty"`
	Pending []int `json:"pending,omitempty"`
	// Derived has the hashes of what else was made from the document, by kind: Converted, Tables or Words.
	Derived map[string]string `json:"derived,omitempty"`
	// Reader is the version of the code that has read it, and With names the optional programs that it had.
	Reader int      `json:"reader,omitempty"`
	With   []string `json:"with,omitempty"`
	// Folder is where an archive's files or an email's attachments were put.
	Folder string `json:"folder,omitempty"`
	// Call is set if a tool call has added a transcript to an earlier reading.
	Call string `json:"call,omitempty"`
	// Purged says that the reading has been blanked, and holds for nothing any more.
	Purged bool `json:"purged,omitempty"`
}

// The kinds of content that are derived from a document.
const (
	Converted = "converted" // the docx, xlsx or pptx that LibreOffice has made of it
	Tables    = "tables"    // its tables, as the JSON of a markup.Tables
	Words     = "words"     // the places of the recognised words on their pages
)

// Contents returns the hashes of the text and of all else that was made from the document.
func (r *FileRead) Contents() []string {
	hashes := slices.Sorted(maps.Values(r.Derived))
	if r.Text != "" {
		hashes = append(hashes, r.Text)
	}
	return hashes
}

// Of returns the reading as that of a file at another path, which has the same content. A nil reading stays nil.
func (r *FileRead) Of(file string) *FileRead {
	if r == nil || r.Path == file {
		return r
	}
	own := *r
	own.Path = file
	if strings.Contains(r.Error, r.Path) {
		own.Error = strings.ReplaceAll(r.Error, r.Path, file)
	} else {
		own.Error = strings.Replace(r.Error, path.Base(r.Path), path.Base(file), 1)
	}
	return &own
}

func (*FileRead) eventType() string { return "file.read" }

// AllSections returns the sections. A nil reading, which is a plain text's, has none.
func (r *FileRead) AllSections() []Section {
	if r == nil {
		return nil
	}
	return r.Sections
}

// SectionAt returns the section that a line is in, or the zero Section.
func (r *FileRead) SectionAt(line int) Section {
	next, _ := slices.BinarySearchFunc(r.AllSections(), line+1, func(s Section, line int) int { return cmp.Compare(s.Line, line) })
	if next == 0 {
		return Section{}
	}
	return r.Sections[next-1]
}

// Section is a page, sheet or slide of a document's text.
type Section struct {
	Label string `json:"label"` // such as "page 3"
	Line  int    `json:"line"`  // of its marker, from 1
	// Transcribed says that its text is a model's reading of a picture.
	Transcribed bool `json:"transcribed,omitempty"`
	// Recognised says that its text is tesseract's reading of a picture.
	Recognised bool `json:"recognised,omitempty"`
}

// DoubtMark follows a recognised word that may well have been misread.
const DoubtMark = "[?]"

// Page is the section's number if it is a page, and otherwise 0.
func (s Section) Page() (number int) {
	_, _ = fmt.Sscanf(s.Label, "page %d", &number)
	return number
}

// Source is the version of a file that something was made from.
type Source struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// Citation is a quotation, and what came of looking it up.
type Citation struct {
	Path     string `json:"path"`
	Quote    string `json:"quote"`
	Verified bool   `json:"verified"`
	Problem  string `json:"problem,omitempty"` // why it is not verified
	Hash     string `json:"hash,omitempty"`    // the file's version
	// Removed is Deleted, StruckOut or Hidden if the file has the words only so. They are not verified then, but have a Passage.
	Removed string `json:"removed,omitempty"`
	// Places counts where the words stand, up to MaxPlaces, if that is more than once.
	Places int `json:"places,omitempty"`

	Line    int    `json:"line,omitempty"`
	Section string `json:"section,omitempty"`
	Page    int    `json:"page,omitempty"`
	// Transcribed says that the words were found in a model's transcript, not in the file's own text.
	Transcribed bool `json:"transcribed,omitempty"`
	// Recognised says that they were found in text recognised from a scan, and Doubtful that one of them has the DoubtMark there.
	Recognised bool     `json:"recognised,omitempty"`
	Doubtful   bool     `json:"doubtful,omitempty"`
	Passage    *Passage `json:"passage,omitempty"`
}

// MaxPlaces is where the count of a quotation's places stops.
const MaxPlaces = 100

// How words can be in a file without being in force.
const (
	Deleted   = "deleted"
	StruckOut = "struck out"
	Hidden    = "hidden"
)

// MarkRemoved gives the verdict on words that are Deleted, StruckOut or Hidden.
func (c *Citation) MarkRemoved(how string) {
	c.Verified, c.Removed, c.Problem = false, how, "The file has these words only as "+how+" text."
}

// UnmarshalJSON also reads logs in which removed words were verified, and only their section said what they were.
func (c *Citation) UnmarshalJSON(data []byte) error {
	type stored Citation
	err := json.Unmarshal(data, (*stored)(c))
	if c.Verified && c.Section == "deleted or hidden text" {
		c.Section = ""
		c.MarkRemoved(Deleted)
	}
	return err
}

// Unverified is a citation that a job's reader must be warned of.
type Unverified struct {
	In      string `json:"in"` // "output", or the path of a deliverable
	Path    string `json:"path"`
	Quote   string `json:"quote"`
	Problem string `json:"problem"`
	Removed string `json:"removed,omitempty"`
}

// Passage is the place at which a quotation was found.
type Passage struct {
	Text     string `json:"text"` // the hash of the file, or of its text if it is a document
	Encoding string `json:"encoding,omitempty"`
	// Start and End count the bytes of that text, decoded to UTF-8.
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}
