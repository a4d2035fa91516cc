package table

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table/shape"
)

func source(name, content string, options shape.Options) Source {
	return Source{Name: name, Path: "/" + name, Options: options, Size: int64(len(content)), Content: func(yield func([]byte, error) bool) {
		for rest := content; rest != ""; rest = rest[min(len(rest), 256<<10):] {
			if !yield([]byte(rest[:min(len(rest), 256<<10)]), nil) {
				return
			}
		}
	}}
}

func newPool(t testing.TB) *child.Pool {
	pool := child.NewPool(0)
	t.Cleanup(pool.Close)
	return pool
}

// brief writes rows so that their types show: text in quotes, and a float with an f.
func brief(rows *Rows) string {
	lines := []string{strings.Join(rows.Columns, ",")}
	for _, row := range rows.Rows {
		var cells []string
		for _, value := range row {
			cells = append(cells, fmt.Sprintf(cmp.Or(map[string]string{"string": "'%s'", "float64": "%vf"}[fmt.Sprintf("%T", value)], "%v"), value))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, " / ")
}

type scenario struct {
	name, content string
	want          string // the rows; empty if it must be refused
	says          string // in the notes or the refusal
	shape.Options
}

func (s scenario) check(t *testing.T, rows *Rows, err error) {
	t.Helper()
	got, said := "", fmt.Sprint(err)
	if err == nil {
		got, said = brief(rows), strings.Join(rows.Notes, "\n")
	} else if !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.TooLarge) {
		t.Errorf("%s: %v is not worded for a model", s.name, err)
	}
	if got != s.want || !strings.Contains(said, s.says) {
		t.Errorf("%s:\n got %s\nwant %s\nsaid %s\nwant %s", s.name, got, s.want, said, s.says)
	}
}

func read(t *testing.T, scenarios []scenario) {
	pool := newPool(t)
	for _, s := range scenarios {
		rows, err := Run(t.Context(), pool, Request{Sources: []Source{source("t", s.content, s.Options)}})
		s.check(t, rows, err)
	}
}

func TestATableAsPeopleSaveItGivesTheCleanRows(t *testing.T) {
	const body = "Ann,1234.5\nBo,-3\n"
	scenarios := []scenario{
		{name: "clean", content: "name,cost\n" + body, says: "separated by ','"},
		{name: "semicolons", content: "name;cost\r\nAnn;1.234,50\r\nBo;-3,00", says: "decimal commas"},
		{name: "tabs and CR", content: "name\tcost\rAnn\t1 234,5\rBo\t−3\r"},
		{name: "Markdown", content: "```\n| name | cost |\n|---|---:|\n| Ann | 1'234.5 |\n| Bo | 3- |\n```\n"},
		{name: "sep", content: "sep=:\nname:cost\nAnn:1234.5\nBo:-3\n", says: "header in line 2"},
		{name: "currency", content: "name,cost\nAnn,\"$1,234.50\"\nBo,($3.00)\n", says: "is in $"},
		{name: "currency after", content: "name;cost\nAnn;1.234,50 €\nBo;-3 €\n"},
		{name: "title", content: "Costs, by person\n\nname;cost\nAnn;1234,5\nBo;-3\n", says: `"Costs, by person" in line 1`},
		{name: "details", content: "Report:,Costs\nExported:,2025-01-31\n\nname,cost\n" + body},
		{name: "empty rows and columns", content: ",,,\n,name,,cost,\n,Ann,,1234.5,\n,,,\n,Bo,,-3,\n,,,\n"},
		{name: "padding", content: " name , cost \n \"Ann\" , 1234.5\nBo\u00a0,-3 \n"},
		{name: "repeated header", content: "name,cost\nAnn,1234.5\nname,cost\nBo,-3\n", says: "repeated header"},
		{name: "units", content: "name,cost\n,(EUR)\n" + body, says: "units"},
		{name: "total", content: "name,cost\n" + body + "Total,1231.5\n", says: `Left out as a total: "Total | 1231.5" in line 4`},
		{name: "total without a label", content: "name,cost\n" + body + ",1231.5\n", says: "Left out as a total"},
		{name: "subtotals", content: "name,cost\nAnn,1234.5\nAnn total,1234.5\nBo,-3\nBo total,-3\nGrand Total,1231.5\n", says: "and 2 more"},
		{name: "notes", content: "name,cost\n" + body + "\nSource: ledger\n* estimated\n", says: `note below the table: "Source: ledger" in line 5 and 1 more`},
		{name: "second table", content: "name,cost\n" + body + "\nStock\nitem,count\nNut,4\n", says: "header_row=6"},
		{name: "header_row", content: "a,b\n1,2\nname,cost\n" + body, Options: shape.Options{HeaderRow: new(3)}},
		{name: "JSON", content: `[{"name":"Ann","cost":1234.5},{"cost":-3,"name":"Bo"},]`},
		{name: "JSON Lines", content: "{\"name\":\"Ann\",\"cost\":1234.5}\n{\"name\":\"Bo\",\"cost\":\"-3\"}\n"},
		{name: "wrapped", content: `{"tags":["x"],"result":{"rows":[{"name":"Ann","cost":1234.5},{"name":"Bo","cost":-3}]}}`, says: `"result.rows"`},
		{name: "arrays", content: `{"a":[{"x":1}],"b":[["name","cost"],["Ann",1234.5],["Bo",-3]]}`, Options: shape.Options{Sheet: "b"}},
	}
	for i := range scenarios {
		scenarios[i].want = "name,cost / 'Ann',1234.5f / 'Bo',-3f"
	}
	read(t, scenarios)
}

