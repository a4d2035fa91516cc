package table

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// analystQuery is a line of a queries.jsonl in testdata. Want is what PostgreSQL 15 answered, with money as numeric and
// ICU's root collation: to SQL or, where that dialect means something else or has no such words, to the line's "postgres".
type analystQuery struct {
	SQL, Want string
	Refusal   string // if it is refused, what the error must say
}

var spelledTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)$`)

// figures writes rows without what differs between databases: a time's spelling, booleans, and digits beyond the twelfth.
func figures(rows *Rows) string {
	var lines []string
	for _, row := range rows.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cell := fmt.Sprint(value)
			if x, err := strconv.ParseFloat(cell, 64); err == nil {
				cell = strconv.FormatFloat(x, 'g', 12, 64)
			} else if plain, ok := map[any]string{nil: "NULL", true: "1", false: "0"}[value]; ok {
				cell = plain
			}
			cells[i] = strings.TrimSuffix(spelledTime.ReplaceAllString(cell, "$1 $2"), " 00:00:00")
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / ")
}

func analystFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// tablesIn names each table of a folder in testdata after its file.
func tablesIn(t *testing.T, folder string) []Source {
	t.Helper()
	files, err := os.ReadDir("testdata/" + folder)
	if err != nil {
		t.Fatal(err)
	}
	var sources []Source
	for _, file := range files {
		name, extension, _ := strings.Cut(file.Name(), ".")
		if extension == "jsonl" {
			continue
		}
		table := source(name, analystFile(t, folder+"/"+file.Name()), shape.Options{})
		table.Workbook = extension == "xlsx"
		sources = append(sources, table)
	}
	return sources
}

func TestAnalystsQueriesGiveTheFiguresOfPostgreSQL(t *testing.T) {
	for _, folder := range []string{"analyst", "office"} {
		t.Run(folder, func(t *testing.T) { checkQueries(t, folder) })
	}
}

func checkQueries(t *testing.T, folder string) {
	pool, sources := newPool(t), tablesIn(t, folder)
	var right, refused, wrong int
	for line := range strings.Lines(analystFile(t, folder+"/queries.jsonl")) {
		var query analystQuery
		if err := json.Unmarshal([]byte(line), &query); err != nil {
			t.Fatal(err)
		}
		rows, err := Run(t.Context(), pool, Request{SQL: query.SQL, Sources: sources})
		switch {
		case err != nil:
			refused++
			if query.Refusal == "" || !strings.Contains(err.Error(), query.Refusal) {
				t.Errorf("%s\n%v", query.SQL, err)
			}
		case figures(rows) != query.Want:
			wrong++
			t.Errorf("%s\n got %s\nwant %s", query.SQL, figures(rows), query.Want)
		default:
			right++
		}
	}
	t.Logf("%d right, %d refused, %d wrong", right, refused, wrong)
	if 9*refused > right {
		t.Error("more than one query in ten is refused")
	}
}
