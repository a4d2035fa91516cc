package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// The states of a cell.
const (
	Pending    = "pending"    // not worked yet
	Answered   = "answered"   // it has a value, and its quotation is in the file
	Unverified = "unverified" // it has a value, and its quotation is not
	NotFound   = "not_found"  // the whole document could be read, and does not say
	Unread     = "unread"     // it has no answer, and some of the document could not be read
	Failed     = "failed"     // the model gave no valid answer
	Stale      = "stale"      // the file or the question has changed since
)

// States lists them in the order in which they are counted out.
var States = []string{Answered, Unverified, NotFound, Unread, Failed, Stale, Pending}

// Table is a review beside the files as they are now. It shares nothing that a Set will change.
type Table struct {
	Name    string         `json:"name"`
	Columns []event.Column `json:"columns"`
	Rows    []Row          `json:"rows"`
}

// Row is one document, or several that belong together.
type Row struct {
	Paths []string `json:"paths"`
	// Missing are those of Paths that have no file now.
	Missing []string        `json:"missing,omitempty"`
	Cells   map[string]Cell `json:"cells"`
}

// Cell is a row's answer to a column's question.
type Cell struct {
	// State is that of the worker's answer, whatever a person has made of it.
	State string `json:"state"`
	// Value is the corrected one, if there is one. Otherwise it is the worker's, which is then not repeated in Proposed.
	Value    json.RawMessage `json:"value"`
	Proposed json.RawMessage `json:"proposed,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	// Doubtful says that the worker's number or date is not among the figures of its quotation, or rests on a doubtful word of a scan.
	Doubtful  bool             `json:"doubtful,omitempty"`
	Citations []event.Citation `json:"citations"`
	Check     *Check           `json:"check"`
	// Revision changes with the answer, each decision, the files and the question. A check may name the one that the person saw.
	Revision string `json:"revision"`
	// Seq is the event of the answer, and Citation the place of its citation among that event's.
	Seq      uint64 `json:"seq,omitempty"`
	Citation int    `json:"-"`
	// Files are the versions that the answer was made from.
	Files []event.Attachment `json:"-"`
	// Replaced is the first of the row's paths at which there is now another content than those.
	Replaced string `json:"-"`
}

// Check is a person's latest decision on a cell.
type Check struct {
	Decision string    `json:"decision"`
	Actor    string    `json:"actor"`
	Time     time.Time `json:"time"`
	Note     string    `json:"note"`
	// Outdated says that it is older than one of the files, or than the question.
	Outdated bool `json:"outdated,omitempty"`
	Imported bool `json:"imported,omitempty"`
	// Corrects says that the cell's value is the person's.
	Corrects bool `json:"-"`
}

// IsOpen reports whether the tool would work on the cell.
func (c Cell) IsOpen() bool {
	return c.Check == nil && (c.State == Pending || c.State == Failed || c.State == Stale)
}

// IsUnverified reports whether the worker's quotation was not found. That stays so when its answer becomes stale.
func (c Cell) IsUnverified() bool {
	return c.State == Unverified || len(c.Citations) > 0 && !c.Citations[0].Verified
}

// IsSettled reports whether a person stands for the value, with the files and the question as they are.
func (c Cell) IsSettled() bool {
	return c.Check != nil && c.Check.Decision != Flag && !c.Check.Outdated
}

// Table returns up to count rows, after the first skip.
func (r *Review) Table(files workspace.Workspace, skip, count int) (*Table, error) {
	rows := r.rows[min(skip, len(r.rows)):]
	t, asked := &Table{Name: r.Name, Columns: r.Columns, Rows: []Row{}}, digests(r.Columns)
	for _, each := range rows[:min(count, len(rows))] {
		now, err := look(files, each)
		if err != nil {
			return nil, err
		}
		shown := Row{Paths: each.paths, Missing: now.missing, Cells: make(map[string]Cell, len(r.Columns))}
		for i, column := range r.Columns {
			shown.Cells[column.Name] = now.show(each.cells[column.Name], column, asked[i])
		}
		t.Rows = append(t.Rows, shown)
	}
	return t, nil
}

func digest(parts ...any) string {
	sum := sha256.Sum256(text.JSON(parts))
	return hex.EncodeToString(sum[:6])
}

func digestOf(column event.Column) string {
	return digest(column.Question, cmp.Or(column.Type, Text), column.Options)
}

func digests(columns []event.Column) (all []string) {
	for _, column := range columns {
		all = append(all, digestOf(column))
	}
	return all
}

// present is a row's files as they are now.
type present struct {
	paths         []string
	hashes, texts []string // "" for a file that is missing, and for a text that was not looked up
	missing       []string
	digest        string
}

// look takes a file of a library that is withheld to be missing. It looks texts up only where a better one would matter.
func look(files workspace.Workspace, w *row) (now present, err error) {
	lacksText := false
	for _, c := range w.cells {
		lacksText = lacksText || c.answer != nil && c.answer.State == Unread
	}
	for _, path := range w.paths {
		file, found, err := files.Stat(path)
		if err != nil && !errors.Is(err, workspace.ErrNoLibrary) {
			return now, err
		}
		var reading *event.FileRead
		if !found {
			now.missing = append(now.missing, path)
		} else if lacksText {
			if reading, err = files.Reading(file.Hash); err != nil {
				return now, err
			}
		}
		now.hashes, now.texts = append(now.hashes, file.Hash), append(now.texts, textName(file, reading))
	}
	now.paths, now.digest = w.paths, digest(now.hashes)
	return now, nil
}

// textName tells the texts apart that one content can read as.
func textName(file event.File, reading *event.FileRead) string {
	if reading == nil {
		return file.Encoding
	}
	return reading.Text
}

func (now present) show(c *cell, column event.Column, asked string) Cell {
	shown := Cell{State: Pending, Citations: []event.Citation{}}
	if c == nil {
		c = &cell{}
	}
	shown.Revision = now.digest + asked + strconv.FormatUint(max(c.seq, c.decided), 36)
	if answer := c.answer; answer != nil {
		shown.State, shown.Value, shown.Reason, shown.Seq, shown.Citation = answer.State, answer.Value, answer.Reason, c.seq, c.citation
		shown.Files = c.files
		if answer.Citation != nil {
			shown.Citations = c.cited
			shown.Doubtful = answer.Citation.Doubtful || !bearsOut(answer.Citation.Quote, column, answer.Value)
		}
		if answer.Asked != asked || now.differsFrom(c.files, answer.State == Unread) || !slices.Contains(States, answer.State) {
			shown.State, shown.Replaced = Stale, now.replaced(c.files)
		}
	}
	if c.check != nil {
		decided := c.check.Data.(*event.ReviewChecked)
		shown.Check = &Check{
			Decision: decided.Decision, Actor: c.check.Actor, Time: c.check.Time, Note: decided.Note, Imported: decided.Imported,
			Outdated: decided.Asked != asked || !slices.Equal(decided.Hashes, now.hashes),
		}
		if decided.Decision == Accept && c.answer != nil && c.answer.State == Stale { // a purge has taken what was accepted
			shown.Check.Outdated = true
		}
		if decided.Value != nil {
			shown.Value, shown.Proposed, shown.Check.Corrects = decided.Value, shown.Value, true
		}
	}
	return shown
}

func (now present) differsFrom(then []event.Attachment, alsoTexts bool) bool {
	if len(then) != len(now.hashes) {
		return true
	}
	for i, file := range then {
		if file.Hash != now.hashes[i] || alsoTexts && cmp.Or(file.Text, file.Encoding) != now.texts[i] {
			return true
		}
	}
	return false
}

func (now present) replaced(then []event.Attachment) string {
	for i, hash := range now.hashes {
		if hash != "" && !slices.ContainsFunc(then, func(file event.Attachment) bool { return file.Hash == hash }) {
			return now.paths[i]
		}
	}
	return ""
}

// Tally counts a table's cells.
type Tally struct {
	States map[string]int `json:"states"`
	// Open cells are those that the tool would work on, and ToCheck those with an outcome on which no person has decided as it is now.
	Open     int `json:"open"`
	ToCheck  int `json:"to_check"`
	Settled  int `json:"settled"`
	Flagged  int `json:"flagged"`
	Doubtful int `json:"doubtful"` // and not settled
}

// Tally counts the cells of some columns, or without any those of all.
func (t *Table) Tally(columns ...string) Tally {
	tally := Tally{States: map[string]int{}}
	for _, row := range t.Rows {
		for name, c := range row.Cells {
			if columns == nil || slices.Contains(columns, name) {
				tally.add(c)
			}
		}
	}
	return tally
}

func (t *Tally) add(c Cell) {
	t.States[c.State]++
	switch {
	case c.IsOpen():
		t.Open++
	case c.IsSettled():
		t.Settled++
	case c.Check != nil && !c.Check.Outdated:
		t.Flagged++
	default:
		t.ToCheck++
	}
	if c.Doubtful && !c.IsSettled() {
		t.Doubtful++
	}
}
