package review

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Data is a review as the table tools read it.
type Data struct {
	JSON  []byte            // an array of objects
	Types map[string]string // by column, so that none is guessed from its values
	// Notes say which values cannot be relied on, and why some are missing.
	Notes []string
}

// EvidenceSheet has a row for each cell.
const EvidenceSheet = "evidence"

// Data returns the sheet "", with a row for each of the review's, or the EvidenceSheet.
func (t *Table) Data(sheet string) (Data, error) {
	if len(t.Rows) == 0 || len(t.Columns) == 0 {
		return Data{}, fault.New(fault.Invalid, "The review %s has no cells. Give it documents and columns first.", t.Name)
	}
	var rows objects
	data := Data{Types: map[string]string{DocumentColumn: Text}, Notes: t.cautions()}
	switch strings.ToLower(sheet) {
	case "":
		t.writeValues(&rows)
		for _, column := range t.Columns {
			if column.Type == Number || column.Type == Date {
				data.Types[column.Name] = column.Type
			} else if column.Type != Boolean {
				data.Types[column.Name] = Text
			}
		}
	case EvidenceSheet:
		t.writeEvidence(&rows)
		for _, name := range []string{"column", "value", "quote", "place", "reason", "note"} {
			data.Types[name] = Text
		}
	default:
		return data, fault.New(fault.Invalid, "A review has its values, and the sheet %q with a row for each cell.", EvidenceSheet)
	}
	data.JSON = rows.bytes()
	return data, nil
}

func (t *Table) writeValues(rows *objects) {
	for _, row := range t.Rows {
		rows.begin(DocumentColumn, row.Paths[0])
		for _, column := range t.Columns {
			if c := row.Cells[column.Name]; c.Plain(column) != nil {
				rows.add(column.Name, c.Value)
			} else {
				rows.add(column.Name, nil)
			}
		}
	}
}

func (t *Table) writeEvidence(rows *objects) {
	for _, row := range t.Rows {
		for _, column := range t.Columns {
			c := row.Cells[column.Name]
			cited, check := event.Citation{}, Check{}
			if len(c.Citations) > 0 {
				cited = c.Citations[0]
			}
			if c.Check != nil {
				check = *c.Check
			}
			value, isText := c.Plain(column).(string)
			if !isText && !IsNull(c.Value) {
				value = string(c.Value)
			}
			rows.begin(DocumentColumn, row.Paths[0])
			for _, field := range [][2]string{
				{"column", column.Name}, {"state", c.State}, {"value", value}, {"path", cited.Path}, {"place", cited.Section},
				{"quote", cited.Quote}, {"reason", c.Reason}, {"decision", check.Decision}, {"checked_by", check.Actor}, {"note", check.Note},
			} {
				rows.add(field[0], field[1])
			}
		}
	}
}

// cautions counts, for each column, the cells that are not plainly answered, unless a person has made up for that.
func (t *Table) cautions() (notes []string) {
	for _, column := range t.Columns {
		counts := map[string]int{}
		for _, row := range t.Rows {
			switch c := row.Cells[column.Name]; {
			case c.IsSettled() && !c.Check.Corrects && c.IsUnverified(): // accepting verifies no quotation
				counts[Unverified]++
			case c.IsSettled() && (c.Check.Corrects || c.State == Answered || c.State == Stale):
			case c.IsSettled(): // nor does it fill a cell
				counts[c.State]++
			case c.Check != nil && c.Check.Decision == Flag:
				counts["flagged"]++
			case c.Check != nil:
				counts[Stale]++
			case c.State == Answered && c.Doubtful:
				counts["doubtful"]++
			default:
				counts[c.State]++
			}
		}
		var parts []string
		for _, kind := range [][2]string{
			{Unverified, "unverified"}, {"doubtful", "not plain from their quotation"}, {Stale, "from an older file or question"},
			{"flagged", "flagged by a person"}, {NotFound, "empty as the document does not say"}, {Unread, "empty as it could not all be read"},
			{Failed, "empty as the model failed"}, {Pending, "not worked yet"},
		} {
			if n := counts[kind[0]]; n > 0 {
				parts = append(parts, fmt.Sprint(n, " ", kind[1]))
			}
		}
		if parts != nil {
			notes = append(notes, fmt.Sprintf("Cells of %q: %s.", column.Name, strings.Join(parts, ", ")))
		}
	}
	if notes != nil {
		notes = append(notes, fmt.Sprintf("Say so beside any figure that rests on them. sheet=%q has each cell's state and quotation.",
			EvidenceSheet))
	}
	return notes
}

// objects writes a JSON array of objects whose keys keep their order.
type objects struct{ out bytes.Buffer }

func (o *objects) begin(key string, value any) {
	if o.out.Len() == 0 {
		o.out.WriteString("[{")
	} else {
		o.out.WriteString("},\n{")
	}
	fmt.Fprintf(&o.out, "%s:%s", text.JSON(key), text.JSON(value))
}

func (o *objects) add(key string, value any) {
	fmt.Fprintf(&o.out, ",%s:%s", text.JSON(key), text.JSON(value))
}

func (o *objects) bytes() []byte {
	return append(o.out.Bytes(), "}]"...)
}
