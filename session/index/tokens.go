package index

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/text"
)

// These begin the tokens that are not a text's own words.
const (
	labelMark = "@" // a word of the file's name, or of a heading
	// A compound is also filed backwards, so that the word with which it ends can be looked up as a prefix.
	backwardsMark = "<"
)

const (
	maxWordBytes = 96
	maxLexicon   = 60_000 // words of one language
)

// form is what a word is filed and compared as.
type form struct {
	plain string // without case and accents
	stem  string
	// others are further stems that find it: the one that it has if it is typed without accents, or its letters and its digits.
	others    []string
	compound  bool
	backwards string // a compound's token
}

func (l *language) formOf(word string) *form {
	folded := text.FoldWord(text.Head(word, maxWordBytes))
	f := &form{plain: withoutAccents(folded)}
	if strings.ContainsFunc(folded, unicode.IsDigit) {
		f.stem = f.plain
		if parts := lettersAndDigits(folded); len(parts) > 1 && len(parts) <= 3 {
			for _, part := range parts {
				f.others = append(f.others, l.stem(part))
			}
		}
		return f
	}
	if f.stem = l.stem(folded); f.plain != folded && l.stem(f.plain) != f.stem {
		f.others = append(f.others, l.stem(f.plain))
	}
	if f.compound = utf8.RuneCountInString(f.stem) >= l.compound; f.compound {
		f.backwards = backwards(f.stem)
	}
	return f
}

// lettersAndDigits splits the likes of FY2024.
func lettersAndDigits(word string) (parts []string) {
	for word != "" {
		first, _ := utf8.DecodeRuneInString(word)
		end := strings.IndexFunc(word, func(r rune) bool { return unicode.IsDigit(r) != unicode.IsDigit(first) })
		if end < 0 {
			end = len(word)
		}
		parts, word = append(parts, word[:end]), word[end:]
	}
	return parts
}

func backwards(stem string) string {
	letters := []rune(stem)
	slices.Reverse(letters)
	return backwardsMark + string(letters)
}

// lexicon keeps the forms of the words that have been met, since stemming costs more than all else. It is for one goroutine.
type lexicon map[*language]map[string]*form

// lexicons are handed on from search to search.
var lexicons = sync.Pool{New: func() any { return lexicon{} }}

// word is a word at its place in a text.
type word struct {
	*form
	start, end int
}

func (x lexicon) words(l *language, s string) iter.Seq[word] {
	if len(x[l]) == 0 || len(x[l]) > maxLexicon {
		x[l] = map[string]*form{}
	}
	known := x[l]
	return func(yield func(word) bool) {
		for start, end := range text.Words(s) {
			f := known[s[start:end]]
			if f == nil {
				own := strings.Clone(text.Head(s[start:end], maxWordBytes))
				f = l.formOf(own)
				known[own] = f
			}
			if !yield(word{f, start, end}) {
				return
			}
		}
	}
}

// tokens are what a block is filed under. Its stems come first and in their order, so that a phrase can be looked up.
func (x lexicon) tokens(l *language, file string, b block) string {
	var all strings.Builder
	all.Grow(len(b.text) + len(b.text)/4)
	add := func(mark, token string) {
		all.WriteString(mark)
		all.WriteString(token)
		all.WriteByte(' ')
	}
	for _, part := range []struct{ mark, text string }{{"", b.text}, {labelMark, nameOf(file)}, {labelMark, b.label()}} {
		var further []string
		for w := range x.words(l, part.text) {
			add(part.mark, w.stem)
			if further = append(further, w.others...); w.compound {
				further = append(further, w.backwards)
			}
		}
		slices.Sort(further)
		for _, token := range slices.Compact(further) {
			add(part.mark, token)
		}
	}
	return all.String()
}

// nameOf is the part of a path that says something about its file.
func nameOf(file string) string {
	if inLibrary, is := strings.CutPrefix(file, "/library/"); is {
		_, file, _ = strings.Cut(inLibrary, "/")
	} else {
		file = strings.TrimPrefix(strings.TrimPrefix(file, "/uploads/"), "/outputs/")
	}
	if extension := path.Ext(file); len(extension) <= len(".xlsx") && strings.ContainsFunc(extension, unicode.IsLetter) {
		file = strings.TrimSuffix(file, extension)
	}
	return norm.NFC.String(file)
}
