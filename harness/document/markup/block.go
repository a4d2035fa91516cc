package markup

// Block is a paragraph, a table's row or the start of a section, as a person is shown it. In the text, a heading's #
// and a row's | look like any that an author typed. Here the structure is in the fields, and no Span's text is syntax.
type Block struct {
	Section string   `json:",omitempty"` // the label of the sheet or slide that begins here
	Heading int      `json:",omitempty"` // the level, from 1
	Level   int      `json:",omitempty"` // of a list's item, from 1. Its number or bullet is its first Span.
	Quoted  bool     `json:",omitempty"`
	Joined  bool     `json:",omitempty"` // no gap parts it from the block before. A row that is not joined begins a table.
	Spans   []Span   `json:",omitempty"`
	Cells   [][]Span `json:",omitempty"`
}

// Span is text that has one look.
type Span struct {
	Text string
	Look Look   `json:",omitempty"`
	Link string `json:",omitempty"` // an address, unchecked
}

// Look is a set of flags.
type Look uint8

// The looks. Label is for words that are not the author's, such as those that name a tracked change.
const (
	Label Look = 1 << iota
	Inserted
	Deleted
	Bold
	Italic
	Code
	Raised
	Lowered
)

// size weighs a block by what it takes to show it, so that empty cells count too.
func (b Block) size() int {
	const tag = 8
	size := tag + len(b.Section)
	for _, spans := range append([][]Span{b.Spans}, b.Cells...) {
		size += tag
		for _, span := range spans {
			size += len(span.Text) + len(span.Link)
		}
	}
	return size
}
