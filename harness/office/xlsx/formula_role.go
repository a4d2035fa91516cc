package xlsx

import "strings"

// Role is what a cell's formula makes of other rows of its sheet.
type Role uint8

// The roles, from the weakest sign of a total to the strongest. A value that is typed has none.
const (
	Calculated Role = iota + 1 // within its row or from another sheet, as a price times a quantity is, or a running balance
	Derived                    // from other rows, as a tax is from the total above it
	Statistic                  // their average, count or extreme, or the ratio of two
	SumBeside                  // of other rows in another column, as in accounts with an inner and an outer column
	SumBelow                   // of rows below it
	SumAbove                   // of rows above it, also with signs, as a profit is
)

// usage is what a formula was seen to do, relative to its cell.
type usage struct {
	ownRow, above, below, elsewhere bool // where it refers to; elsewhere is another sheet
	ownRange, otherRange            bool // several rows at once, of its own column or of another
	ownCells, otherCells            int  // single cells of other rows
	sums, weighs, measures, calls   bool // SUM; SUMIF and its kin; AVERAGE and its kin; any other function
	multiplies, divides             bool
	tableColumn                     bool // it takes SUBTOTAL of a column of an Excel table
	adjusts                         bool // it adds or subtracts a constant, or balances other rows by their negative
}

// role reads the formula as it stands in a cell of the named sheet.
func (f formula) role(cell place, sheet string) Role {
	u := usage{adjusts: strings.HasPrefix(f.text, "-SUM(")}
	by := place{cell.column - f.origin.column, cell.row - f.origin.row}
	foreign, subtotals, previous := false, false, ""
	for rest := f.text; rest != ""; {
		t := firstToken(rest)
		rest = rest[len(t.text):]
		switch t.kind {
		case reference:
			if !foreign {
				u.refer(t.from.moved(by).place, t.to.moved(by).place, cell, strings.Contains(t.text, ":"))
			}
		case function:
			u.call(t.text, rest)
			subtotals = subtotals || strings.EqualFold(t.text, "SUBTOTAL")
		case field:
			u.ownRow = u.ownRow || strings.Contains(t.text, "@") || strings.Contains(t.text, "#This Row")
			u.tableColumn = subtotals
		case constant:
			u.adjusts = u.adjusts || isSign(previous) || isSign(rest[:min(1, len(rest))])
		case symbol:
			u.multiplies = u.multiplies || t.text == "*"
			u.divides = u.divides || t.text == "/" && rest != "2" // a sum over items and their subtotals is halved
		case sheetName:
		}
		foreign = t.kind == sheetName && !namesSheet(t.text, sheet)
		u.elsewhere = u.elsewhere || foreign
		if t.text != " " {
			previous = t.text
		}
	}
	return u.role()
}

func isSign(s string) bool { return s == "+" || s == "-" }

func namesSheet(token, sheet string) bool {
	return strings.ReplaceAll(strings.Trim(token, "'!"), "''", "'") == sheet
}

func (u *usage) refer(from, to, cell place, isRange bool) {
	top, bottom := min(from.row, to.row), max(from.row, to.row)
	if top <= cell.row && cell.row <= bottom {
		u.ownRow = true
		return
	}
	ownColumn := min(from.column, to.column) <= cell.column && cell.column <= max(from.column, to.column)
	u.above, u.below = u.above || bottom < cell.row, u.below || top > cell.row
	switch {
	case isRange && ownColumn:
		u.ownRange = true
	case isRange:
		u.otherRange = true
	case ownColumn:
		u.ownCells++
	default:
		u.otherCells++
	}
}

// call takes a function's name, and the formula from its opening bracket on.
func (u *usage) call(name, arguments string) {
	switch strings.TrimPrefix(strings.ToUpper(name), "_XLFN.") {
	case "SUM":
		u.sums = true
	case "SUBTOTAL", "AGGREGATE":
		kind, _, _ := strings.Cut(arguments[1:], ",")
		kind = strings.TrimSpace(kind)
		adds := kind == "9" || kind == "109"
		u.sums, u.measures = u.sums || adds, u.measures || !adds
	case "SUMIF", "SUMIFS", "SUMPRODUCT":
		u.sums, u.weighs = true, true
	case "AVERAGE", "AVERAGEIF", "AVERAGEIFS", //nolint:misspell // a function's name
		"MEDIAN", "MIN", "MAX", "COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "STDEV", "STDEV.S":
		u.measures = true
	case "ROUND", "IFERROR", "IF", "ABS", "OFFSET": // they leave a sum a sum
	default:
		u.calls = true
	}
}

func (u *usage) role() Role {
	if u.tableColumn && !u.ownRow {
		u.ownRange, u.above = true, true
	}
	if !u.above && !u.below || u.ownRow && !u.ownRange {
		return Calculated
	}
	overRange := u.ownRange || u.otherRange && !u.weighs && !u.calls
	overCells := u.otherCells == 0 && !u.calls && !u.elsewhere && (u.ownCells > 1 || u.ownCells == 1 && u.sums)
	adds := u.sums && overRange || overCells && !u.measures
	switch {
	case u.adjusts:
		return Derived
	case u.measures && overRange && !u.sums, adds && u.divides:
		return Statistic
	case !adds, u.multiplies && !u.weighs:
		return Derived
	case u.above && u.below && u.ownRange && u.ownCells > 0: // "Other", as the total below less the items above
		return Derived
	case !u.ownRange && u.ownCells == 0:
		return SumBeside
	case u.above:
		return SumAbove
	}
	return SumBelow
}
