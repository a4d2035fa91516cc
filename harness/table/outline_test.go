package table

import (
	"testing"

	"github.com/werkbank/werkbank/harness/table/shape"
)

func TestClausesSortByTheirNumbersAndOtherTextDoesNot(t *testing.T) {
	const file = `clause,ref,factor,code,collateral
1.10,2.1.10,1.10,A10,Zinc
1.9,2.1.9(b),1.1,A9,Äcker
10.1,Annex,1.25,A1,bonds
2,10,1.3,A100,Cash
1.1,2.1.9(a),1.5,B2,land
`
	checkAnswers(t, []Source{source("t", file, shape.Options{})}, []answer{
		{sql: "select group_concat(clause, ' ' order by clause) from t", want: "1.1 1.9 1.10 2 10.1"},
		{sql: "select ref from t order by 1 desc", want: "Annex / 10 / 2.1.10 / 2.1.9(b) / 2.1.9(a)"},
		{sql: "select 'no. ' || max(c) from (select clause c from t where clause < '2')", want: "no. 1.10"},
		{sql: "select count(*) from t where '1.9' < clause", want: "3"},
		{sql: "select count(*) from t where clause between 1.9 and 1.10", want: "2"},
		{sql: "select max(factor) from t", refusal: "If they are amounts"},
		{sql: "select code from t order by code", want: "A1 / A10 / A100 / A9 / B2"},
		{sql: "select collateral from t order by collateral", want: "Äcker / bonds / Cash / land / Zinc"},
	})
}
