package office

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// column is the cached values of one range of a chart's data, by their index. Blanks are left out.
type column struct {
	name   string
	values map[int]string
}

type series struct {
	categories column
	columns    []column
}

// chart gives a chart's title, and its cached data as tables.
func chart(part *Part) []Block {
	space := part.Read()
	if space == nil {
		return []Block{{Text: Mark("Chart, not read", "")}}
	}
	var all []series
	var kinds, details []string
	ns, _, _ := strings.Cut(space.Name, ":")
	plot := space.Child(ns+":chart", ns+":plotArea")
	for n := range plot.All("") {
		if kind, ok := strings.CutSuffix(strings.TrimPrefix(n.Name, "c:"), "Chart"); ok {
			kinds = append(kinds, strings.TrimSuffix(kind, "3D"))
			for s := range n.All("c:ser") {
				all = append(all, classicSeries(s, len(all)+1, space.Child("c:date1904").On()))
			}
		} else if text := title(n.Child(ns + ":title")); text != "" {
			details = append(details, Mark("Axis", text))
		}
	}
	data := space.Child("cx:chartData").Index("cx:data", "id")
	for s := range plot.Child("cx:plotAreaRegion").All("cx:series") {
		kinds = append(kinds, s.Attr("layoutId"))
		if id := s.Val("cx:dataId"); data[id] != nil {
			all = append(all, extendedSeries(s, data[id]))
			delete(data, id)
		}
	}
	for shape := range part.Related("chartUserShapes").Read().All("") {
		if text := Text(shape.Find("x:txBody")); text != "" {
			details = append(details, Mark("Label", text))
		}
	}
	kind := strings.TrimSuffix("Chart ("+strings.Join(slices.Compact(kinds), ", ")+")", " ()")
	head := append([]string{Mark(kind, title(space.Child(ns+":chart", ns+":title")))}, details...)
	blocks := []Block{{Text: strings.Join(head, " ")}}
	for len(all) > 0 {
		// Series share a table as long as they share their categories.
		first := all[0]
		for all = all[1:]; len(all) > 0 && len(first.columns) < 64; all = all[1:] {
			if next := all[0].categories.values; len(next) > 0 && !maps.Equal(next, first.categories.values) {
				break
			}
			first.columns = append(first.columns, all[0].columns...)
		}
		blocks = append(blocks, first.table())
	}
	return blocks
}

func title(n *Node) string {
	return cmp.Or(Text(n.Find("c:rich")), Text(n.Find("cx:rich")), n.Find("c:v").Content(), n.Find("cx:v").Content())
}

func (s series) table() Block {
	columns := append([]column{s.categories}, s.columns...)
	var indexes []int
	var head []string
	for _, c := range columns {
		head, indexes = append(head, c.name), slices.AppendSeq(indexes, maps.Keys(c.values))
	}
	if len(indexes) == 0 {
		return Block{Text: Mark("The file holds no values for", strings.Join(head[1:], ", "))}
	}
	slices.Sort(indexes)
	rows := [][]string{head}
	for _, i := range slices.Compact(indexes) {
		row := make([]string, len(columns))
		for j, c := range columns {
			row[j] = c.values[i]
		}
		if len(s.categories.values) == 0 {
			row[0] = strconv.Itoa(i + 1)
		}
		rows = append(rows, row)
	}
	return Block{Rows: rows}
}

func classicSeries(n *Node, number int, from1904 bool) series {
	names := cached(n.Child("c:tx"), from1904)
	var words []string
	for _, i := range slices.Sorted(maps.Keys(names)) {
		words = append(words, names[i])
	}
	name := cmp.Or(strings.Join(words, " "), n.Child("c:tx", "c:v").Content(), "Series "+strconv.Itoa(number))
	s := series{
		categories: column{"Category", cached(n.Child("c:cat"), from1904)},
		columns:    []column{{name, cached(cmp.Or(n.Child("c:val"), n.Child("c:yVal")), from1904)}},
	}
	if x := n.Child("c:xVal"); x != nil {
		s.categories = column{"X", cached(x, from1904)}
	}
	if size := n.Child("c:bubbleSize"); size != nil {
		s.columns = append(s.columns, column{name + " (size)", cached(size, from1904)})
	}
	return s
}

