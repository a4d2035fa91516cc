package shape

import "github.com/werkbank/werkbank/harness/office/xlsx"

// padding tells counts that are filled up with zeros, such as 07, 12 and 100, from codes.
type padding struct {
	shortest, longest int  // of all numbers
	width             int  // of those that begin with a zero
	irregular         bool // the codes are not all padded to that width
	typed             bool // the zeros are in the file's text, not in a number's format
}

func isZeroLed(s string) bool { return len(s) > 1 && s[0] == '0' && isDigit(s[1]) }

func (p *padding) observe(length int) {
	if p.shortest == 0 || length < p.shortest {
		p.shortest = length
	}
	p.longest = max(p.longest, length)
}

func (p *padding) observeCode(cell xlsx.Value) {
	length := len(cell.Text)
	p.irregular = p.irregular || cell.Kind == xlsx.Code || !isZeroLed(cell.Text) || p.width != 0 && p.width != length
	p.width, p.typed = length, p.typed || cell.Kind == xlsx.Text
}

// isPaddedCount goes by a short format, or by a value that has outgrown the padding, which a code does not.
func (c *Column) isPaddedCount() bool {
	p := c.padding
	if p.irregular || c.named(namesCode) {
		return false
	}
	outgrown := p.longest > p.width && p.shortest == p.width
	if p.typed {
		return outgrown && p.width <= 3
	}
	return outgrown || p.width <= 3 || c.named(namesAmount)
}

// outline tells the numbering of clauses and versions, in which 1.10 follows 1.9 and is not 1.1, from amounts.
type outline struct {
	ruledOut bool     // by a value such as 1.05, -1.5 or 1,200
	tenth    sighting // a value such as 1.10
	// These have a bit for each first decimal, by the whole number: of values such as 1.1, and of text such as 1.10.
	short, long [100]uint16
}

func (o *outline) observe(row int, cell xlsx.Value) {
	s, whole, at := cell.Text, 0, 0
	for ; at < len(s) && at < 2 && isDigit(s[at]); at++ {
		whole = whole*10 + int(s[at]-'0')
	}
	switch rest := s[at:]; {
	case cell.Unit != nil:
		o.ruledOut = true
	case rest == "":
	case len(rest) == 2 && rest[0] == '.' && isDigit(rest[1]):
		o.short[whole] |= 1 << (rest[1] - '0')
	case len(rest) != 3 || rest[0] != '.' || rest[1] == '0' || !isDigit(rest[1]) || !isDigit(rest[2]):
		o.ruledOut = true
	case rest[2] == '0':
		o.tenth.add(row, s)
		if cell.Kind == xlsx.Text {
			o.long[whole] |= 1 << (rest[1] - '0')
		}
	}
}

// IsOutline reports whether the column surely numbers clauses or versions, so that 1.10 follows 1.9.
func (c *Column) IsOutline() bool { return c.numbersClauses }

func (o *outline) hasTenthAfterNinth() bool {
	for whole, long := range o.long {
		if long&(1<<1) != 0 && o.short[whole]&(1<<9) != 0 {
			return true
		}
	}
	return false
}

func (c *Column) mayBeOutline() bool {
	o := &c.outline
	if o.ruledOut || o.tenth.count == 0 || c.named(namesAmount) {
		return false
	}
	for whole, long := range o.long {
		if long&o.short[whole] != 0 { // one number in two spellings
			return true
		}
	}
	return o.hasTenthAfterNinth() || c.named(namesOutline)
}
