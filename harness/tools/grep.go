package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type grepInput struct {
	Pattern string `json:"pattern" jsonschema:"minLength=1"`
	Path    string `json:"path,omitempty" jsonschema_description:"A file or folder; default /"`
	Glob    string `json:"glob,omitempty" jsonschema_description:"Only files that match, such as *.md"`
}

var grep = tool.New(tool.Spec[grepInput]{
	Name:        "grep",
	Reserved:    true,
	Description: "Search files line by line with a regular expression (RE2; begin with (?i) to ignore case). Gives path:line: text.",
	Repeatable:  true,
	Touches:     func(in grepInput) tool.Access { return tool.Reads(in.Path) },
	Run:         runGrep,
})

func runGrep(ctx context.Context, env *tool.Env, in grepInput) (tool.Result, error) {
	search, err := newSearch(in.Pattern)
	if err != nil {
		return tool.Result{}, err
	}
	files, err := workspace.Under(env.Files, in.Path)
	if err == nil && in.Glob != "" {
		files, err = workspace.Matching(files, in.Glob)
	}
	if err != nil {
		return tool.Result{}, err
	}
	if env.FromCode {
		return search.all(ctx, env, files)
	}
	var skipped unsearched
	hits := listing{budget: env.Budget - skippedRoom}
	for _, stored := range files {
		file, reading, err := env.Host.Text(ctx, stored)
		if err == nil && !workspace.IsText(file) {
			err = fault.New(fault.Invalid, "%s", notText(file))
		}
		if err == nil {
			skipped.addPartly(file, reading)
			err = search.file(ctx, env.Files, file, func(number int, line []byte) {
				if hits.full() {
					hits.total++
				} else if section := reading.SectionAt(number).Label; section != "" {
					hits.add(fmt.Sprintf("%s:%d (%s): %s", file.Path, number, section, search.excerpt(line)))
				} else {
					hits.add(fmt.Sprintf("%s:%d: %s", file.Path, number, search.excerpt(line)))
				}
			})
		}
		if fault.Is(err, fault.Invalid) {
			skipped.add(stored, err.Error())
		} else if err != nil {
			return tool.Result{}, err
		}
	}
	found := hits.finish("matching lines", "Narrow the pattern or the path.")
	if hits.total == 0 {
		found = "No line matches in " + count(len(files)-len(skipped.paths), "file") + "."
	}
	return tool.Result{Text: found, Notes: skipped.notes()}, nil
}

// unsearched keeps a search from passing over a file in silence.
type unsearched struct {
	paths  []string
	reason string   // one that has a cure, if any has
	partly []string // what the texts of some documents lack
}

const skippedRoom = 1000

func (u *unsearched) addPartly(file event.File, reading *event.FileRead) {
	if reading != nil && len(reading.Notes) > 0 {
		u.partly = append(u.partly, file.Path+": "+text.Head(reading.Notes[0], 200))
	}
}

func (u *unsearched) add(file event.File, reason string) {
	u.paths = append(u.paths, file.Path)
	if u.reason == "" || !file.Binary {
		u.reason = reason
	}
}

func (u *unsearched) notes() (notes []string) {
	if len(u.partly) > 0 {
		notes = append(notes, strings.Join(text.Within(u.partly, 400), " "))
	}
	switch len(u.paths) {
	case 0:
		return notes
	case 1:
		return append(notes, "Not searched: "+u.reason)
	}
	some := strings.Join(u.paths[:min(3, len(u.paths))], ", ")
	return append(notes, fmt.Sprintf("%d files were not searched, among them %s. %s", len(u.paths), some, u.reason))
}

type search struct {
	pattern *regexp.Regexp
	// lead begins every match. Looking for it in a whole block is much quicker than trying each line.
	lead []byte
	// accented patterns are compared in composed form, since files from macOS are often decomposed.
	accented bool
	// wide, if set, is the pattern for lines that are not ASCII. To RE2, é is no letter and a no-break space no space.
	wide *regexp2.Regexp
}

func newSearch(pattern string) (*search, error) {
	compiled, err := regexp.Compile(norm.NFC.String(pattern))
	if err != nil {
		return nil, fault.New(fault.Invalid, `The pattern is not valid: %v. `+
			`RE2 has no look-around or back-references; put \ before any of .+*?()[]{}|^$ that is meant literally.`, err)
	}
	lead, _ := compiled.LiteralPrefix()
	if strings.Contains(lead, "\n") {
		return nil, fault.New(fault.Invalid, "The pattern holds a line break, but grep looks at one line at a time. "+
			"Search for one of its lines.")
	}
	s := &search{pattern: compiled, lead: []byte(lead), accented: !isASCII([]byte(pattern))}
	if asciiClass.MatchString(pattern) && !strings.Contains(pattern, "[:") {
		if wide, err := regexp2.Compile(compiled.String()); err == nil { // a few of RE2's forms are unknown to it
			wide.MatchTimeout = time.Second
			s.wide, s.accented = wide, true
		}
	}
	return s, nil
}

