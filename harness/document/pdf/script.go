package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// isIdeograph is true for the scripts that put no space between words, and may be written downwards.
func isIdeograph(r rune) bool {
	return r >= 0x2E80 && (r <= 0x30FF || r >= 0xFF00 && r <= 0xFF60 || unicode.Is(unicode.Han, r))
}

func isRightToLeft(r rune) bool {
	if r < 0x590 {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// turnColumns makes ideographs that are written downwards a line of text that is turned clockwise.
func turnColumns(glyphs []glyph) {
	below := func(g, above *glyph) bool {
		if g.turn != 0 || !isIdeograph(g.code) || !isIdeograph(above.code) || g.spaced && !g.guessed {
			return false
		}
		slack := 0.15 * g.size
		if unicode.IsPunct(g.code) || unicode.IsPunct(above.code) {
			slack = 0.75 * g.size
		}
		return near(g.centre(), above.centre(), 0.75*g.size) && near(g.base-above.base, g.size, slack)
	}
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end = start + 1; end < len(glyphs) && below(&glyphs[end], &glyphs[end-1]); {
			end++
		}
		if end-start < 3 {
			continue
		}
		base := -glyphs[start].centre() + 0.3*glyphs[start].size
		for i := start; i < end; i++ {
			g := &glyphs[i]
			g.left, g.right, g.base, g.turn = g.base-0.88*g.size, g.base+0.12*g.size, base, 1
		}
	}
}

// leftToRight puts the glyphs of lines with Hebrew or Arabic in the order of their places. The engine has reversed some.
func leftToRight(glyphs []glyph) {
	for start, end := 0, 0; start < len(glyphs); start = end {
		first := glyphs[start]
		mixed := isRightToLeft(first.code)
		for end = start + 1; end < len(glyphs) && near(glyphs[end].base, first.base, 0.5*first.size); end++ {
			mixed = mixed || isRightToLeft(glyphs[end].code)
		}
		if !mixed {
			continue
		}
		line := glyphs[start:end]
		slices.SortStableFunc(line, func(a, b glyph) int { return cmp.Compare(a.left, b.left) })
		reach := line[0].left
		for i := range line {
			g := &line[i]
			g.index, g.spaced, g.guessed = first.index+int32(i), g.left-reach > 0.15*g.size, false
			reach = max(reach, g.right)
		}
	}
}

// logical puts a word that reads from right to left in the order in which it is typed. Its numbers read from the left.
func logical(codes []rune) []rune {
	if !slices.ContainsFunc(codes, isRightToLeft) {
		return codes
	}
	slices.Reverse(codes)
	forwards := func(i int) bool { return i < len(codes) && isAlphanumeric(codes[i]) && !isRightToLeft(codes[i]) }
	for start, end := 0, 0; start < len(codes); start = max(end, start+1) {
		for end = start; forwards(end) || end > start && strings.ContainsRune(".,:/-", codes[min(end, len(codes)-1)]) && forwards(end+1); {
			end++
		}
		slices.Reverse(codes[start:end])
	}
	// Programs differ in whether they name a bracket by its shape or by its meaning. Its place in the word tells.
	first := slices.IndexFunc(codes, isAlphanumeric)
	for i, r := range codes {
		if at := strings.IndexRune("()[]", r); at >= 0 && i < first {
			codes[i] = rune("(([["[at])
		} else if at >= 0 && !slices.ContainsFunc(codes[i:], isAlphanumeric) {
			codes[i] = rune("))]]"[at])
		}
	}
	return codes
}

func (w word) rightToLeft() bool { return strings.ContainsFunc(w.text, isRightToLeft) }

func (w word) leftToRight() bool {
	return !w.rightToLeft() && strings.ContainsFunc(w.text, unicode.IsLetter)
}

// readingOrder takes lines of words from left to right, and reverses what is read the other way.
func readingOrder(words []word) []word {
	if !slices.ContainsFunc(words, word.rightToLeft) {
		return words
	}
	words = slices.Clone(words)
	backwards := count(words, word.rightToLeft) >= count(words, word.leftToRight)
	for start, end := 0, 0; start < len(words); start = end {
		for end = start + 1; end < len(words) && !words[end].wraps; {
			end++
		}
		if line := words[start:end]; backwards {
			reverse(line)
			reverseStretches(line, word.leftToRight, word.rightToLeft)
			for i := range line {
				line[i].text = endLast(line[i])
			}
		} else {
			reverseStretches(line, word.rightToLeft, word.leftToRight)
		}
	}
	return words
}

// endLast moves the punctuation that stands to the left of a number or a Latin word behind it.
func endLast(w word) string {
	rest := strings.TrimLeft(w.text, ".,:;!?،")
	if w.rightToLeft() {
		return w.text
	}
	return rest + w.text[:len(w.text)-len(rest)]
}

// reverseStretches reverses each stretch that begins and ends with a word of one direction, and has none of the other.
func reverseStretches(line []word, own, other func(word) bool) {
	for start := 0; start < len(line); start++ {
		last := start
		for i := start; own(line[start]) && i < len(line) && !other(line[i]); i++ {
			if own(line[i]) {
				last = i
			}
		}
		reverse(line[start : last+1])
		start = last
	}
}

// reverse keeps each space between the words that it parted.
func reverse(words []word) {
	glued := words[0].glued
	for i := 1; i < len(words); i++ {
		words[i-1].glued = words[i].glued
	}
	words[len(words)-1].glued = glued
	slices.Reverse(words)
}
