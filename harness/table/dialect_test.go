package table

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table/shape"
)

const orders = `customer,placed,due,paid,net,count
Zeder,2025-03-14 09:30:00,2025-04-13,true,42.50,3
Ärztehaus,2025-03-14 21:05:00,2025-05-02,false,1250.00,4
ärztehaus,2025-03-15 00:10:00,2025-03-20,true,10.00,1
`

func TestSQLAsModelsWriteIt(t *testing.T) {
	pool, sources := newPool(t), []Source{source("t", orders, shape.Options{})}
	for _, c := range [][2]string{
		{"select count(*) from t where placed between '2025-03-14 00:00:00' and '2025-03-14 23:59:59'", "2"},
		{"select count(*) from t where placed < datetime('2025-03-14 12:00')", "1"},
		{"select round(net * 0.19, 2) from t where count = 3", "8.08"},
		{"select round(net, -2) from t where count = 4", "1300"},
		{"select cast(placed as date) from t where count = 3", "2025-03-14"},
		{"select due - date(placed) from t where count = 3", "30"},
		{"select cast(count as decimal) / 2 from t where count = 3", "1.5"},
		{"select sum(paid) / count(*) > 0.6 from t", "1"},
		{"select distinct (cast(strftime('%m', due) as integer) + 2) / 3 from t order by 1", "1 / 2"},
		{"select count(*) from t where strftime('%Y', due) = 2025", "3"},
		{"select count(*) from t where paid = 'true'", "2"},
		{"select count(distinct customer collate nocase) from t", "2"},
		{"select customer from t order by customer desc limit 1", "Zeder"},

		// What is SQLite's own.
		{"select [count], `net`, main.t.paid, 'x' 'y' from main.t /* ; */ where rowid == 1 -- '", "3|42.5|1|x"},
		{"select 0x10, 1_000, 1e2, .5, hex(x'ab'), ~1, 1 << 2, - - 1, 1 notnull, 1 not null, null isnull", "16|1000|100|0.5|AB|-2|4|1|1|1|1"},
		{"select sum(value), max(key) from json_each('[1, 2.5]') where value > 0", "3.5|1"},
		{`select j ->> 'a' * 2, j ->> 'b' = 'x', json_extract(j, '$.a') = 2 from (select '{"a":2,"b":"x"}' j)`, "4|1|1"},
		{"with a as (select * from b), b as materialized (select 2 n) select n, n in b, n in () from a", "2|1|0"},
		{"with r(n) as (values (1) union all select n + 1 from r order by 1 limit 3) select group_concat(n) from r", "1,2,3"},
		{"select count(*) from (t a natural join t b) left outer join t c using (count)", "3"},
		{"select count from t where (count, net) > (3, 42.5) or (count, net) in (values (1, 10)) order by 1 limit 0, 5", "1 / 4"},
		{"select count from t where (count, net) in ((1, 10), (9, 9))", "1"},
		{"select net * 2 twice from t where twice > 100", "2500"},
		{"select sum(count) over (w rows between 1 preceding and current row exclude current row) from t window w as (order by due)", "NULL / 1 / 3"},
		{"select date('2025-01-31', '+1 month', 'ceiling'), date(1741093500, 'unixepoch'), date(45730 + 2415018.5)", "2025-03-03|2025-03-04|2025-03-14"},
		{"select count(*) from t where due between '2025-04-01' and '2025-04-31'", "1"},
		{"select count(*) from t where placed between '2025-02-01' and '2025-04-31'", "3"},
		{"select count(*) from t where date(customer) is null", "3"},
		{"select iif(paid, 'a', 'b'), max(count, 2), 5 / 0, customer glob 'Z*' from t limit 1", "a|3|NULL|1"},
		{"select customer, count(*) from t group by paid having count(*) = 1", "Ärztehaus|1"},
		{"select count(*) from (select customer, sum(net) from t group by lower(customer))", "2"},
		{"select count(*) from (select customer, count(*) from t where 0)", "1"},
		{"select customer from t order by customer collate binary desc limit 1", "ärztehaus"},
		{"select customer from t union select 'a' order by customer limit 1", "a"},
		{"select lower(customer) from t union select 'a' order by lower(customer) limit 1", "a"},
		{"select count / 2 * 2, count(*) from t group by count / 2 order by count / 2", "0|1 / 2|1 / 4|1"},
		{"select count from t order by count limit 1 offset (select count(*) / 2 from t)", "3"},
		{"select column1 from (values ('>90'), ('61-90'), ('0-30')) order by 1", "0-30 / 61-90 / >90"},
		{"select (select sum(count) from t u where date(u.placed) <= date(t.placed)) from t group by date(placed)", "7 / 8"},
		{"select 9007199254740993 + 2 - 9007199254740990, cast(9007199254740995 / 2 as integer) % 10", "5|7"},
	} {
		rows, err := Run(t.Context(), pool, Request{SQL: c[0], Sources: sources})
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if got := figures(rows); got != c[1] {
			t.Errorf("%s gave %s, want %s", c[0], got, c[1])
		}
	}
}

func TestResultsAreNamedAsTheyWereWritten(t *testing.T) {
	const sql = `select "net * 2", x.paid, Round(count / 2) from (select net * 2, paid, count from t limit 1) x`
	rows, err := Run(t.Context(), newPool(t), Request{SQL: sql, Sources: []Source{source("t", orders, shape.Options{})}})
	scenario{want: "net * 2,paid,Round(count / 2) / 85f,true,2f"}.check(t, rows, err)
}