var asciiClass = regexp.MustCompile(`\\[bBwWsS]`)

func isASCII(b []byte) bool {
	return !slices.ContainsFunc(b, func(c byte) bool { return c >= utf8.RuneSelf })
}

func (s *search) matches(line []byte) (bool, error) {
	if s.wide == nil || isASCII(line) {
		return s.pattern.Match(line), nil
	}
	found, err := s.wide.MatchString(string(line))
	if err != nil {
		return false, fault.New(fault.TooLarge, "The pattern takes more than a second on one line. "+
			"Use a simpler one, with fewer nested repeats.")
	}
	return found, nil
}

type hit struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Section string `json:"section,omitempty"`
}

// all is the search for code, which may count the hits: it gives every one, and says what it has not searched.
func (s *search) all(ctx context.Context, env *tool.Env, files []event.File) (tool.Result, error) {
	hits, size := []hit{}, 0
	var skipped unsearched
	for _, stored := range files {
		file, reading, err := env.Host.Text(ctx, stored)
		switch {
		case len(files) > 1 && fault.Is(err, fault.Invalid):
			skipped.add(stored, err.Error())
			continue
		case err != nil:
			return tool.Result{}, err
		case !workspace.IsText(file): // it has no lines
			continue
		}
		skipped.addPartly(file, reading)
		before := len(hits)
		err = s.file(ctx, env.Files, file, func(number int, line []byte) {
			size += len(file.Path) + len(line) + 32
			if size <= workspace.MaxWhole {
				hits = append(hits, hit{file.Path, number, string(line), reading.SectionAt(number).Label})
			}
		})
		if err != nil {
			return tool.Result{}, err
		}
		if len(hits) > before {
			env.Read(stored)
		}
		if size > workspace.MaxWhole {
			return tool.Result{}, fault.New(fault.TooLarge, "The matching lines are over the limit of %d MB. "+
				"Narrow the pattern or the path.", workspace.MaxWhole>>20)
		}
	}
	return tool.Result{Value: hits, Notes: skipped.notes()}, nil
}

var newline = []byte("\n")

// file calls hit for each matching line, which is valid during that call.
func (s *search) file(ctx context.Context, w workspace.Workspace, file event.File, hit func(number int, line []byte)) error {
	passed := 0
	for block, err := range workspace.TextBlocks(ctx, w, file) {
		if err != nil {
			return err
		}
		block = workspace.UnixLines(block)
		if s.accented {
			block = norm.NFC.Bytes(block)
		}
		for rare := rarest(s.lead, block); len(block) > 0; {
			at := indexFromRare(block, s.lead, rare)
			if at < 0 {
				passed += bytes.Count(block, newline)
				break
			}
			start := bytes.LastIndexByte(block[:at], '\n') + 1
			passed += bytes.Count(block[:start], newline) + 1
			var line []byte
			line, block, _ = bytes.Cut(block[start:], newline)
			if found, err := s.matches(line); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			} else if found {
				hit(passed, line)
			}
		}
	}
	return nil
}

// rarest is the place of the byte of lead that the start of a block has least of.
func rarest(lead, block []byte) (place int) {
	var counts [256]int
	for _, b := range block[:min(len(block), 2048)] {
		counts[b]++
	}
	for i, b := range lead {
		if counts[b] < counts[lead[place]] {
			place = i
		}
	}
	return place
}

// indexFromRare is bytes.Index, which stops at every byte that is like its first, begun at a rarer one.
func indexFromRare(block, lead []byte, rare int) int {
	for at := 0; at+len(lead) <= len(block); at++ {
		next := bytes.Index(block[at+rare:], lead[rare:])
		if next < 0 {
			break
		}
		at += next
		if bytes.HasPrefix(block[at:], lead) {
			return at
		}
	}
	return -1
}

const (
	excerptSize = 500
	excerptLead = 150
)

// excerpt cuts a long line down to what surrounds its first match.
func (s *search) excerpt(line []byte) string {
	if len(line) <= excerptSize {
		return string(line)
	}
	start := max(s.firstMatch(line)-excerptLead, 0)
	for !utf8.RuneStart(line[start]) {
		start--
	}
	part := text.Head(string(line[start:min(len(line), start+excerptSize+1)]), excerptSize)
	return fmt.Sprintf("[from column %d of %d] %s", utf8.RuneCount(line[:start]), utf8.RuneCount(line), part)
}

func (s *search) firstMatch(line []byte) int {
	if at := s.pattern.FindIndex(line); at != nil {
		return at[0]
	}
	if match, _ := s.wide.FindStringMatch(string(line)); match != nil {
		at, _ := match.ByteRange()
		return at
	}
	return 0
}
