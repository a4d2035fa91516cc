package markdown

import (
	"context"
	"fmt"
	"html"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/web/i18n"
)

// Checked is the citations that one event has recorded.
type Checked struct {
	Seq       uint64
	Citations []event.Citation
	// Start is the byte at which the event's own text begins. It is 0 unless a reply continues another.
	Start int
}

// A mark is a citation as the page shows it.
type mark struct {
	cite.Link
	index    int            // in the whole text
	written  string         // its source
	citation event.Citation // as it was recorded, or else as it was written
	address  string         // SEQ/INDEX of the record; empty if it has not been looked up
}

// goldmark cannot parse a citation as models write it, so it is given a stand-in: the mark's place in a list.
// The stand-in's ends are punctuation, as a link's are, which matters to emphasis next to it.
const standInFormat = "⸢\ufdd0%d⸣"

const shownQuote = 600 // bytes

var (
	standIn      = regexp.MustCompile(`⸢\x{fdd0}(\d{1,9})⸣`)
	standInOrTag = regexp.MustCompile(`<[^>]*>|` + standIn.String())
	numeral      = regexp.MustCompile(`^\^?\d{1,4}$`)
)

// findMarks numbers a text's citations from first on.
func findMarks(source string, first int, checked []Checked) (marks []mark) {
	byStart := map[int]int{}
	for i, link := range cite.Find(source) {
		byStart[link.Start] = i
		unchecked := event.Citation{Path: link.Path, Quote: link.Quote}
		marks = append(marks, mark{Link: link, index: first + i, written: source[link.Start:link.End], citation: unchecked})
	}
	for n, part := range checked {
		end := len(source)
		if n+1 < len(checked) {
			end = min(end, checked[n+1].Start)
		}
		for i, link := range cite.Find(source[min(part.Start, end):end]) {
			if at, ok := byStart[part.Start+link.Start]; ok && i < len(part.Citations) {
				marks[at].citation, marks[at].address = part.Citations[i], fmt.Sprintf("%d/%d", part.Seq, i)
			}
		}
	}
	return marks
}

// Within is the length of a text's start of about limit bytes that cuts no character and no citation.
func Within(source string, limit int) int {
	for _, link := range cite.Find(source) {
		if link.Start < limit && limit < link.End {
			return link.End
		}
	}
	for limit < len(source) && !utf8.RuneStart(source[limit]) {
		limit++
	}
	return min(limit, len(source))
}

// withStandIns keeps a label of words as text. One that is a number becomes the mark's.
func withStandIns(source string, marks []mark) string {
	var out strings.Builder
	done := 0
	for i, m := range marks {
		out.WriteString(source[done:m.Start])
		if !numeral.MatchString(m.Label) {
			out.WriteString(m.Label)
		}
		fmt.Fprintf(&out, standInFormat, i)
		done = m.End
	}
	return out.String() + source[done:]
}

// replaceStandIns works on sanitised HTML, where a "<" always begins a tag. Within a tag it leaves nothing.
func replaceStandIns(markup string, marks []mark, with func(mark) string) string {
	if len(marks) == 0 {
		return markup
	}
	return standInOrTag.ReplaceAllStringFunc(markup, func(found string) string {
		if found[0] == '<' {
			return standIn.ReplaceAllString(found, "")
		}
		if i, _ := strconv.Atoi(standIn.FindStringSubmatch(found)[1]); i < len(marks) {
			return with(marks[i])
		}
		return found
	})
}

// html is a button with a hidden note, which citations.js shows.
func (m mark) html(ctx context.Context) string {
	number := strconv.Itoa(m.index + 1)
	if numeral.MatchString(m.Label) {
		number = strings.TrimPrefix(m.Label, "^")
	}
	state, verdict := m.verdict(ctx)
	c, opens := m.citation, ""
	if m.address != "" {
		opens = ` data-cite="` + m.address + `"`
	}
	place := path.Base(c.Path)
	switch {
	case c.Page > 0:
		place += " · " + i18n.T(ctx, "page %d", c.Page)
	case c.Section != "":
		place += " · " + c.Section
	case c.Line > 0:
		place += " · " + i18n.T(ctx, "line %s", strconv.Itoa(c.Line))
	}
	if c.Places > 1 {
		verdict += " " + Places(ctx, c)
	}
	c.Quote = text.Clip(c.Quote, shownQuote)
	e := html.EscapeString
	return fmt.Sprintf(`<button type="button" class="cite" data-mark="%d" data-state="%s"%s aria-label="%s">%s`+
		`<span hidden><b dir="auto">%s</b><q dir="auto">%s</q><small>%s</small></span></button>`,
		m.index, state, opens, e(i18n.T(ctx, "Citation %s: %s. %s", number, place, verdict)), number, e(place), e(c.Quote), e(verdict))
}

func (m mark) verdict(ctx context.Context) (state, words string) {
	switch c := m.citation; {
	case m.address == "":
		return "unchecked", i18n.T(ctx, "Not checked.")
	case !c.Verified:
		state = "unverified"
		if c.Removed != "" {
			state = "removed"
		}
		return state, strings.TrimSpace(i18n.T(ctx, "Not verified:") + " " + Problem(ctx, c))
	case c.Doubtful:
		return "doubtful", Recognition(ctx, c)
	case c.Recognised:
		return "recognised", Recognition(ctx, c)
	case c.Transcribed:
		return "transcribed", i18n.T(ctx, "Found in a model’s transcript of the picture, which may have misread it.")
	}
	return "verified", i18n.T(ctx, "These words are in the file.")
}

// Recognition says how far a citation of recognised text can be trusted.
func Recognition(ctx context.Context, c event.Citation) string {
	if c.Doubtful {
		return i18n.T(ctx, "Recognised from a scan, and some of it is doubtful. Compare it with the picture.")
	}
	return i18n.T(ctx, "Recognised from a scan, so it may have been misread.")
}

// Problem says why a citation is not verified, in the reader's language unless the cause is the file's.
func Problem(ctx context.Context, c event.Citation) string {
	switch c.Problem {
	case "These words are not in the file.":
		return i18n.T(ctx, "These words are not in the file.")
	case "The citation has no quotation, or it is not closed.":
		return i18n.T(ctx, "The citation has no quotation, or it is not closed.")
	}
	switch c.Removed {
	case "deleted":
		return i18n.T(ctx, "The file has these words only as deleted text.")
	case "struck out":
		return i18n.T(ctx, "The file has these words only as struck out text.")
	case "hidden":
		return i18n.T(ctx, "The file has these words only as hidden text.")
	}
	return c.Problem
}

// Places says that a quotation's words stand several times.
func Places(ctx context.Context, c event.Citation) string {
	if c.Places >= event.MaxPlaces {
		return i18n.T(ctx, "They stand in %d or more places.", c.Places)
	}
	return i18n.T(ctx, "They stand in %d places.", c.Places)
}