func TestWhatWouldBeAWrongFigureIsRefused(t *testing.T) {
	pool, sources := newPool(t), append(tablesIn(t, "analyst"),
		source("prices", "item;price\na;$9\nb;€10\nc;$100\n", as("price", "text")),
		source("shifts", "pay;start\n$9;7:30\n€10;8:15\n", shape.Options{}))
	for _, c := range [][2]string{
		{"select sum(code) from invoices", `column "code" is text (it holds "A17")`},
		{`with a as (select code as "C" from invoices) select avg(x) over () from (select "C" x from a)`, `column "code" is text`},
		{"select sum(case when paid then code else 0 end) from invoices", `column "code" holds "A17"`},
		{"select count(*) from invoices where code > 4000", "try_cast(code AS real)"},
		{"select sum(coalesce(price, 0)) from prices", `column "price" holds "$9"`},
		{"select sum(price) from prices", `column "price" is text`},
		{"select sum(pay) from shifts", `a column "pay_unit", and group by that to sum each`},
		{"select sum(start) from shifts", `give types={"start": "number"} for decimal hours`},
		{"select sum(cast(price as real)) from prices", `column "price" holds "$9"`},
		{"select sum(replace(price, '$', '')) from prices", `holds "€10"`},
		{"select max(price) from prices", "9 is more than 10"},
		{"select item from prices order by price desc limit 1", "9 is more than 10"},
		{"select item from prices where price = 9", `column "price" is text`},
		{"select sum(discount) from invoices", `column "discount" holds "open"`},
		{"select count(*) from invoices where discount > 5", `column "discount" holds "open"`},
		{"select max(discount) from invoices", `column "discount" holds "open"`},
		{"select customer_id, sum(qty) from invoices", "add it to GROUP BY"},
		{"select * from invoices group by customer_id", "add it to GROUP BY"},
		{"select qty / sum(qty) from invoices", "OVER ()"},
		{"select sum(qty) qty from invoices group by paid having qty > 5", "sum(qty)"},
		{"select id, min(qty), max(qty) from invoices", "add it to GROUP BY"},
		{"select customer_id, sum(qty), max(due) from invoices", "add it to GROUP BY"},
		{"select count(*) from invoices where strftime('%Y-%m', due) = '2025-03-01'", "no date"},
		{"select region, (select count(*) from invoices where customer_id = c.id) from customers c group by region", "c.id has several"},
		{"select count(*) from invoices where strftime('%m', due) = 'March'", "with a number"},
		{"select paid from invoices group by paid order by qty", "add it to GROUP BY"},
		{"select count(*) from invoices where customer_id = (select id from customers where vip = 'yes')", "write IN"},
		{"select count(*) from invoices where paid_at = null", "paid_at IS NULL"},
		{"select count(*) from invoices where due > 2025-01-01", "in quotes"},
		{"select count(*) from invoices where paid_at - issued > 30", "interval '30 days'"},
		{"select count(*) from invoices where rate = '19%'", "0.19"},
		{"select avg(due) from invoices", "is a date"},
		{"select strftime('%b', due) from invoices", "monthname"},
		{"select year(code) from invoices", "no date"},
		{"select date(due, qty || ' weeks') from invoices", "no modifier"},
		{"select qty / 10, count(*) from invoices group by 1", "cast(qty / 10 AS integer)"},
		{`select count(*) from customers where region = "North"`, "no such column"},
		{"select top 3 id from invoices", "LIMIT"},
	} {
		rows, err := Run(t.Context(), pool, Request{SQL: c[0], Sources: sources})
		scenario{name: c[0], says: c[1]}.check(t, rows, err)
	}
}

func TestMoneyIsRoundedAsExactFractionsAre(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	file, want := []string{"gross,paid,rate"}, []string{}
	for range 3000 {
		gross, paid, rate := random.Int64N(2e7)*50, random.Int64N(2e7)*50, 1+random.Int64N(30)
		file = append(file, fmt.Sprintf("%s,%s,0.%02d", big.NewRat(gross, 100).FloatString(2), big.NewRat(paid, 100).FloatString(2), rate))
		want = append(want, big.NewRat((gross-paid)*rate, 10000).FloatString(2))
	}
	request := Request{SQL: "select printf('%.2f', round((gross + 0.01 - paid - 0.01) * rate, 2)) from t"}
	request.Sources = []Source{source("t", strings.Join(file, "\n"), shape.Options{})}
	rows, err := Run(t.Context(), newPool(t), request)
	if err != nil || len(rows.Rows) != len(want) {
		t.Fatal(err)
	}
	for i, row := range rows.Rows {
		if row[0] != want[i] {
			t.Errorf("%s gave %v, want %s", file[i+1], row[0], want[i])
		}
	}
}

func TestGarbledSQLNeverCrashesTheChild(t *testing.T) {
	random, pool, sources := rand.New(rand.NewPCG(7, 8)), newPool(t), []Source{source("t", orders, shape.Options{})}
	functions := strings.Fields("sum iif date strftime extract date_trunc datediff to_char printf greatest lag round left dateadd count_if")
	operands := strings.Split("*;t.*;net;due;placed;paid;customer;null;'';'1';2;(1, 2);(select *);interval '1 day';interval 1 month;'", ";")
	operators := strings.Split("+;-;*;/;%;=;<;||;,;in;like;is;::", ";")
	var expression func(depth int) string
	expression = func(depth int) string {
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		switch random.IntN(1 + depth) {
		case 0:
			return pick(operands)
		case 1:
			return pick(functions) + "(" + expression(depth-1) + strings.Repeat(", "+expression(depth-1), random.IntN(3)) + ")"
		}
		return expression(depth-1) + " " + pick(operators) + " " + expression(depth-1)
	}
	for range 200 {
		sql := "select " + expression(3) + " from t"
		if _, err := Run(t.Context(), pool, Request{SQL: sql, Sources: sources}); err != nil && !fault.Is(err, fault.Invalid) {
			t.Fatalf("%s: %v", sql, err)
		}
	}
}
