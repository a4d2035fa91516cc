package office

import (
	"cmp"
	"fmt"
	"io"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// Format names a kind of file in messages.
type Format struct{ Name, Program, Extension string }

// extraction is the state of a Package whose text is being read. Damage to one part is then a note, not an error.
type extraction struct {
	Format
	w     *markup.Writer // nil for a Package that was opened otherwise
	noted map[string]bool
}

// OpenForText returns the main part of a file whose text goes to w, within w's limit on what is unpacked.
func OpenForText(r io.ReaderAt, size int64, w *markup.Writer, format Format) (*Part, error) {
	var magic [4]byte
	if n, _ := r.ReadAt(magic[:], 0); string(magic[:n]) == "\xd0\xcf\x11\xe0" {
		return nil, fault.New(fault.Invalid, "This %s is protected by a password, or is in the format used before 2007. "+
			"Open it in %s, save a copy as %s without a password, and upload that.", format.Name, format.Program, format.Extension)
	}
	p, err := Open(r, size)
	if err != nil {
		return nil, format.damaged("it is cut short, or is another kind of file")
	}
	p.limit, p.extraction = w.MaxUnpacked, extraction{format, w, map[string]bool{}}
	main := p.Main()
	if main == nil {
		return nil, p.Part("").Damaged("its main part is missing")
	}
	return main, main.Err()
}

func (f Format) damaged(cause string) error {
	return fault.New(fault.Invalid, "This file is damaged or is not a %s: %s. If %s opens it, save it again as %s and upload that.",
		f.Name, cause, f.Program, f.Extension)
}

// Err is the refusal of a file that has passed the unpack limit. From then on every part reads as empty.
func (p *Part) Err() error {
	if !p.pkg.pastLimit() {
		return nil
	}
	return fault.New(fault.TooLarge, "This %s unpacks to more than the limit of %d bytes. Split it into smaller files and upload those.",
		p.pkg.extraction.Name, p.pkg.limit)
}

// Damaged is the refusal of a file that cannot be read, for a cause such as "it has no slides".
func (p *Part) Damaged(cause string) error {
	if err := p.Err(); err != nil {
		return err
	}
	return p.pkg.extraction.damaged(cause)
}

// Note adds a note to the result, once.
func (p *Part) Note(note string) {
	if x := p.pkg.extraction; x.w != nil && !x.noted[note] {
		x.noted[note] = true
		x.w.Note(note)
	}
}

func (p *Part) noteDamage() {
	p.Note(fmt.Sprintf("The part %q of this file is damaged or missing, so the text lacks what it held.", p.Name))
}

// Read parses the part and returns its root. A part that cannot be read gives nil and a note, so that one
// broken chart does not cost the whole document.
func (p *Part) Read() *Node {
	if p == nil {
		return nil
	}
	var root *Node
	if err := p.Stream(nil, func(n *Node) { root = n }); err != nil || root == nil {
		p.noteDamage()
		return nil
	}
	return root
}

// Shared is Read for a part that is needed many times, and so stays in memory.
func (p *Part) Shared() *Node {
	if p == nil {
		return nil
	}
	if p.tree == nil {
		p.tree = cmp.Or(p.Read(), &Node{})
	}
	return p.tree
}
