// Package cite owns citations: finding them in Markdown as models write it, and looking their quotations up.
package cite

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Link is a citation as written: [Label](cite:Path "Quote"). One that cannot be parsed has no Quote.
type Link struct {
	Start, End         int // bytes of the Markdown
	Label, Path, Quote string
	// Line or Page is the place that the path named, as a.pdf#L12 or a.pdf#page=3 do, or 0.
	Line, Page int
}

const (
	maxLabel = 2000
	maxLink  = 8000
)

var (
	opening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\( *<?cite:`) })
	// pathEnd is a file's extension and what follows it. Up to there, quotes and parentheses belong to the name.
	pathEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[^\n"]*?\.\w{1,8}(?:[#:][\w=-]{1,20})?>?(?: +\\?[` + quoteMarks + `]|\)(?:[^\w.]|\.?$|\.\s))`)
	})
	namedPlace = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(.+)(?:#(?:L|line=)(\d{1,9})(?:-L?\d+)?|#page=(\d{1,9}))$|^(.+\.\w{1,8}):(\d{1,9})(?:-\d+)?$`)
	})
)

// Find returns the citations outside code. Unlike Markdown, it accepts raw spaces, parentheses and inner quotes.
func Find(markdown string) (links []Link) {
	if !strings.Contains(markdown, "cite:") {
		return nil
	}
	done := 0 // no label begins before this
	for at := 0; at < len(markdown); {
		i := strings.IndexAny(markdown[at:], "`]")
		if i < 0 {
			break
		}
		at += i
		if markdown[at] == '`' {
			at = pastCode(markdown, at)
			continue
		}
		found := opening().FindStringIndex(markdown[at:min(at+16, len(markdown))])
		if found == nil || found[0] != 0 {
			at++
			continue
		}
		from := max(done, at-maxLabel)
		label := strings.LastIndexByte(markdown[from:at], '[')
		if label < 0 {
			at++
			continue
		}
		link, length := parse(markdown[at+found[1]:])
		link.Start, link.End, link.Label = from+label, at+found[1]+length, markdown[from+label+1:at]
		if named := namedPlace().FindStringSubmatch(link.Path); named != nil {
			link.Path = named[1] + named[4]
			link.Line, _ = strconv.Atoi(named[2] + named[5])
			link.Page, _ = strconv.Atoi(named[3])
		}
		links, at, done = append(links, link), link.End, link.End
	}
	return links
}

// pastCode skips the code span or fenced block that opens at a backtick.
func pastCode(markdown string, at int) int {
	rest := strings.TrimLeft(markdown[at:], "`")
	ticks := markdown[at : len(markdown)-len(rest)]
	if len(ticks) < 3 {
		rest, _, _ = strings.Cut(rest[:min(len(rest), maxLink)], "\n") // a stray one must not hide the lines below
	}
	if end := strings.Index(rest, ticks); end >= 0 {
		return at + end + 2*len(ticks)
	} else if len(ticks) >= 3 && (at == 0 || markdown[at-1] == '\n') {
		return len(markdown)
	}
	return at + len(ticks)
}

const quoteMarks = `"'“”„‘’«»`

func isQuoteMark(r rune) bool { return strings.ContainsRune(quoteMarks, r) }

// parse reads what follows "cite:", and returns how much of it belongs to the link.
func parse(rest string) (link Link, length int) {
	rest = rest[:min(len(rest), maxLink)]
	if next := opening().FindStringIndex(rest); next != nil {
		rest = rest[:next[0]]
	}
	name := strings.LastIndexByte(strings.TrimRight(pathEnd().FindString(rest), ". \n"), '.')
	open, depth := -1, 0
	for i, r := range rest {
		if i < name {
			continue
		}
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case r == ')' || r == '\n':
			return Link{Path: cleanPath(rest[:i])}, i + len(strings.TrimSpace(string(r)))
		case isQuoteMark(r) && i > 0 && rest[i-1] == ' ', r == '"' && strings.HasSuffix(rest[:i], ` \`):
			open = i
		}
		if open >= 0 {
			break
		}
	}
	if open < 0 {
		return Link{Path: cleanPath(rest)}, len(rest)
	}
	path, inJSON := strings.CutSuffix(rest[:open], `\`)
	link.Path = cleanPath(path)
	_, size := utf8.DecodeRuneInString(rest[open:])
	quote, end := closeQuote(rest[open+size:])
	if inJSON { // a job's reply has its citations within strings
		quote = strings.TrimSuffix(quote, `\`)
		_ = json.Unmarshal([]byte(`"`+quote+`"`), &quote) // what is not JSON after all stays as written
		_ = json.Unmarshal([]byte(`"`+link.Path+`"`), &link.Path)
	}
	link.Quote = unescape.Replace(strings.TrimSpace(quote))
	return link, open + size + end
}

// closeQuote finds the quote mark and parenthesis that end a link. In `the firm ("Seller") pays")` it is not the first pair.
func closeQuote(rest string) (quote string, end int) {
	depth := 0
	for i, r := range rest {
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(depth-1, 0) // the one of "a)" closes nothing
		}
		if !isQuoteMark(r) {
			continue
		}
		after, closes := strings.CutPrefix(strings.TrimLeft(rest[i+utf8.RuneLen(r):], " "), ")")
		if !closes {
			continue
		}
		if depth == 0 {
			return rest[:i], len(rest) - len(after)
		} else if end == 0 {
			quote, end = rest[:i], len(rest)-len(after)
		}
	}
	return quote, end
}

var unescape = strings.NewReplacer(`\"`, `"`, `\(`, `(`, `\)`, `)`, `\|`, `|`, `&quot;`, `"`, `&amp;`, `&`)

func cleanPath(written string) string {
	return unescape.Replace(strings.Trim(written, " <>"))
}
