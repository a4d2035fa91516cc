package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/event"
)

// A workbook's words for what is known of a cell.
const (
	saysVerified   = "quotation found"
	saysUnverified = "unverified"
	saysDoubtful   = "doubtful"
	saysStale      = "stale"
	saysFlagged    = "flagged"
	saysNothing    = "does not say"
	saysUnread     = "could not be read"
	saysFailed     = "failed"
	saysPending    = "pending"
	saysAccepted   = "accepted"
	saysCorrected  = "corrected"
	saysOld        = "old check"
	saysImported   = "imported check"
)

// legend has each of those words, with the look of a cell that it marks.
var legend = []struct {
	word    string
	tone    deliver.Tone
	meaning string
}{
	{saysVerified, 0, "The quoted words are in the file. That does not prove that they bear the value out."},
	{saysAccepted, 0, "A person has accepted the answer."},
	{saysCorrected, 0, "A person has given this value. The sheet Evidence has the one that was proposed."},
	{saysUnverified, deliver.Warning, "The quoted words are not in the file, or not in force. The value may be invented."},
	{saysDoubtful, deliver.Warning, "The value is not among the figures of its quotation, or rests on a doubtful word of a scan."},
	{saysStale, deliver.Warning, "The file or the question has changed since, or the file is gone."},
	{saysFlagged, deliver.Warning, "A person has objected. The sheet Evidence has their note."},
	{saysOld, deliver.Warning, "The person's check is older than the file or the question."},
	{saysImported, deliver.Warning, "The check came with an archive, so this server cannot vouch for who made it."},
	{saysNothing, deliver.Absent, "No answer was found, though all of the text was readable. A long one is searched, not read in full."},
	{saysUnread, deliver.Warning, "There is no answer, and some of the document could not be read. It may well say."},
	{saysFailed, deliver.Warning, "The model gave no valid answer. Nothing is known."},
	{saysPending, deliver.Absent, "The question has not been asked of this document yet."},
}

var stateWords = map[string]string{
	Answered: saysVerified, Unverified: saysUnverified, NotFound: saysNothing, Unread: saysUnread, Failed: saysFailed,
	Stale: saysStale, Pending: saysPending,
}

var decisionWords = map[string]string{Accept: saysAccepted, Correct: saysCorrected, Flag: saysFlagged}

// isCorrected reports whether the value is a person's. A correction stays under a later flag.
func (c Cell) isCorrected() bool { return c.Check != nil && c.Check.Corrects }

// status says all that is known of the value that the cell has now.
func (c Cell) status() (words []string) {
	if c.isCorrected() {
		words = append(words, saysCorrected)
	} else {
		words = append(words, stateWords[c.State])
		if c.State == Stale && c.IsUnverified() {
			words = append(words, saysUnverified)
		} else if c.Doubtful && c.State != Unverified {
			words = append(words, saysDoubtful)
		}
	}
	if c.Check == nil {
		return words
	}
	words = append(words, cmp.Or(decisionWords[c.Check.Decision], saysFlagged))
	if c.Check.Outdated {
		words = append(words, saysOld)
	}
	if c.Check.Imported {
		words = append(words, saysImported)
	}
	return slices.Compact(words)
}

// marks are those words of the status that must go wherever the value goes.
// Acceptance settles a doubt and a change of the file. It does not make a quotation true.
func (c Cell) marks() []string {
	vouched := c.IsSettled() && !c.Check.Imported
	marks := slices.DeleteFunc(c.status(), func(word string) bool {
		switch word {
		case saysVerified, saysCorrected:
			return true
		case saysAccepted:
			return c.State != Unverified || !vouched
		case saysDoubtful, saysStale:
			return vouched && !IsNull(c.Value)
		case saysImported:
			return !c.isCorrected()
		}
		return false
	})
	if c.isCorrected() && IsNull(c.Value) {
		marks = append(marks, saysNothing)
	}
	return marks
}

// inSheet is the cell's value with its marks.
func (c Cell) inSheet(column event.Column) deliver.Cell {
	marks := c.marks()
	cell := deliver.Cell{Mark: strings.Join(marks, ", "), IsDate: column.Type == Date}
	if !IsNull(c.Value) {
		cell.Value = deliver.ValueOf(c.Value)
	}
	if cell.Mark == saysNothing || cell.Mark == saysPending {
		cell.Tone = deliver.Absent
	} else if cell.Mark != "" {
		cell.Tone = deliver.Warning
	}
	return cell
}

// verdict says what came of looking a quotation up.
func verdict(c event.Citation) string {
	switch {
	case !c.Verified:
		return strings.TrimSpace("NOT VERIFIED. " + c.Problem)
	case c.Doubtful:
		return "Found in text recognised from a scan, some of it doubtful"
	case c.Recognised:
		return "Found in text recognised from a scan"
	case c.Transcribed:
		return "Found in a model’s transcript of a picture"
	}
	return "Found in the file"
}
