// Package office owns what Office files share: the ZIP of related XML parts, which it reads and writes, and the tables,
// charts, diagrams, equations and list numbers that the parts can hold.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Package is an Office file, as its parts. It is not safe for concurrent use.
type Package struct {
	parts  []*Part // in the file's order
	byName map[string]*Part

	limit, unpacked int64 // of the bytes that are read from all parts, each time that they are. A limit of zero is none.
	extraction      extraction
	names           map[xml.Name]string
}

// Part is one file in a Package, or a place for one. A nil Part is a missing one.
type Part struct {
	Name string // as in "xl/workbook.xml": in lower case, and without escapes

	pkg     *Package
	stored  *zip.File // nil once the part is Set
	zipName string    // under which content is written
	content []byte    // nil unless the part is Set

	tree      *Node      // kept by Shared
	relations *relations // of a .rels part, once it is parsed
}

// New returns a Package without parts.
func New() *Package { return &Package{byName: map[string]*Part{}, names: map[xml.Name]string{}} }

// Open reads a file's table of contents, and unpacks nothing. The Package reads from r for as long as it is used.
func Open(r io.ReaderAt, size int64) (*Package, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is ever used as a path
		return nil, err
	}
	p := New()
	for _, file := range archive.File {
		if !strings.HasSuffix(file.Name, "/") {
			part := p.Part(file.Name)
			part.stored, part.zipName = file, file.Name
		}
	}
	return p, nil
}

// Part is the part with a name, which may not exist yet. Names ignore case, and writers differ on escapes and slashes.
func (p *Package) Part(name string) *Part {
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	key := name
	if plain, err := url.PathUnescape(name); err == nil {
		key = plain
	}
	key = strings.ToLower(key)
	if p.byName[key] == nil {
		p.byName[key] = &Part{Name: key, pkg: p, zipName: name}
		p.parts = append(p.parts, p.byName[key])
	}
	return p.byName[key]
}

// Parts lists those that exist and whose Name begins with prefix.
func (p *Package) Parts(prefix string) []*Part {
	return slices.DeleteFunc(slices.Clone(p.parts), func(part *Part) bool {
		return !part.Exists() || !strings.HasPrefix(part.Name, prefix)
	})
}

// Exceeds reports whether the stored parts together unpack to more than limit.
// The sizes that they declare can be trusted that far, because package zip reads none beyond its own.
func (p *Package) Exceeds(limit int64) bool {
	room := uint64(limit)
	for _, part := range p.parts {
		if part.stored == nil {
			continue
		}
		if part.stored.UncompressedSize64 > room {
			return true
		}
		room -= part.stored.UncompressedSize64
	}
	return false
}

// Write writes the file. A part that has not been Set keeps its place, its name, its date and its compressed bytes.
func (p *Package) Write(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, part := range p.Parts("") {
		if err := part.write(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *Part) write(archive *zip.Writer) error {
	if p.stored != nil {
		return archive.Copy(p.stored)
	}
	w, err := archive.Create(p.zipName)
	if err == nil {
		_, err = w.Write(p.content)
	}
	return err
}

// Exists reports whether the file holds the part, or it has been Set.
func (p *Part) Exists() bool { return p != nil && (p.stored != nil || p.content != nil) }

// Set replaces or adds the part. Its content type and the relationships to it are the caller's to add.
func (p *Part) Set(content []byte) { p.CopyFrom(&Part{content: append([]byte{}, content...)}) }

// CopyFrom makes the part a raw copy of one in another Package.
func (p *Part) CopyFrom(other *Part) {
	p.stored, p.content = other.stored, other.content
	p.tree, p.relations = nil, nil
}

// Open unpacks the part.
func (p *Part) Open() (io.ReadCloser, error) {
	switch {
	case p == nil:
		return nil, errors.New("it lacks a part")
	case !p.Exists():
		return nil, errors.New("it lacks the part " + p.Name)
	case p.stored == nil:
		return io.NopCloser(bytes.NewReader(p.content)), nil
	}
	r, err := p.stored.Open()
	return metered{r, p.pkg}, err
}

// Bytes unpacks the part whole.
func (p *Part) Bytes() ([]byte, error) {
	r, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// metered counts the bytes really unpacked: a document may refer to one chart a million times.
type metered struct {
	io.ReadCloser
	pkg *Package
}

func (m metered) Read(b []byte) (int, error) {
	if m.pkg.pastLimit() {
		return 0, errors.New("it unpacks to more than the limit")
	}
	n, err := m.ReadCloser.Read(b)
	m.pkg.unpacked += int64(n)
	return n, err
}

func (p *Package) pastLimit() bool { return p.limit > 0 && p.unpacked > p.limit }
