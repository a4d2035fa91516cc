package pdf

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// sheet is a page as the engine would report it, in a font whose letters are half as wide as high.
type sheet struct{ content }

func newSheet() *sheet { return &sheet{content{box: box{0, 0, 600, 800}}} }

func (s *sheet) write(x, y, size float32, text string) {
	spaced := true
	for _, r := range text {
		if r == ' ' {
			x, spaced = x+size/4, true
			continue
		}
		g := glyph{left: x, right: x + size/2, base: y, size: size, code: r, index: int32(len(s.glyphs)), spaced: spaced}
		s.glyphs = append(s.glyphs, g)
		x, spaced = x+size/2, false
	}
}

func (s *sheet) line(left, top, right, bottom float32) {
	s.drawing.strokes = append(s.drawing.strokes, shape{box: box{left, top, right, bottom}})
}

// A table reads the same with a grid, with rules between its rows and with none, in whatever order its cells are drawn.
func TestATableReadsTheSameHoweverItIsDrawn(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		want := [][]string{[]string{"Item", "Debit", "Credit", "Tax", "Sum"}[:3+random.IntN(3)]}
		for range 3 + random.IntN(20) {
			cells := []string{[]string{"Rent", "Office supplies", "Fee for 2024"}[random.IntN(3)]}
			for range want[0][1:] {
				n := random.IntN(999)
				forms := []string{fmt.Sprint(n), fmt.Sprintf("%d %03d,50", n+1, n), fmt.Sprintf("(%d.25)", n)}
				cells = append(cells, forms[random.IntN(3)])
			}
			if random.IntN(3) == 0 {
				cells[1+random.IntN(len(cells)-1)] = ""
			}
			want = append(want, cells)
		}
		rules, order := seed%3, seed/3%3
		s := drawTable(want, rules, func(places [][2]int) {
			switch {
			case order == 1:
				slices.SortStableFunc(places, func(a, b [2]int) int { return a[1] - b[1] })
			case order == 2 && rules == 2:
				random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
			}
		})
		if got := s.read(1); len(got.tables) != 1 || !reflect.DeepEqual(got.tables[0].Rows, want) || len(got.tables[0].Doubts) > 0 {
			t.Fatalf("seed %d: got\n%s", seed, strings.Join(got.lines, "\n"))
		}
	}
}

// drawTable draws no rules for 0, those between the rows for 1, and a grid for 2.
func drawTable(rows [][]string, rules uint64, reorder func([][2]int)) *sheet {
	s := newSheet()
	var places [][2]int
	for r := range rows {
		for c := range rows[r] {
			places = append(places, [2]int{r, c})
		}
	}
	reorder(places)
	for _, at := range places {
		text, x := rows[at[0]][at[1]], float32(53+90*at[1])
		if at[1] > 0 {
			x += 84 - 5*float32(len(text)) + 2.5*float32(strings.Count(text, " "))
		}
		s.write(x, float32(112+16*at[0]), 10, text)
	}
	right, bottom := float32(50+90*len(rows[0])), float32(100+16*len(rows))
	for y := float32(100); y <= bottom && rules > 0; y += 16 {
		s.line(50, y, right, y)
	}
	for x := float32(50); x <= right && rules > 1; x += 90 {
		s.line(x, 100, x, bottom)
	}
	return s
}

// fuzzedSheet takes five bytes for each word, line, shaded area or comment.
func fuzzedSheet(script []byte) *sheet {
	texts := []string{"7", "12", "1,234.50", "(30)", "2024", "Total", "rent due for the whole of the year", "inter-", "$", "%", "•", "1.",
		"......", "----------", "שלום (עולם)", "売上高", "a]b[", "x 3 000", "\x01\x03", "\u00ad"}
	s := newSheet()
	for step := range slices.Chunk(script[:min(len(script), 2000)], 5) {
		if len(step) < 5 {
			break
		}
		x, y, a, b := float32(step[1])*2.5, float32(step[2])*3, float32(step[3]), float32(step[4])
		switch from := len(s.glyphs); step[0] % 12 {
		case 0:
			s.line(x, y, x+2*a, y)
		case 1:
			s.line(x, y, x, y+2*a)
		case 2:
			s.drawing.fills = append(s.drawing.fills, shape{box{x, y, x + a, y + b}, colour{255, step[3], 0}})
		case 3:
			place := box{x, y, x + a, y + 12}
			s.annotations = append(s.annotations, annotation{box: place, quads: []box{place}, look: look(step[4] % 3), comment: "c",
				index: len(s.annotations), parent: int(step[4]%4) - 1, grouped: step[3]%2 == 0})
		case 4:
			s.write(x, y, a/8+0.1, texts[int(b)%len(texts)])
			for i := range s.glyphs[from:] {
				s.glyphs[from+i].turn = int8(step[3] % (askew + 1))
			}
		default:
			s.write(x, y, 10, texts[int(b)%len(texts)])
		}
	}
	return s
}

// checkLayout wants no digit made up or lost, unless it lies on one like it, and tables that are rectangles.
func checkLayout(t *testing.T, script []byte) {
	s := fuzzedSheet(script)
	drawn := slices.Clone(s.glyphs)
	got := s.read(1)
	lines := slices.DeleteFunc(got.lines, func(line string) bool {
		return strings.HasPrefix(line, "[Layout in doubt") || strings.HasPrefix(line, "[Comment") || strings.HasPrefix(line, "[Reply")
	})
	text := strings.Join(lines, "\n")
	digits, doubles := 0, 0
	for i, g := range drawn {
		if unicode.IsDigit(g.code) {
			digits++
			if slices.ContainsFunc(drawn[:i], func(o glyph) bool {
				return o.code == g.code && o.box().across(g.box()) < 0 && o.box().down(g.box()) < 0
			}) {
				doubles++
			}
		}
	}
	if found := count([]rune(text), unicode.IsNumber); got.why != garbled && (found > digits || found < digits-doubles) {
		t.Fatalf("%d digits were drawn, %d of them twice, and %d are read:\n%s", digits, doubles, found, text)
	}
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x01\x02\x03") {
		t.Fatalf("the text is %q", text)
	}
	for _, table := range got.tables {
		for _, cells := range table.Rows {
			if len(cells) != len(table.Columns) {
				t.Fatalf("%d columns have the row %q", len(table.Columns), cells)
			}
		}
	}
}

// scriptOf crowds its words and lines on a lattice, so that they make tables.
func scriptOf(seed uint64) (script []byte) {
	random := rand.New(rand.NewPCG(seed, 1))
	for range random.IntN(80) {
		kind, x, y := byte(random.IntN(12)), 20*random.IntN(6), 5*random.IntN(10)
		if kind > 1 {
			x, y = x+1+random.IntN(1+int(seed%9)), y+4-random.IntN(1+int(seed%3))
		}
		script = append(script, kind, byte(x), byte(y), byte(random.IntN(256)), byte(random.IntN(256)))
	}
	return script
}

func TestLayoutKeepsEveryDigit(t *testing.T) {
	for seed := range uint64(2000) {
		checkLayout(t, scriptOf(seed))
	}
}

func FuzzLayout(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(scriptOf(seed))
	}
	f.Fuzz(checkLayout)
}
