// Package office owns what Office files share: the ZIP of related XML parts, and the tables, charts, diagrams,
// equations and list numbers that they can hold.
package office

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// Format names a kind of file in messages.
type Format struct{ Name, Program, Extension string }

// Package is an open file.
type Package struct {
	format   Format
	w        *markup.Writer
	files    map[string]*zip.File
	parts    map[string]*Part
	names    names
	noted    map[string]bool
	unpacked int64
}

// Part is one XML file of a Package. A nil Part is empty.
type Part struct {
	Name string

	pkg       *Package
	relations []relation
	byID      map[string]relation
	tree      *Node
}

type relation struct {
	kind, target string
	external     bool
}

// Open returns the file's main part.
func Open(r io.ReaderAt, size int64, w *markup.Writer, format Format) (*Part, error) {
	p := &Package{format: format, w: w, files: map[string]*zip.File{}, parts: map[string]*Part{}, names: names{}, noted: map[string]bool{}}
	var magic [4]byte
	if n, _ := r.ReadAt(magic[:], 0); string(magic[:n]) == "\xd0\xcf\x11\xe0" {
		return nil, fault.New(fault.Invalid, "This %s is protected by a password, or is in the format used before 2007. Open it in %s, save a copy as %s without a password, and upload that.", format.Name, format.Program, format.Extension)
	}
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is ever used as a path
		return nil, p.damaged("it is cut short, or is another kind of file")
	}
	for _, f := range archive.File {
		p.files[key(f.Name)] = f
	}
	main := (&Part{pkg: p}).Related("officeDocument")
	if err := p.err(); err != nil {
		return nil, err
	}
	if main == nil {
		return nil, p.damaged("its main part is missing")
	}
	return main, nil
}

// key is the form in which names are compared: they ignore case, and writers differ on escapes and slashes.
func key(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:])
}

func (p *Package) damaged(cause string) error {
	return fault.New(fault.Invalid, "This file is damaged or is not a %s: %s. If %s opens it, save it again as %s and upload that.", p.format.Name, cause, p.format.Program, p.format.Extension)
}

func (p *Package) err() error {
	if limit := p.w.MaxUnpacked; limit > 0 && p.unpacked > limit {
		return fault.New(fault.TooLarge, "This %s unpacks to more than the limit of %d bytes. Split it into smaller files and upload those.", p.format.Name, limit)
	}
	return nil
}

// Err is the refusal of a file that has passed the unpack limit. From then on every part reads as empty.
func (p *Part) Err() error { return p.pkg.err() }

// Damaged is the refusal of a file that cannot be read, for a cause such as "it has no slides".
func (p *Part) Damaged(cause string) error {
	if err := p.Err(); err != nil {
		return err
	}
	return p.pkg.damaged(cause)
}

// Note adds a note to the result, once.
func (p *Part) Note(note string) {
	if !p.pkg.noted[note] {
		p.pkg.noted[note] = true
		p.pkg.w.Note(note)
	}
}

// metered counts the bytes really unpacked: the sizes in a ZIP's directory may lie.
type metered struct {
	io.ReadCloser
	pkg *Package
}

func (m metered) Read(b []byte) (int, error) {
	if err := m.pkg.err(); err != nil {
		return 0, err
	}
	n, err := m.ReadCloser.Read(b)
	m.pkg.unpacked += int64(n)
	return n, err
}

func (p *Part) open() (io.ReadCloser, error) {
	f := p.pkg.files[p.Name]
	if f == nil {
		return nil, errors.New("missing")
	}
	r, err := f.Open()
	return metered{r, p.pkg}, err
}

// Read parses the part and returns its root. A part that cannot be read gives nil and a note, so that one
// broken chart does not cost the whole document.
func (p *Part) Read() *Node {
	if p == nil {
		return nil
	}
	var root *Node
	if err := p.Stream(nil, func(n *Node) { root = n }); err != nil || root == nil {
		p.Note(fmt.Sprintf("The part %q of this file is damaged or missing, so the text lacks what it held.", p.Name))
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
		if p.tree = p.Read(); p.tree == nil {
			p.tree = &Node{}
		}
	}
	return p.tree
}

func (p *Part) relate() {
	if p.byID != nil {
		return
	}
	p.byID = map[string]relation{}
	dir, base := path.Split(p.Name)
	list := &Part{Name: dir + "_rels/" + base + ".rels", pkg: p.pkg}
	if p.pkg.files[list.Name] == nil {
		return
	}
	for n := range list.Read().All("rel:Relationship") {
		r := relation{kind: path.Base(n.Attr("Type")), target: n.Attr("Target"), external: n.Attr("TargetMode") == "External"}
		if !r.external && !strings.HasPrefix(r.target, "/") && !strings.HasPrefix(r.target, `\`) {
			r.target = dir + r.target
		}
		p.relations, p.byID[n.Attr("Id")] = append(p.relations, r), r
	}
}

func (p *Part) follow(r relation) *Part {
	if r.external || r.target == "" {
		return nil
	}
	name := key(r.target)
	if p.pkg.parts[name] == nil {
		p.pkg.parts[name] = &Part{Name: name, pkg: p.pkg}
	}
	return p.pkg.parts[name]
}

// Related is the first part related to p as kind, the last word of a relationship's type. Only the first
// words differ between the strict and transitional standards.
func (p *Part) Related(kind string) *Part {
	if p == nil {
		return nil
	}
	p.relate()
	for _, r := range p.relations {
		if r.kind == kind {
			return p.follow(r)
		}
	}
	return nil
}

// ByID is the part that a relationship's id names, or nil.
func (p *Part) ByID(id string) *Part {
	p.relate()
	return p.follow(p.byID[id])
}

// Address is the address outside the file that a relationship's id names, or "".
func (p *Part) Address(id string) string {
	p.relate()
	if r := p.byID[id]; r.external {
		return r.target
	}
	return ""
}