func cached(source *Node, from1904 bool) map[int]string {
	if levels := source.Find("c:multiLvlStrCache"); levels != nil {
		var all []map[int]string
		for level := range levels.All("c:lvl") {
			all = append(all, points(level, "", false, false))
		}
		return nested(all)
	}
	if numbers := cmp.Or(source.Find("c:numCache"), source.Child("c:numLit")); numbers != nil {
		return points(numbers, numbers.Child("c:formatCode").Content(), true, from1904)
	}
	return points(cmp.Or(source.Find("c:strCache"), source.Child("c:strLit")), "", false, false)
}

// extendedSeries reads the charts added in 2016: waterfalls, tree maps, histograms and the like.
func extendedSeries(n, data *Node) series {
	s := series{categories: column{name: "Category"}}
	var levels []map[int]string
	for dimension := range data.All("") {
		for level := range dimension.All("cx:lvl") {
			values := points(level, level.Attr("formatCode"), dimension.Name == "cx:numDim", false)
			if dimension.Attr("type") == "cat" {
				levels = append(levels, values)
			} else {
				s.columns = append(s.columns, column{cmp.Or(title(n.Child("cx:tx")), "Value"), values})
			}
		}
	}
	s.categories.values = nested(levels)
	return s
}

// nested joins levels of categories, the innermost first. An outer name is stored only where it begins.
func nested(levels []map[int]string) map[int]string {
	var indexes []int
	for _, level := range levels {
		indexes = slices.AppendSeq(indexes, maps.Keys(level))
	}
	slices.Sort(indexes)
	joined, current := map[int]string{}, make([]string, len(levels))
	for _, i := range slices.Compact(indexes) {
		var names []string
		for depth, level := range slices.Backward(levels) {
			if name, ok := level[i]; ok || depth == 0 {
				current[depth] = name
			}
			if current[depth] != "" {
				names = append(names, current[depth])
			}
		}
		joined[i] = strings.Join(names, " / ")
	}
	return joined
}

func points(cache *Node, format string, numeric, from1904 bool) map[int]string {
	values := map[int]string{}
	for point := range cache.All("") {
		if !strings.HasSuffix(point.Name, ":pt") {
			continue
		}
		value := cmp.Or(point.Child("c:v"), point).Text
		if numeric {
			value = cachedNumber(value, cmp.Or(point.Attr("formatCode"), format), from1904)
		}
		values[Int(point.Attr("idx"), len(values))] = value
	}
	return values
}

// cachedNumber writes a number in full, as a date or a percentage if its format makes it one.
func cachedNumber(value, format string, from1904 bool) string {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(n) || math.Abs(n) >= 1e15 || n != 0 && math.Abs(n) < 1e-9 {
		return value
	}
	codes := strings.ReplaceAll(strings.ToLower(format), "standard", "")
	codes = notCodes.ReplaceAllString(codes, "")
	date, clock := strings.ContainsAny(codes, "ymd"), strings.ContainsAny(codes, "hs")
	if (date || clock) && n >= 0 && n < 3e6 {
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if from1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if n < 60 { // before the 29 February 1900 that spreadsheets believe in
			epoch = epoch.AddDate(0, 0, 1)
		}
		at := time.Unix(epoch.Unix()+int64(math.Round(n*86400)), 0).UTC()
		switch {
		case !clock:
			return at.Format(time.DateOnly)
		case strings.ContainsAny(codes, "yd"):
			return at.Format(time.DateTime)
		case n < 1:
			return at.Format(time.TimeOnly)
		}
	}
	unit := ""
	if strings.Contains(codes, "%") {
		n, unit = n*100, "%"
	}
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64) // a spreadsheet keeps 15 digits
	return strconv.FormatFloat(n, 'f', -1, 64) + unit
}

// notCodes is a number format's literal text, colours and locale.
var notCodes = regexp.MustCompile(`(?s)"[^"]*"?|\[[^\]]*\]?|[\\_*].?`)
