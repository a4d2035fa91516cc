package figure

import (
	"bytes"
	"strconv"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// numberedAsWritten keeps the number of a list's item where Markdown would count on instead. That number
// is often a clause's or a day's: "3. März" and "17. April" must not become 3 and 4.
type numberedAsWritten struct{}

const numberAttribute = "value" // as HTML names it

func (numberedAsWritten) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns only our errors
		if list, ok := node.(*ast.List); ok && entering && list.IsOrdered() {
			keepNumbers(list, reader.Source())
		}
		return ast.WalkContinue, nil
	})
}

func keepNumbers(list *ast.List, source []byte) {
	counted := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		line := bytes.TrimLeft(source[min(max(item.Pos(), 0), len(source)):], " \t")
		digits := line[:len(line)-len(bytes.TrimLeft(line, "0123456789"))]
		if written, err := strconv.Atoi(string(digits)); err == nil && written != counted {
			counted = written
			item.SetAttributeString(numberAttribute, strconv.Itoa(written))
		}
		counted++
	}
}

// Renumbered returns the number of an item that does not follow on from the one before.
func Renumbered(item ast.Node) (number int, ok bool) {
	value, _ := item.AttributeString(numberAttribute)
	written, _ := value.(string)
	number, err := strconv.Atoi(written)
	return number, err == nil
}
