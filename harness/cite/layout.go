package cite

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// sampledLines is how many lines decide a text's delimiter.
const sampledLines = 20

var quotedField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"?`) })

// delimiter is that of a CSV or TSV file, or 0. Content alone does not tell: prose has commas too.
func (s source) delimiter() (rune, error) {
	switch strings.ToLower(path.Ext(s.file.Path)) {
	case ".tsv", ".tab":
		return '\t', nil
	case ".csv":
	default:
		return 0, nil
	}
	var sample [][]byte
	err := s.eachLine(func(l line) bool {
		if len(bytes.TrimSpace(l.text)) > 0 {
			sample = append(sample, quotedField().ReplaceAll(l.text, nil))
		}
		return len(sample) < sampledLines
	})
	for _, delimiter := range "\t;|," {
		lines, most := 0, 0
		for _, text := range sample {
			n := bytes.Count(text, []byte{byte(delimiter)})
			lines, most = lines+min(n, 1), max(most, n)
		}
		oneColumn := most == 1 && delimiter == ',' && !bytes.ContainsRune(sample[0], ',') // with decimal commas
		if 2*lines > len(sample) && !oneColumn {
			return delimiter, err
		}
	}
	return 0, err
}

// edgeLines is how many lines a header or a footer may have.
const edgeLines = 4

var (
	pageNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[-–—\s\[(]*(?:page|seite|p\.|s\.)? *\d{1,4}(?: *(?:of|von|sur|de|/) *\d+)?[-–—\s\])]*$`)
	})
	digitRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
)

// edgeLine is a line near the top or the bottom of a page.
type edgeLine struct {
	number int
	text   string
}

// likenesses are what a running line has in common with those of other pages: its words, with a number that counts the pages.
func (l edgeLine) likenesses(page int) []string {
	all := []string{l.text}
	for _, at := range digitRun().FindAllStringIndex(l.text, 8) {
		n, _ := strconv.Atoi(l.text[at[0]:at[1]])
		rest := strings.Fields(l.text[:at[0]] + " " + l.text[at[1]:]) // the number changes sides on facing pages
		all = append(all, strings.Join(rest, " ")+"\x00"+strconv.Itoa(n-page))
	}
	return all
}

// edges returns each page's first lines from the top down, and its last lines from the bottom up.
func (s source) edges() (tops, bottoms [][]edgeLine, err error) {
	err = s.eachLine(func(l line) bool {
		if l.marker {
			tops, bottoms = append(tops, nil), append(bottoms, nil)
			return true
		}
		page, text := len(tops)-1, strings.Join(strings.Fields(string(l.text)), " ")
		if page < 0 || text == "" {
			return true
		}
		if len(tops[page]) < edgeLines {
			tops[page] = append(tops[page], edgeLine{l.number, text})
		}
		bottoms[page] = append([]edgeLine{{l.number, text}}, bottoms[page][:min(len(bottoms[page]), edgeLines-1)]...)
		return true
	})
	return tops, bottoms, err
}

// runningLines finds headers and footers: the outermost lines of a page that are its number, or that another page has too.
func (s source) runningLines() (map[int]bool, error) {
	if len(s.sections) < 2 || !s.isPaged() {
		return nil, nil
	}
	tops, bottoms, err := s.edges()
	pages := map[string]map[int]bool{} // by likeness
	for page := range tops {
		for _, l := range slices.Concat(tops[page], bottoms[page]) {
			for _, likeness := range l.likenesses(page) {
				if pages[likeness] == nil {
					pages[likeness] = map[int]bool{}
				}
				pages[likeness][page] = true
			}
		}
	}
	running := map[int]bool{}
	for page := range tops {
		for _, edge := range [][]edgeLine{tops[page], bottoms[page]} {
			for depth, l := range edge {
				repeats := false
				for _, likeness := range l.likenesses(page) {
					repeats = repeats || len(pages[likeness]) > 1
				}
				if !repeats && (depth > 1 || !pageNumber().MatchString(l.text)) {
					break
				}
				running[l.number] = true
			}
		}
	}
	return running, err
}
