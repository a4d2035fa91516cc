package shape

import (
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// readDelimited splits CSV and its kin.
func readDelimited(text string) *Grid {
	start := scanner{text: unfenced(text), line: 1}
	first := strings.Trim(start.text[:lineEnd(start.text)], `" `)
	if len(first) >= 5 && strings.EqualFold(first[:4], "sep=") && strings.Trim(first[4:], first[4:5]) == "" {
		start.delimiter, start.text = first[4], start.text[lineEnd(start.text):]
	} else {
		start.delimiter = findDelimiter(start.text)
	}
	g := &Grid{Unit: "line", Point: start.delimiter == ',', Format: fmt.Sprintf("text separated by %q", start.delimiter)}
	if start.delimiter == noDelimiter {
		g.Format = "text with one column"
	}
	g.Rows = func(yield func(Row) bool) {
		s := start
		for s.next() {
			if !yield(s.row) {
				return
			}
		}
		g.Notes = nil
		if s.strays > 0 {
			g.Notes = append(g.Notes, fmt.Sprintf("Cells with a stray quote, kept as written: %d, first in line %d.",
				s.strays, s.firstStray))
		}
		if s.swallowed > 0 {
			g.Notes = append(g.Notes, fmt.Sprintf("A quoted cell that begins in line %d runs over lines that look like rows; "+
				"check that its quote is meant.", s.swallowed))
		}
	}
	return g
}

// noDelimiter is the delimiter of a file with one column.
const noDelimiter = '\n'

// findDelimiter takes the one that splits the first rows most evenly. The comma comes last, because values have commas too.
func findDelimiter(text string) byte {
	best, bestScore := byte(noDelimiter), 0
	for _, delimiter := range []byte("\t;|,") {
		s := scanner{text: text[:min(len(text), 1<<20)], delimiter: delimiter}
		widths := map[int]int{}
		var split, unsplit, even int
		for n := 0; n < 200 && s.next(); n++ {
			if width := len(s.row.Cells); width > 1 {
				widths[width]++
				split, even = split+1, max(even, widths[width])
			} else if split > 0 {
				unsplit++
			}
		}
		score := 2*(split+even) - min(s.strays, split)
		regular := even > 2 && len(widths) == 1 && delimiter != ','
		if score > bestScore && (split > unsplit || regular || firstLineHas(text, delimiter)) {
			best, bestScore = delimiter, score
		}
	}
	if best == ',' && !firstLineHas(text, ',') && commasAreContent(text) {
		return noDelimiter
	}
	return best
}

func firstLineHas(text string, delimiter byte) bool {
	s := scanner{text: text, delimiter: delimiter}
	return s.next() && len(s.row.Cells) > 1
}

// commasAreContent recognises a heading right above values such as 12,5 or Smith, Ann.
func commasAreContent(text string) bool {
	s := scanner{text: text[:min(len(text), 1<<20)], delimiter: noDelimiter}
	s.next()
	for n := 0; n < 200 && s.next(); n++ {
		value := s.row.Cells[0].Text
		_, isNumber := ParseNumber(value)
		_, isDate := parseDate(value)
		isWords := strings.Count(value, ",") == strings.Count(value, ", ") && !strings.ContainsAny(value, "0123456789")
		if n == 0 && s.row.Gap || strings.Contains(value, ",") && !isNumber && !isDate && !isWords {
			return false
		}
	}
	return true
}

// scanner stands in for encoding/csv, in which a stray quote is an error or swallows the lines after it, and CR ends no line.
type scanner struct {
	text      string
	delimiter byte
	line      int
	row       Row

	strays, firstStray, swallowed int
}

// next reads the next row that is not empty.
func (s *scanner) next() bool {
	for s.row.Gap = false; s.text != ""; s.row.Gap = true {
		s.row.Number, s.row.Cells = s.line, s.row.Cells[:0]
		for more := true; more; {
			if cell := s.cell(); len(s.row.Cells) <= maxColumns || cell.Text != "" {
				s.row.Cells = append(s.row.Cells, cell)
			}
			more = s.text != "" && s.text[0] == s.delimiter && s.delimiter != noDelimiter
			if strings.HasPrefix(s.text, "\r\n") {
				s.text = s.text[1:]
			}
			s.text = s.text[min(1, len(s.text)):]
		}
		s.line++
		if slices.ContainsFunc(s.row.Cells, func(c xlsx.Value) bool { return c.Text != "" && !isRule(c.Text) }) {
			return true
		}
	}
	return false
}

// isRule recognises the line that Markdown and database shells draw below a header.
func isRule(s string) bool { return len(s) >= 3 && s[1] == '-' && strings.Trim(s, "-+:") == "" }

// cell reads up to the next delimiter or line end.
func (s *scanner) cell() xlsx.Value {
	if rest := s.unpadded(s.text); rest != "" && rest[0] == '"' {
		if value, ok := s.quoted(rest[1:]); ok {
			return newCell(value)
		}
	}
	end := 0
	for end < len(s.text) && !s.ends(s.text[end]) {
		end++
	}
	value := s.text[:end]
	s.text = s.text[end:]
	return newCell(value)
}

func newCell(value string) xlsx.Value {
	value = clean(value)
	if len(value) > 2 && value[0] == '=' && value[1] == '"' && strings.IndexByte(value[2:], '"') == len(value)-3 {
		return xlsx.Value{Text: value[2 : len(value)-1], Kind: xlsx.Code} // how exports keep Excel from eating zeros
	}
	return xlsx.Value{Text: value}
}

func (s *scanner) ends(c byte) bool { return c == s.delimiter || c == '\n' || c == '\r' }

func (s *scanner) unpadded(text string) string {
	for text != "" && text[0] == ' ' && s.delimiter != ' ' {
		text = text[1:]
	}
	return text
}

// quoted reads a cell from after its opening quote. It fails, having read nothing, if that quote is never properly closed.
func (s *scanner) quoted(body string) (value string, closed bool) {
	stray := false
	for at := 0; ; at++ {
		next := strings.IndexByte(body[at:], '"')
		if next < 0 || stray && lineEnd(body[at:at+next]) < next {
			break
		}
		at += next
		rest := s.unpadded(body[at+1:])
		if closes := rest == "" || s.ends(rest[0]); strings.HasPrefix(body[at:], `""`) && (!stray || !s.closesAt(body, at+1)) {
			at++
			continue
		} else if closes {
			s.text, value = rest, body[:at]
			if stray {
				s.noteStray()
				value = strings.ReplaceAll(value, `\"`, `"`)
			}
			return s.unquote(value), true
		}
		// This quote is inside the cell, unless it is on a later line or opens a later cell.
		if !stray && lineEnd(body[:at]) < at || at > 0 && body[at-1] == s.delimiter {
			break
		}
		stray = true
	}
	s.noteStray()
	return "", false
}

func (s *scanner) closesAt(body string, at int) bool { return at+1 == len(body) || s.ends(body[at+1]) }

func (s *scanner) noteStray() {
	s.strays++
	if s.strays == 1 {
		s.firstStray = s.line
	}
}

func (s *scanner) unquote(value string) string {
	if lineEnd(value) < len(value) {
		value = strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\r", "\n")
		breaks, tight := strings.Count(value, "\n"), strings.Count(value, string(s.delimiter))-strings.Count(value, string(s.delimiter)+" ")
		if s.swallowed == 0 && s.delimiter != noDelimiter && tight >= breaks {
			s.swallowed = s.line
		}
		s.line += breaks
	}
	return strings.ReplaceAll(value, `""`, `"`)
}

func lineEnd(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}
