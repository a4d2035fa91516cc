package shape

import (
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// isJSON goes by a file's extension, or else by how its text begins.
func isJSON(name, text string) bool {
	start := strings.Join(strings.Fields(text[:min(len(text), 200)]), "")
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(name))) ||
		strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, `{"`)
}

// readJSON reads an array, JSON Lines, or an array inside an object. key chooses among several of those.
func readJSON(text, key string) (*Grid, error) {
	text = repairJSON(unfenced(text))
	values, err := splitJSON(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + strings.Count(text[:min(len(text), int(syntax.ByteOffset))], "\n")
		return nil, fault.New(fault.Invalid, "This is not valid JSON at line %d (%v). Mend it there, or export it again.", line, syntax.Err)
	} else if err != nil {
		return nil, err
	}
	g := &Grid{Format: "JSON Lines", Unit: "record", Point: true}
	if len(values) == 1 {
		if key, values, err = unwrap(values[0], key); err != nil {
			return nil, err
		}
		g.Format = "JSON"
		if key != "" {
			g.Format = "the JSON array " + strconv.Quote(key)
		}
	}
	records := make([][]xlsx.Value, len(values))
	columns := map[string]int{}
	in := jsonDecoder("")
	for i, value := range values {
		for name, member := range jsonMembers(in, value) {
			column, known := columns[name]
			if value[0] == '[' {
				column = len(records[i])
			} else if !known {
				column, columns[name], g.Names = len(g.Names), len(g.Names), append(g.Names, clean(name))
			}
			if column >= maxColumns {
				return nil, errTooWide
			}
			records[i] = append(records[i], make([]xlsx.Value, max(0, max(column+1, len(g.Names))-len(records[i])))...)
			records[i][column] = jsonCell(member)
		}
		if (value[0] == '[') != (values[0][0] == '[') {
			return nil, fault.New(fault.Invalid, "Record %d is not of the same kind as the first. "+
				"A table needs all objects or all arrays; reshape it in code.", i+1)
		}
	}
	g.Rows = func(yield func(Row) bool) {
		for i, cells := range records {
			if (g.Names != nil || len(cells) > 0) && !yield(Row{Number: i + 1, Cells: cells}) {
				return
			}
		}
	}
	return g, nil
}

// errTooWide refuses a table with more than maxColumns.
var errTooWide = fault.New(fault.TooLarge, "It has more than the limit of 2,000 columns. Read it in code, or split it.")

func jsonDecoder(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// splitJSON checks the syntax, and returns the values at the top level.
func splitJSON(text string) (values []string, err error) {
	for in := jsonDecoder(text); ; {
		start := in.InputOffset()
		if err := in.SkipValue(); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, strings.TrimSpace(text[start:in.InputOffset()]))
	}
}

// jsonMembers yields what a valid object or array holds, and any other value as a member named value.
func jsonMembers(in *jsontext.Decoder, value string) func(yield func(name, member string) bool) {
	return func(yield func(name, member string) bool) {
		if value[0] != '{' && value[0] != '[' {
			yield("value", value)
			return
		}
		in.Reset(strings.NewReader(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		next := func() string {
			start := in.InputOffset()
			_ = in.SkipValue() // splitJSON has checked it
			return strings.TrimLeft(value[start:in.InputOffset()], ",: \t\r\n")
		}
		for _, _ = in.ReadToken(); in.PeekKind() != '}' && in.PeekKind() != ']' && in.PeekKind() != 0; {
			name := ""
			if value[0] == '{' {
				name = unquote(next())
			}
			if !yield(name, next()) {
				return
			}
		}
	}
}

func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, []byte(quoted)) // half of a surrogate pair becomes U+FFFD
	return string(text)
}

func jsonCell(value string) xlsx.Value {
	switch value[0] {
	case 'n':
		return xlsx.Value{}
	case 't', 'f':
		return xlsx.Value{Text: value, Kind: xlsx.Bool}
	case '"':
		return xlsx.Value{Text: clean(unquote(value))}
	case '{', '[':
		nested := jsontext.Value(value)
		_ = nested.Compact() // splitJSON has checked it
		return xlsx.Value{Text: string(nested), Kind: xlsx.Code}
	}
	if _, err := strconv.ParseInt(value, 10, 64); err != nil && !strings.ContainsAny(value, ".eE") {
		return xlsx.Value{Text: value, Kind: xlsx.Code} // too long for SQLite
	}
	return xlsx.Value{Text: value, Kind: xlsx.Number}
}

// unwrap finds the records in a document. An object without an array of them is one record itself.
func unwrap(document, key string) (name string, records []string, err error) {
	if document[0] == '{' {
		arrays := map[string]string{}
		names := findArrays(document, "", arrays)
		name = key
		if key == "" && len(names) == 1 {
			name = names[0]
		}
		switch {
		case len(names) == 0:
			return "", []string{document}, nil
		case arrays[name] == "":
			return "", nil, fault.New(fault.Invalid, "It holds the arrays %q. Name one with the sheet argument.", names)
		}
		document = arrays[name]
	}
	for _, record := range jsonMembers(jsonDecoder(""), document) {
		records = append(records, record)
	}
	return name, records, nil
}

func findArrays(object, prefix string, arrays map[string]string) (names []string) {
	for name, member := range jsonMembers(jsonDecoder(""), object) {
		if inner := strings.TrimSpace(member[1:]); member[0] == '[' && (inner[0] == '{' || inner[0] == '[') {
			names, arrays[prefix+name] = append(names, prefix+name), member
		} else if member[0] == '{' && strings.Count(prefix, ".") < 3 {
			names = append(names, findArrays(member, prefix+name+".", arrays)...)
		}
	}
	return names
}

// repairJSON repairs what Python and people write and JSON lacks: NaN, Infinity, comments, and a comma after the last item.
func repairJSON(text string) string {
	var repaired strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		length, replacement := 0, ""
		switch rest := text[i:]; rest[0] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			if strings.HasPrefix(rest, "//") {
				length = lineEnd(rest)
			}
		case ',':
			if after := strings.TrimLeft(rest[1:], " \t\r\n"); after != "" && (after[0] == ']' || after[0] == '}') {
				length = 1
			}
		case 'N', 'I', '-':
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if strings.HasPrefix(rest, word) {
					length, replacement = len(word), `"`+word+`"`
				}
			}
		}
		if length > 0 {
			repaired.WriteString(text[done:i] + replacement)
			done, i = i+length, i+length-1
		}
	}
	if done == 0 {
		return text
	}
	return repaired.String() + text[done:]
}
