package sql

import (
	"fmt"
	"regexp"
	"strings"
)

type tokenClass int

const (
	end tokenClass = iota
	word
	quotedName
	stringLiteral
	numberLiteral
	blobLiteral
	symbol
)

type token struct {
	class    tokenClass
	text     string // without its quotes
	from, to int
}

const space = `(?:[ \t\r\n\f\x{FEFF}]+|--[^\n]*|/\*(?s:.*?)(?:\*/|\z))*`

// nextToken has a group for each class, in the order of groupClasses.
var nextToken = regexp.MustCompile(`\A` + space + `(?:([xX]'[^']*')` +
	`|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*)` +
	`|("(?:[^"]|"")*"|\[[^\]]*\]|` + "`(?:[^`]|``)*`)" +
	`|('(?:[^']|'')*')` +
	`|(0[xX][[:xdigit:]_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?)` +
	`|(->>|->|::|\|\||<<|>>|<=|>=|<>|!=|==|(?s:.))|(\z))`)

var groupClasses = []tokenClass{blobLiteral, word, quotedName, stringLiteral, numberLiteral, symbol, end}

func tokenize(sql string) []token {
	var tokens []token
	for at := 0; len(tokens) == 0 || tokens[len(tokens)-1].class != end; at = tokens[len(tokens)-1].to {
		spans := nextToken.FindStringSubmatchIndex(sql[at:])[2:]
		group := 0
		for spans[2*group] < 0 {
			group++
		}
		t := token{class: groupClasses[group], from: at + spans[2*group], to: at + spans[2*group+1]}
		t.text = sql[t.from:t.to]
		if t.class == quotedName || t.class == stringLiteral {
			quote := t.text[len(t.text)-1:]
			t.text = strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

type parser struct {
	sql    string
	tokens []token
	at     int
	depth  int
}

// syntaxError says where a statement stops being a SELECT that can be read.
type syntaxError struct {
	Near    string
	TooDeep bool
}

func (e *syntaxError) Error() string {
	if e.TooDeep {
		return "the statement is nested too deeply; compute it in steps with WITH, and write IN (…) for a long chain of OR"
	}
	if e.Near == "" {
		return "incomplete input"
	}
	return fmt.Sprintf("near %q: syntax error", e.Near)
}

// fail unwinds to toSQLite.
func (p *parser) fail() { panic(&syntaxError{Near: p.peek(0).text}) }

// maxDepth is SQLite's own limit for expressions. It bounds the recursion of all that reads the tree.
const maxDepth = 1000

// descend counts a level of the tree. The caller returns to its own with a deferred ascend.
func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		panic(&syntaxError{TooDeep: true})
	}
}

func (p *parser) ascend(depth int) { p.depth = depth }

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek(0)
	if t.class == end {
		p.fail()
	}
	p.at++
	return t
}

// keyword is a word in lower case or a symbol, and empty for any other token.
func (t token) keyword() string {
	if t.class != word && t.class != symbol {
		return ""
	}
	return strings.ToLower(t.text)
}

// sees reports whether these keywords come next.
func (p *parser) sees(keywords ...string) bool {
	for i, keyword := range keywords {
		if p.peek(i).keyword() != keyword {
			return false
		}
	}
	return true
}

// take passes these keywords, if they come next.
func (p *parser) take(keywords ...string) bool {
	if !p.sees(keywords...) {
		return false
	}
	p.at += len(keywords)
	return true
}

// takeAny passes and returns the next token, if it is one of these keywords.
func (p *parser) takeAny(keywords ...string) string {
	for _, keyword := range keywords {
		if p.take(keyword) {
			return keyword
		}
	}
	return ""
}

func (p *parser) expect(keywords ...string) {
	if !p.take(keywords...) {
		p.fail()
	}
}

// since is the statement's text from the token at start to the last that was passed.
func (p *parser) since(start int) string {
	if start == p.at {
		return ""
	}
	return p.sql[p.tokens[start].from:p.tokens[p.at-1].to]
}

func (p *parser) name() string {
	if class := p.peek(0).class; class != word && class != quotedName && class != stringLiteral {
		p.fail()
	}
	return p.next().text
}

// list reads items that are separated by commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.take(",") {
		items = append(items, item())
	}
	return items
}