func TestRowsThatOnlyLookSpecialAreData(t *testing.T) {
	read(t, []scenario{
		{name: "a company", content: "firm,land,n\nShell,UK,5\nTotal,France,7\n", want: "firm,land,n / 'Shell','UK',5 / 'Total','France',7", says: "Counted as data"},
		{name: "a longer name", content: "firm,n\nShell,5\nTotal Energies,7\n", want: "firm,n / 'Shell',5 / 'Total Energies',7"},
		{name: "a last row with blanks", content: "a,n\nAnn,5\nBo,\n", want: "a,n / 'Ann',5 / 'Bo',<nil>", says: "Counted as data"},
		{name: "a word after a gap", content: "a,n\nAnn,5\nBo,6\n\nCy,open\n", want: "a,n / 'Ann',5 / 'Bo',6 / 'Cy','open'", says: `"open" in line 5`},
		{name: "a last number", content: "a,b\n1,x\n2,y\n3,\n", want: "a,b / 1,'x' / 2,'y' / 3,<nil>"},
		{name: "a record of nulls", content: `{"r":[["a","b"],[1,2],[null,null]]}`, want: "a,b / 1,2 / <nil>,<nil>"},
		{name: "no header", content: "Ann,5\nBo,6\n", want: "column_1,column_2 / 'Ann',5 / 'Bo',6", says: "header_row=1"},
		{name: "years", content: "Sales\nland,2023,2024\nUK,5,6\n", want: "land,2023,2024 / 'UK',5,6"},
		{name: "an index", content: ",n\n0,5\n1,6\n", want: "column_1,n / 0,5 / 1,6"},
		{name: "names", content: "a,A,,a_2\nx,y,z,1\n", want: "a,A_3,column_3,a_2 / 'x','y','z',1"},
		{name: "groups", content: ",Plan,,Actual,\nland,Q1,Q2,Q1,Q2\nUK,1,5,3,4\n", want: "land,Plan Q1,Plan Q2,Actual Q1,Actual Q2 / 'UK',1,5,3,4"},
		{name: "ragged", content: "a,b\nx,1\ny\nz,2,3\n", want: "a,b,column_3 / 'x',1,<nil> / 'y',<nil>,<nil> / 'z',2,3", says: `"z | 2 | 3" in line 4`},
		{name: "one column", content: "cost\n1,5\n2,25\n", want: "cost / 1.5f / 2.25f"},
		{name: "one column of names", content: "who\nLee, Ann\nEk, Bo\n", want: "who / 'Lee, Ann' / 'Ek, Bo'"},
		{name: "stray quotes", content: "a,b\n5\" nail,1\n\"Big\" Joe,2\n\"open,3\n\"say \"hi\" now\",4\n", want: `a,b / '5" nail',1 / '"Big" Joe',2 / '"open',3 / 'say "hi" now',4`, says: "stray quote"},
		{name: "empty", content: "\n", says: "It is empty"},
		{name: "broken JSON", content: "[{\"a\":1},\n{\"a\" 2}]", says: "line 2"},
		{name: "several arrays", content: `{"a":[{"x":1}],"b":[{"x":2}]}`, says: "sheet argument"},
		{name: "too wide", content: strings.Repeat("a,", 2100), says: "2,000 columns"},
	})
}

