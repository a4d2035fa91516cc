package sql

// Query is a SELECT, or several that are joined by UNION, INTERSECT or EXCEPT.
type Query struct {
	With          []CommonTable
	Selects       []*Select
	Order         []Term
	Limit, Offset *Expr
}

// CommonTable is a table of a WITH.
type CommonTable struct {
	Name    string
	Columns []string
	Hint    string // MATERIALIZED or NOT MATERIALIZED
	Query   *Query
}

// Select is one SELECT or VALUES.
type Select struct {
	Operator      string // that joins it to the one before
	Values        []*Expr
	Distinct      bool
	Results       []Result
	From          []Source
	Where, Having *Expr
	Group         []*Expr
	Windows       []*Window
}

// Result is an item of a SELECT's list. Text is the expression as written, after which SQLite names it.
type Result struct {
	Expr        *Expr
	Alias, Text string
}

// Source is an item of a FROM: a table, a function with Args, a Query, or a Group of joins in parentheses.
type Source struct {
	Join        string // as written
	Name, Alias string
	Args        []*Expr
	Query       *Query
	Group       []Source
	Columns     []string // names that follow the alias
	On          *Expr
	Using       []string
}

// Term is an item of an ORDER BY.
type Term struct {
	Expr       *Expr
	Descending bool
	Nulls      string // first or last
}

// Window is what follows OVER, or is defined under a Name.
type Window struct {
	Name, Base string
	Partition  []*Expr
	Order      []Term
	Frame      []*Expr // Keyword for its words, and its offsets
}

// Op is a kind of expression.
type Op int

// The kinds of expression, and what their fields hold.
const (
	Number   Op = iota
	String      // Name is the value
	Keyword     // NULL, TRUE, a blob and so on; Name is in lower case
	Column      // Table, Name
	Star        // Table
	Unary       // Name is the operator
	Binary      // Name is the operator, in lower case; LIKE may have its escape as a third argument
	Between     // Not
	In          // Not; the other Args or the Query are what the first is looked for in
	Case        // Args are the operand or nil, pairs of WHEN and THEN, and the ELSE or nil
	Cast        // Name is the type and Form is cast, try_cast or ::; further Args are the type's
	Collate     // Name
	Interval    // Name is the unit, unless the argument holds it
	Call        // Name is in lower case
	Row
	Subquery
	Exists
)

// Expr is an expression.
type Expr struct {
	Op                Op
	Text              string // as written
	Name, Table, Form string
	Args              []*Expr
	Not, Distinct     bool
	Query             *Query
	Order             []Term
	Filter            *Expr
	Over              *Window
}

// Parts lists the expressions directly within e, but not those of a subquery.
func (e *Expr) Parts() []*Expr {
	var parts []*Expr
	for _, arg := range append([]*Expr{e.Filter}, e.Args...) {
		if arg != nil {
			parts = append(parts, arg)
		}
	}
	if e.Over != nil {
		parts = append(parts, e.Over.Parts()...)
	}
	return parts
}

// Parts lists the expressions that the window partitions and orders by.
func (w *Window) Parts() []*Expr {
	parts := append([]*Expr(nil), w.Partition...)
	for _, term := range w.Order {
		parts = append(parts, term.Expr)
	}
	return parts
}
