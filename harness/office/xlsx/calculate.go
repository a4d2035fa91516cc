package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/text"
)

// Calculation is what came of Calculate. Its lists name cells, as in Costs!B7.
type Calculation struct {
	Workbook []byte
	Computed []string
	Left     []string // still without a value
	Differ   []string // saved values that may be out of date, and that the engine does not confirm
}

// Notes say what was done, for people and models.
func (c Calculation) Notes(engine string) (notes []string) {
	add := func(cells []string, words string) {
		if len(cells) > 0 {
			notes = append(notes, fmt.Sprintf(words, engine, len(cells), strings.Join(text.Within(cells, 120), ", ")))
		}
	}
	add(c.Computed, "Formulas without a saved value that %s computed when the file was read: %d (%s). Excel may differ in rare cases.")
	add(c.Left, "Formulas that %s did not compute, since they or their inputs need a function that it lacks, "+
		"another file, or cells that the workbook does not have yet: %d (%s).")
	add(c.Differ, "Saved values that %s's own calculation does not confirm: %d (%s). They are shown as they were saved.")
	return notes
}

// maxCalculated keeps a calculation within a child's memory and time, past which the workbook could not be read at all.
const maxCalculated = 100e6

// Calculate fills in the formulas that have no saved value. Saved values stay, and so does every other byte of the workbook.
// engine computes all formulas of an xlsx, and gives an xlsx, as LibreOffice does.
func Calculate(workbook []byte, maxUnpacked int64, engine func(workbook []byte) ([]byte, error)) (Calculation, error) {
	question, err := openBytes(workbook, maxUnpacked)
	if err != nil {
		return Calculation{}, err
	}
	if question.file.Exceeds(maxCalculated) {
		return Calculation{}, fault.New(fault.TooLarge, "A workbook is calculated only if it unpacks to %s at most.", text.Size(maxCalculated))
	}
	source, err := question.withSavedAsConstants()
	if err != nil {
		return Calculation{}, err
	}
	answer, err := engine(source)
	if err != nil {
		return Calculation{}, err
	}
	computed, err := openBytes(answer, maxUnpacked)
	if err != nil {
		return Calculation{}, err
	}
	if len(computed.Sheets) < len(question.Sheets) {
		return Calculation{}, errors.New("a sheet was lost in the calculation")
	}
	results, err := computed.soundResults()
	if err != nil {
		return Calculation{}, err
	}
	book, err := openBytes(workbook, maxUnpacked)
	if err != nil {
		return Calculation{}, err
	}
	return book.fill(results)
}

// asksForCalculation is known once the sheet's formulas are being visited.
func (b *Book) asksForCalculation(c *formulaCell) bool {
	return b.uncalculated || b.layouts[b.Sheets[c.Sheet].part].uncalculated
}

func (b *Book) lacksValue(c *formulaCell) bool {
	return c.result.Type == "" || b.asksForCalculation(c) && c.result.isBlank()
}

var skipsSubtotals = regexp.MustCompile(`(?i)\b(?:SUBTOTAL|AGGREGATE)\(`)

// withSavedAsConstants makes the engine calculate with the values that the reader is shown, even those of NOW() or of another file.
// A subtotal stays a formula, or a greater one would count it. So does one that a cell without a value shares.
func (b *Book) withSavedAsConstants() ([]byte, error) {
	type group struct {
		sheet  int
		shared string
	}
	needed := map[group]bool{}
	isNeeded := func(c *formulaCell) bool {
		return b.lacksValue(c) || b.asksForCalculation(c) || skipsSubtotals.MatchString(c.formula)
	}
	err := b.eachFormula(func(c *formulaCell) {
		if c.shared != "" && isNeeded(c) {
			needed[group{c.Sheet, c.shared}] = true
		}
	})
	if err != nil {
		return nil, err
	}
	return b.rewrite(func(c *formulaCell) {
		if isNeeded(c) || needed[group{c.Sheet, c.shared}] {
			c.result = Result{}
		} else {
			c.element = ""
		}
	})
}

func (b *Book) fill(results Results) (done Calculation, err error) {
	present := map[Range]int{} // of an array formula's cells. Part of its result would pass for the whole.
	if err := b.eachFormula(func(c *formulaCell) { present[c.array]++ }); err != nil {
		return done, err
	}
	err = b.eachFormula(func(c *formulaCell) {
		name := b.Sheets[c.Sheet].Name + "!" + Letters(int32(c.Column)) + strconv.Itoa(c.Row)
		result, computed := results[c.Place]
		switch {
		case !b.lacksValue(c):
			if b.asksForCalculation(c) && !result.agrees(c.result) {
				done.Differ = append(done.Differ, name)
			}
		case computed && present[c.array] >= c.array.size():
			c.result, done.Computed = result, append(done.Computed, name)
		default:
			c.result, done.Left = Result{}, append(done.Left, name)
		}
	})
	if err == nil && len(done.Differ) == 0 {
		err = b.markCalculated()
	}
	if err == nil {
		done.Workbook, err = b.bytes()
	}
	return done, err
}

// agrees allows for the last digits, which programs round differently.
func (r Result) agrees(other Result) bool {
	if r.Type != "n" || other.Type != "n" {
		return r == other
	}
	a, errA := strconv.ParseFloat(r.Value, 64)
	b, errB := strconv.ParseFloat(other.Value, 64)
	return errA == nil && errB == nil && math.Abs(a-b) <= 1e-12*math.Abs(b)
}

var calculateOnLoad = regexp.MustCompile(`(<(?:\w+:)?(?:calcPr|sheetCalcPr)\b[^>]*?)\sfullCalcOnLoad\s*=\s*["']\w+["']`)

// markCalculated withdraws the wish to be calculated on opening, which makes a reader doubt every value.
func (b *Book) markCalculated() error {
	parts := []*office.Part{cmp.Or(b.file.Main(), b.file.Part("xl/workbook.xml"))}
	for part, l := range b.layouts {
		if l.uncalculated {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		content, err := part.Bytes()
		if err != nil {
			return err
		}
		if calculateOnLoad.Match(content) {
			part.Set(calculateOnLoad.ReplaceAll(content, []byte("$1")))
		}
	}
	return nil
}
