package chart

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/deliver"
)

type picture struct {
	Title string   `xml:"title"`
	Texts []string `xml:"text"`
	Paths []struct {
		D string `xml:"d,attr"`
	} `xml:"path"`
	Rects []struct {
		Y      float64 `xml:"y,attr"`
		Height string  `xml:"height,attr"`
	} `xml:"rect"`
}

// xy makes a table from pairs.
func xy(cells ...any) *deliver.Table {
	return &deliver.Table{Columns: []string{"x", "y"}, Rows: slices.Collect(slices.Chunk(cells, 2))}
}

func draw(t *testing.T, kind, title string, table *deliver.Table) (p picture) {
	t.Helper()
	svg, _, err := SVG(table, Spec{Type: kind, Title: title, X: "x", Y: []string{"y"}})
	if err == nil {
		err = xml.Unmarshal(svg, &p)
	}
	if s := string(svg); err != nil || strings.Contains(s, "NaN") || strings.Contains(s, "Inf") || strings.Contains(s, "<script") {
		t.Fatalf("%s of %v: %v\n%s", kind, table.Rows, err, svg)
	}
	return p
}

func TestLabelsStayText(t *testing.T) {
	const label = `</text><script>"&売上`
	for _, kind := range []string{"bar", "line", "pie"} {
		if p := draw(t, kind, label, xy(label, 1.0, "a\x00", 2.0)); p.Title != label || !slices.Contains(p.Texts[1:], label) {
			t.Errorf("%s: the title is %q, the texts %q", kind, p.Title, p.Texts)
		}
	}
}

func TestBarsGrowFromZero(t *testing.T) {
	bars := draw(t, "bar", "", xy("a", int64(20), "b", nil, "c", -10.0)).Rects[1:]
	var up, down float64
	_, _ = fmt.Sscan(bars[0].Height+" "+bars[1].Height, &up, &down)
	if len(bars) != 2 || down == 0 || math.Abs(up-2*down) > 0.2 || math.Abs(bars[0].Y+up-bars[1].Y) > 0.2 {
		t.Errorf("the bars are %+v", bars)
	}
}

func TestEveryNamedBarKeepsItsName(t *testing.T) {
	table := xy()
	for i := range 60 {
		table.Rows = append(table.Rows, []any{fmt.Sprint("Supplier number ", i), float64(i)})
	}
	texts := draw(t, "bar", "", table).Texts
	for _, row := range table.Rows {
		if !slices.Contains(texts, row[0].(string)) {
			t.Errorf("%s is missing", row[0])
		}
	}
}

func TestLineIsSortedAndBrokenAtNull(t *testing.T) {
	paths := draw(t, "line", "", xy("2025-05", 1.0, "2025-01", 1.0, "2025-02", 2.0, "2025-03", nil, "2025-04", 3.0)).Paths
	var x [4]float64
	var y float64
	line := paths[len(paths)-1].D
	_, err := fmt.Sscanf(line, "M%f %fL%f %fM%f %fL%f %f", &x[0], &y, &x[1], &y, &x[2], &y, &x[3], &y)
	if err != nil || !slices.IsSorted(x[:]) {
		t.Errorf("the line is %s: %v", line, err)
	}
}

func TestTicksAreRound(t *testing.T) {
	for want, ends := range map[string][2]any{
		"−500 0 500 1,000 1,500":                  {-310.0, 1234.0},
		"0 1 2":                                   {0.0, 2.0},
		"0.10 0.15 0.20 0.25 0.30":                {0.1, 0.3},
		"0 0.5M 1.0M 1.5M 2.0M":                   {0.0, 1.9e6},
		"2019 2020 2021 2022":                     {int64(2019), int64(2022)},
		"2024-04 2024-07 2024-10 2025-01 2025-04": {"2024-02-11", "2025-06-30"},
		"2025-01-01 2025-01-02":                   {"2025-01-01", "2025-01-02"},
	} {
		if a, _, _ := continuous(ends[:]); strings.Join(a.labels, " ") != want {
			t.Errorf("%v has the ticks %q, want %s", ends, a.labels, want)
		}
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	values := []float64{0, 5e-324, 1e-99, 1e-7, 0.1, 0.30000000000000004, 0.3, 1, 999.999, 1e15, 1e15 + 1, 9e99}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() float64 { return values[random.IntN(len(values))] * float64(1-2*random.IntN(2)) }
	for range 200 {
		draw(t, "bar", "", xy(strings.Repeat("long ", random.IntN(40)), pick(), nil, pick()))
		draw(t, "scatter", "", xy(pick(), pick(), pick(), pick()))
		draw(t, "line", "", xy(fmt.Sprintf("%04d-01-01", random.IntN(10_000)), pick()))
	}
}

func TestRefusalsNameTheCure(t *testing.T) {
	for _, c := range []struct {
		kind, y string
		table   *deliver.Table
		part    string
	}{
		{"bar", "y", xy("a", "1,5"), "CAST"},
		{"bar", "y", xy("a", math.Inf(1)), "below 1e100"},
		{"bar", "z", xy("a", 1.0), "The columns are: x, y"},
		{"bar", "y", xy("a", nil), "Every value"},
		{"bar", "y", xy(), "no rows"},
		{"bar", "y", xy(make([]any, 402)...), "is 200. Aggregate"},
		{"pie", "y", xy("a", -1.0), "negative"},
		{"pie", "y", xy("a", 0.0), "add up to 0"},
		{"line", "y", xy(1.0, 1.0, 1.0, 2.0), "comes twice"},
		{"scatter", "y", xy("a", 1.0), "all numbers"},
	} {
		if _, _, err := SVG(c.table, Spec{Type: c.kind, X: "x", Y: []string{c.y}}); err == nil || !strings.Contains(err.Error(), c.part) {
			t.Errorf("got %v, want %q", err, c.part)
		}
	}
}
