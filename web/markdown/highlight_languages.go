package markdown

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// A literal that is never closed runs to the end of its line or of the code, so that no rule scans twice.
const (
	slashComments = `//.*|/\*[\s\S]*?(\*/|\z)`
	hashComments  = `(?<![^\s])#.*`
	doubleQuoted  = `"(\\.|[^"\\\n])*"?`
	quoted        = doubleQuoted + `|'(\\.|[^'\\\n])*'?`
	withCharacter = doubleQuoted + `|'(\\.[^'\n]{0,8}|[^'\\\n])'`
	control       = "break case continue default else false for if return switch true while "
)

// language is as much of a grammar as colouring needs.
type language struct {
	names    string // as after a code fence, and its files' extensions
	comments string
	strings  string
	keys     string // what names a value, as in JSON, or an element
	keywords string
	anyCase  bool
	rules    func() chroma.Rules // in place of the patterns above
}

var languages = []language{
	{names: "javascript js mjs jsx typescript ts tsx", rules: javaScript,
		keywords: control + `async await catch class const delete do enum export extends finally from function import in instanceof
		interface let new null of this throw try type typeof undefined var void yield`},
	{names: "sql sqlite postgresql mysql", comments: `--.*|/\*[\s\S]*?(\*/|\z)`, strings: `'[^']*'?|"[^"\n]*"?`, anyCase: true,
		keywords: `all alter and as asc between by case create cross delete desc distinct drop else end except exists filter from full group
		having in inner insert intersect into is join left like limit not null offset on or order outer over partition recursive right
		select set table then union update using values when where window with`},
	{names: "python py", comments: `#.*`, strings: `"""[\s\S]*?("""|\z)|'''[\s\S]*?('''|\z)|` + quoted,
		keywords: `False None True and as assert async await break class continue def del elif else except finally for from global if import
		in is lambda not or pass raise return try while with yield`},
	{names: "go golang", comments: slashComments, strings: "`[^`]*`?|" + withCharacter,
		keywords: control + "chan const defer func go import interface map nil package range select struct type var"},
	{names: "rust rs", comments: slashComments, strings: withCharacter,
		keywords: control + `as async await const dyn enum fn impl in let loop match mod move mut pub ref self struct trait type
		unsafe use where`},
	{names: "c h cpp c++ cc java csharp cs c# kotlin kt swift php", comments: slashComments, strings: quoted,
		keywords: control + `abstract auto bool boolean catch char class const do double enum extends final finally float foreach fun func
		function implements import include int interface let long namespace new null nullptr override package private protected public
		static struct template this throw throws try typedef using val var void`},
	{names: "ruby rb", comments: hashComments, strings: quoted,
		keywords: control + "begin class def do elsif end ensure module nil require rescue self then unless when yield"},
	{names: "r", comments: `#.*`, strings: quoted, keywords: "FALSE NA NULL TRUE break else for function if in next repeat while"},
	{names: "shell sh bash zsh console", comments: hashComments, strings: doubleQuoted + `|'[^'\n]*'?`,
		keywords: "case do done elif else esac export fi for function if in local return then until while"},
	{names: "json jsonl jsonc", comments: slashComments, strings: doubleQuoted, keys: `"(\\.|[^"\\\n]){0,200}"(?= ?:)`,
		keywords: "false null true"},
	{names: "yaml yml toml ini", comments: hashComments, strings: `(?<!\w)(` + quoted + `)`, keys: `[\w.-]{1,80}(?=:\s| ?=)`,
		keywords: "false null true"},
	{names: "html htm xml svg", comments: `<!--[\s\S]*?(-->|\z)`, strings: `(?<==)(` + quoted + `)`, keys: `(?<=</?)[\w:-]+`},
	{names: "css scss", comments: `/\*[\s\S]*?(\*/|\z)`, strings: quoted, keys: `[\w-]{1,80}(?=: )`},
	{names: "diff patch", rules: diff},
}

// grammar is a language made ready for use.
type grammar struct {
	lexer    chroma.Lexer // it compiles its patterns at its first use
	keywords map[string]bool
	anyCase  bool
}

var grammars = sync.OnceValue(func() map[string]*grammar {
	byName := map[string]*grammar{}
	for _, l := range languages {
		if l.rules == nil {
			l.rules = l.plainRules
		}
		g := &grammar{chroma.MustNewLexer(&chroma.Config{}, l.rules), map[string]bool{}, l.anyCase}
		for word := range strings.FieldsSeq(l.keywords) {
			g.keywords[word] = true
		}
		for name := range strings.FieldsSeq(l.names) {
			byName[name] = g
		}
	}
	return byName
})

func (l language) plainRules() chroma.Rules {
	root := []chroma.Rule{{Pattern: `\s+`, Type: chroma.Text}}
	for _, rule := range []chroma.Rule{{Pattern: l.comments, Type: chroma.Comment},
		{Pattern: l.keys, Type: chroma.NameFunction}, {Pattern: l.strings, Type: chroma.String}} {
		if rule.Pattern != "" {
			root = append(root, rule)
		}
	}
	return chroma.Rules{"root": append(root, highlightWords()...)}
}

// highlightWords ends a state. A Name is looked up among the keywords.
func highlightWords() []chroma.Rule {
	return []chroma.Rule{
		{Pattern: `\d[\w.]*`, Type: chroma.Number},
		{Pattern: `[\w$]+`, Type: chroma.Name},
		{Pattern: `.`, Type: chroma.Text},
	}
}

func javaScript() chroma.Rules {
	return chroma.Rules{
		"root": append([]chroma.Rule{
			{Pattern: `\s+`, Type: chroma.Text},
			{Pattern: slashComments, Type: chroma.Comment},
			{Pattern: quoted, Type: chroma.String},
			{Pattern: "`", Type: chroma.String, Mutator: chroma.Push("template")},
			{Pattern: `(?<=[(,=:!&|?] ?)/(\\.|[^/\\\n]){1,200}/[a-z]*`, Type: chroma.String},
		}, highlightWords()...),
		"template": {
			{Pattern: "`", Type: chroma.String, Mutator: chroma.Pop(1)},
			{Pattern: `\$\{`, Type: chroma.Text, Mutator: chroma.Push("braces")},
			{Pattern: "[^`$\\\\]+|\\\\[\\s\\S]?|\\$", Type: chroma.String},
		},
		"braces": {
			{Pattern: `\{`, Type: chroma.Text, Mutator: chroma.Push("braces")},
			{Pattern: `\}`, Type: chroma.Text, Mutator: chroma.Pop(1)},
			chroma.Include("root"),
		},
	}
}

func diff() chroma.Rules {
	return chroma.Rules{"root": {
		{Pattern: `\+.*\n?`, Type: chroma.GenericInserted},
		{Pattern: `-.*\n?`, Type: chroma.GenericDeleted},
		{Pattern: `@.*\n?`, Type: chroma.Comment},
		{Pattern: `.+\n?|\n`, Type: chroma.Text},
	}}
}