func TestColumnsAreTypedWithoutGuessing(t *testing.T) {
	scenarios := []scenario{
		{content: "007\n12", want: "'007' / '12'", says: "to keep codes"},
		{content: "4111111111111111\n12", want: "'4111111111111111' / '12'"},
		{content: "+4915112345678\n12", want: "'+4915112345678' / '12'"},
		{content: "12\nA17\n12E3", want: "'12' / 'A17' / '12E3'"},
		{content: "192.168.100.200", want: "'192.168.100.200'"},
		{content: "12.5%\n7%", want: "0.125f / 0.07f", says: "fractions"},
		{content: "$5\n€6", says: "mixes units"},
		{content: "1.5\n2,5", want: "'1.5' / '2,5'", says: "mixes decimal marks"},
		{content: "5\nn/a\n-\n#N/A", want: "5 / <nil> / <nil> / <nil>", says: `null for "n/a" in line 3 and 2 more`},
		{content: "DE\nNA", want: "'DE' / 'NA'"},
		{content: "TRUE\nfalse", want: "true / false"},
		{content: "12,34,567\n1e3", want: "1234567 / 1000"},
		{content: "5\n1.234", says: `"1.234" in line 3 is 1.234 with decimal="." and 1234 with decimal=","`},
		{content: "5\n1.234", want: "5 / 1234", Options: shape.Options{Decimal: ","}},
		{content: "1.234\n0.125", want: "1.234f / 0.125f"},
		{content: "1.234\n2,5", want: "1234f / 2.5f"},
		{content: "03/04/2025", says: `"03/04/2025" in line 2 is 2025-04-03 with date_order="dmy" and 2025-03-04`},
		{content: "03/04/2025", want: "'2025-03-04'", Options: shape.Options{DateOrder: "mdy"}},
		{content: "10-12-14", want: "'10-12-14'", Options: shape.Options{DateOrder: "none"}},
		{content: "03/04/2025\n13/4/25", want: "'2025-04-03' / '2025-04-13'"},
		{content: "03.04.2025", want: "'2025-04-03'", says: "date_order"},
		{content: "13/04/2025\n04/13/2025", want: "'13/04/2025' / '04/13/2025'", says: "no order"},
		{content: "Jan 3rd, 2025\n4. März 2025\n05-Feb-25\n2025年1月6日\n2025/1/7", want: "'2025-01-03' / '2025-03-04' / '2025-02-05' / '2025-01-06' / '2025-01-07'"},
		{content: "1/13/2025 9:05 PM\n2025-01-14 08:00:01.5+0100", want: "'2025-01-13T21:05:00' / '2025-01-14T08:00:01.5+01:00'"},
		{content: "2025-01-13 00:00:00", want: "'2025-01-13'"},
		{content: "2025-02-30\n1.2.10", want: "'2025-02-30' / '1.2.10'"},
	}
	for i, s := range scenarios {
		if scenarios[i].name, scenarios[i].content = s.content, "sep=;\nx\n"+s.content; s.want != "" {
			scenarios[i].want = "x / " + s.want
		}
		scenarios[i].says = strings.NewReplacer("line 2", "line 3", "line 3", "line 4").Replace(s.says)
	}
	read(t, scenarios)
}

func TestAClosingBalanceIsNoEntry(t *testing.T) {
	read(t, []scenario{{content: "day;sum\n2025-01-02;-8\n\nBalance;24\n", want: "day,sum / '2025-01-02',-8", says: `"Balance | 24" in line 4`}})
}

func TestTheLastRowCanDecideAType(t *testing.T) {
	content := "code;cost;day\n" + strings.Repeat("12;1.234;03/04/2025\n", 3000) + "012;0,5;04/13/2025\n"
	rows, err := Run(t.Context(), newPool(t), Request{Sources: []Source{source("t", content, shape.Options{})}, Preview: 1})
	scenario{want: "code,cost,day / '12',1234f,'2025-03-04'"}.check(t, rows, err)
	if rows.Total != 3001 {
		t.Errorf("counted %d rows", rows.Total)
	}
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(1, 2)), newPool(t)
	pieces := []string{"a", "é", " ", `"`, ",", ";", "\t", "|", "\n", "'"}
	for range 200 {
		var file strings.Builder
		out := csv.NewWriter(&file)
		out.Comma, out.UseCRLF = rune(",;\t|"[random.IntN(4)]), random.IntN(2) == 0
		records, want := [][]string{{"id", "left", "right"}}, [][]any{}
		for id := range int64(1 + random.IntN(6)) {
			cells := [2]string{}
			for i := range cells {
				for range random.IntN(5) {
					cells[i] += pieces[random.IntN(len(pieces))]
				}
				cells[i] = "x" + cells[i] + "y"
			}
			records, want = append(records, []string{fmt.Sprint(id), cells[0], cells[1]}), append(want, []any{id, cells[0], cells[1]})
		}
		if err := out.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		if rows, err := Run(t.Context(), pool, Request{Sources: []Source{source("t", file.String(), shape.Options{})}}); err != nil || !reflect.DeepEqual(rows.Rows, want) {
			t.Fatalf("%q gave %v, %v", &file, rows, err)
		}
	}
}

