package sql

// queryTree is a SELECT, or several that are joined by UNION, INTERSECT or EXCEPT.
type queryTree struct {
	With          []commonTable
	Selects       []*selectCore
	Order         []orderTerm
	Limit, Offset *expr
}

// commonTable is a table of a WITH.
type commonTable struct {
	Name    string
	Columns []string
	Hint    string // MATERIALIZED or NOT MATERIALIZED
	Query   *queryTree
}

// selectCore is one SELECT or VALUES.
type selectCore struct {
	Operator      string // that joins it to the one before
	Values        []*expr
	Distinct      bool
	Results       []resultColumn
	From          []fromItem
	Where, Having *expr
	Group         []*expr
	Windows       []*window
}

// resultColumn is an item of a SELECT's list. Text is the expression as written, after which SQLite names it.
type resultColumn struct {
	Expr        *expr
	Alias, Text string
}

// fromItem is an item of a FROM: a table, a function with Args, a query, or a Group of joins in parentheses.
type fromItem struct {
	Join        string // as written
	Name, Alias string
	Args        []*expr
	Query       *queryTree
	Group       []fromItem
	Columns     []string // names that follow the alias
	On          *expr
	Using       []string
}

// orderTerm is an item of an ORDER BY.
type orderTerm struct {
	Expr       *expr
	Descending bool
	Nulls      string // first or last
}

// window is what follows OVER, or is defined under a Name.
type window struct {
	Name, Base string
	Partition  []*expr
	Order      []orderTerm
	Frame      []*expr // opKeyword for its words, and its offsets
}

// exprOp is a kind of expression.
type exprOp int

// The kinds of expression, and what their fields hold.
const (
	opNumber   exprOp = iota
	opString          // Name is the value
	opKeyword         // NULL, TRUE, a blob and so on; Name is in lower case
	opColumn          // Table, Name
	opStar            // Table
	opUnary           // Name is the operator
	opBinary          // Name is the operator, in lower case; LIKE may have its escape as a third argument
	opBetween         // Not
	opIn              // Not; the other Args or the Query are what the first is looked for in
	opCase            // Args are the operand or nil, pairs of WHEN and THEN, and the ELSE or nil
	opCast            // Name is the type and Form is cast, try_cast or ::; further Args are the type's
	opCollate         // Name
	opInterval        // Name is the unit, unless the argument holds it
	opCall            // Name is in lower case
	opRow
	opSubquery
	opExists
)

// expr is an expression.
type expr struct {
	Op                exprOp
	Text              string // as written
	Name, Table, Form string
	Args              []*expr
	Not, Distinct     bool
	Query             *queryTree
	Order             []orderTerm
	Filter            *expr
	Over              *window
}

// parts lists the expressions directly within e, but not those of a subquery.
func (e *expr) parts() []*expr {
	var parts []*expr
	for _, arg := range append([]*expr{e.Filter}, e.Args...) {
		if arg != nil {
			parts = append(parts, arg)
		}
	}
	if e.Over != nil {
		parts = append(parts, e.Over.parts()...)
	}
	return parts
}

// parts lists the expressions that the window partitions and orders by.
func (w *window) parts() []*expr {
	parts := append([]*expr(nil), w.Partition...)
	for _, term := range w.Order {
		parts = append(parts, term.Expr)
	}
	return parts
}
