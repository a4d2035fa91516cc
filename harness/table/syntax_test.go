package table

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// randomExpression leaves out / and ||, which differ from SQLite on purpose.
func randomExpression(random *rand.Rand, depth int) string {
	pick := func(from string) string {
		choices := strings.Split(from, ";")
		return choices[random.IntN(len(choices))]
	}
	if depth == 0 {
		return pick("0;1;2;7;true;0x3;a;t.b;\"a\";[b];`c`;[t] . /* ' */ \"c\";\"x\"\"y\";length('it''s -- /*');(select max(a) from t)")
	}
	form := pick("@ # @;@ # @;@ # @;@ # @ # @;(@);- @;+ @;~ @;not @;@ isnull;@ not null;@ between (@) and @;@ not between (@) and @;" +
		"@ in (@, @);@ not in (@);case @ when @ then @ else @ end;case when @ then @ end;coalesce(@, @);abs(@);@ collate binary")
	var sql strings.Builder
	for _, c := range form {
		switch c {
		case '@':
			sql.WriteString(randomExpression(random, random.IntN(depth)))
		case '#':
			sql.WriteString(pick("+;-;*;%;&;|;>>;<;<=;>;>=;=;==;<>;!=;is;is not;is distinct from;and;or;like;not like"))
		case ' ':
			sql.WriteString(pick(" ; ; ;\t;/* \" -- */; -- ' /*\n"))
		default:
			sql.WriteRune(c)
		}
	}
	return sql.String()
}

func TestExpressionsMeanWhatTheyDoInPlainSQLite(t *testing.T) {
	plain, err := sqlite3.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer plain.Close()
	if err := plain.Exec(`create table t(a integer, b integer, c integer, "x""y" integer);
		insert into t values (3, 0, null, 1), (-2, 5, 1, 2), (1, 1, 4, 0)`); err != nil {
		t.Fatal(err)
	}
	var answers []answer
	random := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		sql := fmt.Sprintf("select group_concat(quote(%s)) from t", randomExpression(random, 4))
		statement, _, err := plain.Prepare(sql)
		if err != nil || !statement.Step() {
			t.Fatalf("%s: %v", sql, err)
		}
		answers = append(answers, answer{sql: sql, want: statement.ColumnText(0)})
		_ = statement.Close()
	}
	checkAnswers(t, []Source{source("t", "a,b,c,\"x\"\"y\"\n3,0,,1\n-2,5,1,2\n1,1,4,0\n", shape.Options{})}, answers)
}

func TestStatementsThatAreOddOrHuge(t *testing.T) {
	nested := func(before, after string, depth int) string {
		return strings.Repeat(before, depth) + "count" + strings.Repeat(after, depth)
	}
	checkAnswers(t, []Source{source("t", orders, shape.Options{}), source("items", orders, shape.Options{})}, []answer{
		{sql: "select count(*) from t where count not > 3", refusal: "syntax error"},
		{sql: "select count + 1 escape 2 from t", refusal: "syntax error"},
		{sql: "select count(*) from t where date(placed) in (select placed from items)", want: "3"},
		{sql: "select count(*) from t where " + strings.Repeat("count = 9 or ", 400) + "count = 3", want: "1"},
		{sql: "select " + strings.Repeat("net + ", 199) + "net from t limit 1", want: "8500"},
		{sql: "select " + strings.Repeat("net + ", 400) + "net from t", refusal: "nested too deeply"},
		{sql: "select " + strings.Repeat("customer || ", 600) + "net from t", refusal: "nested too deeply"},
		{sql: "select count(*) from t where count in (" + strings.Repeat("9, ", 5000) + "3)", want: "1"},
		{sql: "select " + nested("(", ")", 5000) + " from t", refusal: "nested too deeply"},
		{sql: "select " + nested("", " + 1", 5000) + " from t", refusal: "nested too deeply"},
		{sql: "select * from " + nested("(", ")", 5000), refusal: "nested too deeply"},
		{sql: "select " + nested("greatest(1, ", ")", 60) + " from t", refusal: "nested too deeply"},
		{sql: "select " + nested("case ", " when 1 then 2 when 2 then 1 end", 60) + " from t", refusal: "nested too deeply"},
	})
}

func TestStatementsReachNoFile(t *testing.T) {
	secret, written := filepath.Join(t.TempDir(), "secret.csv"), filepath.Join(t.TempDir(), "written")
	if err := os.WriteFile(secret, []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	checkAnswers(t, []Source{source("t", orders, shape.Options{})}, []answer{
		{sql: "select readfile('" + secret + "')", refusal: "no such function"},
		{sql: "select writefile('" + written + "', 'x')", refusal: "no such function"},
		{sql: "select load_extension('" + secret + "')", refusal: "load_extension"},
		{sql: "select * from fsdir('" + secret + "')", refusal: "no such table"},
		{sql: "select * from '" + secret + "'", refusal: "no such table"},
		{sql: "vacuum into '" + written + "'", refusal: "only one SELECT"},
		{sql: "select 1 /* */; attach '" + written + "' as x", refusal: "only one SELECT"},
	})
	if _, err := os.Stat(written); err == nil {
		t.Error("a statement wrote a file")
	}
}