func TestOddInputNeverCrashesTheChild(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(3, 4)), newPool(t)
	pieces := []string{",", ",", ";", "\n", "\n", "\r", `"`, " ", "a", "Total", "1", "2024", "-", ".", "/", ":", "e", "(", ")", "%", "€", "Jan", "1/2/24", "kg", "=", `[{"a":`, "}", "]", "sep=", "\x00"}
	for range 1500 {
		var content strings.Builder
		for range random.IntN(30) {
			content.WriteString(pieces[random.IntN(len(pieces))])
		}
		if _, err := Run(t.Context(), pool, Request{Sources: []Source{source("t", content.String(), shape.Options{})}}); err != nil && !fault.Is(err, fault.Invalid) {
			t.Fatalf("%q: %v", &content, err)
		}
	}
}

func TestQueries(t *testing.T) {
	pool, folder := newPool(t), t.TempDir()
	sources := []Source{
		source("t", "id;who;cost;day;paid\n1;Änne;0,1;03/04/2025;true\n2;Bo;0,2;04/04/2025;false\n3;;-0,3;;true\n", shape.Options{}),
		source("u", `[{"id":1,"big":9007199254740993,"more":{"k":[1, 2]}},{"id":3,"big":NaN}]`, shape.Options{}),
	}
	file := filepath.Join(folder, "out.db")
	for _, s := range []scenario{
		{content: "select count(*) n from t", want: "n / 3", says: "t is /t, rows: 3"},
		{content: "select who, big, paid from t join u using (id) limit 1;", want: "who,big,paid / 'Änne',9007199254740993,true"},
		{content: "select more->>'$.k[1]' k, t.id, u.id from t, u where t.id = u.id and t.id = 1", want: "k,id,id_2 / 2,1,1"},
		{content: "select sum(cost) s, sum(cost) = 0 z, sum(id) i, median(id) m from t", want: "s,z,i,m / 0f,1,6,2f"},
		{content: "select sum(cost) over (order by id rows 1 preceding) s from t", want: "s / 0.1f / 0.3f / -0.1f"},
		{content: "select 1000.1 - 1000 a, 0.1 * 3 b, 1e8 + 0.25 c, sum(null) d", want: "a,b,c,d / 0.1f,0.3f,1.0000000025e+08f,<nil>"},
		{content: "select sum(x) from (select 9223372036854775807 x union all select 1)", says: "overflow"},
		{content: "select upper(who) a, who like 'ä_N%' b from t", want: "a,b / 'ÄNNE',1 / 'BO',0 / <nil>,<nil>"},
		{content: `select 'a%b' like 'a!%%' escape '!' a, 'axb' like 'a!%%' escape '!' b, 'abab' like '%ab' c`, want: "a,b,c / 1,0,1"},
		{content: "select id from t where day > '2025' and date('now') > '2020'", says: `"03/04/2025" in line 2`},
		{content: "select date('now') > '2020' a", want: "a / 1"},
		{content: "select id from t where 0", want: "id"},
		{content: `select "cots" from t`, says: `Table "t" has "id" integer, "who" text, "cost" number`},
		{content: "select name from pragma_table_info('u') limit 1", want: "name / 'id'"},
		{content: "attach '" + file + "' as x", says: "only one SELECT"},
		{content: "vacuum into '" + file + "'", says: "only one SELECT"},
		{content: "select 1; select 2", says: "only one SELECT"},
		{content: "delete from t returning id", says: "only one SELECT"},
		{content: "pragma temp_store = file", says: "only one SELECT"},
		{content: "select load_extension('" + file + "')", says: "no such function"},
	} {
		s.name = s.content
		rows, err := Run(t.Context(), pool, Request{SQL: s.content, Sources: sources})
		s.check(t, rows, err)
	}
	if made, err := os.ReadDir(folder); err != nil || len(made) > 0 {
		t.Errorf("the queries made %v, %v", made, err)
	}
}

func TestLimitsAreNamed(t *testing.T) {
	const endless = "with recursive r(n) as (select 1 union all select n+1 from r) "
	pool := newPool(t)
	for want, request := range map[string]Request{
		"time limit of 50ms":     {SQL: endless + "select count(*) from r", Time: 50 * time.Millisecond},
		"memory limit of 128 MB": {SQL: "select length(randomblob(100000000))", Memory: 128 << 20},
	} {
		if _, err := Run(t.Context(), pool, request); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want the %s", err, want)
		}
	}
}
