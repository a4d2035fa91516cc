package docx

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office"
)

// runIn is a paragraph that ends in a style separator, so that the next one goes on in its line.
// Contracts use that for a clause's heading, which then gets into the table of contents without the clause.
type runIn struct {
	block  office.Block
	after  []office.Block
	spaced bool // white space ends it
}

// runTogether returns a paragraph's blocks, after joining it to a run-in one before it. If it runs in itself, it is held back.
func (s *story) runTogether(l *line, block office.Block, runsIn bool) []office.Block {
	words := l.plain.String()
	if first := s.runIn; first != nil {
		next, _ := utf8.DecodeRuneInString(words)
		gap := " "
		if !first.spaced && strings.ContainsRune(".,:;)", next) {
			gap = ""
		}
		if block.Text != "" {
			first.block.Text += gap + block.Text
			// The whole clause is no heading.
			first.block.Heading = 0
		}
		block, l.after, s.runIn = first.block, append(first.after, l.after...), nil
	}
	if runsIn && block.Text != "" {
		last, _ := utf8.DecodeLastRuneInString(words)
		s.runIn = &runIn{block, l.after, unicode.IsSpace(last)}
		return nil
	}
	return l.blocks(block)
}

// endRunIn returns the blocks of a run-in paragraph that no other follows.
func (s *story) endRunIn() []office.Block {
	held := s.runIn
	if held == nil {
		return nil
	}
	s.runIn = nil
	return append([]office.Block{held.block}, held.after...)
}
