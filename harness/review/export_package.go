package review

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// manifest is the last entry of the evidence.
type manifest struct {
	Review  string     `json:"review"`
	Created time.Time  `json:"created"`
	Files   []*exhibit `json:"files"`
	Entries []entry    `json:"entries"` // all but the manifest
}

type entry struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// exhibit is a version of a file that answers were made from.
type exhibit struct {
	Path        string `json:"path"`
	SHA256      string `json:"sha256"`
	State       string `json:"state"`
	Original    string `json:"original,omitempty"` // the names of its entries
	Highlighted string `json:"highlighted,omitempty"`
	Remark      string `json:"remark,omitempty"`

	isPDF  bool
	quoted []cellRef
	placed map[cellRef]bool
}

// The states of an exhibit.
const (
	included = "included"
	notCited = "not cited"
	withheld = "withheld"
	purged   = "purged"
)

type cellRef struct{ row, column int }

// packer writes the evidence.
type packer struct {
	Export
	manifest manifest
	zip      *zip.Writer
	deflater *flate.Writer
	exhibits map[event.Source]*exhibit
}

// Evidence writes a ZIP of the workbook, the cited versions of files, copies of the PDFs among them with the quotations highlighted,
// and a manifest. It holds one file at a time. After an error, out may hold a part.
func (e Export) Evidence(ctx context.Context, out io.Writer) error {
	p := &packer{Export: e, zip: zip.NewWriter(out), exhibits: map[event.Source]*exhibit{}}
	p.manifest = manifest{Review: e.Table.Name, Created: e.Time.UTC().Truncate(time.Second), Files: []*exhibit{}}
	p.zip.RegisterCompressor(zip.Deflate, p.deflate)
	p.gather()
	for n, x := range p.manifest.Files {
		if err := errors.Join(ctx.Err(), p.pack(ctx, x, entryName(n+1, x.Path))); err != nil {
			return err
		}
	}
	if err := p.add("review.xlsx", func(w io.Writer) error { return e.workbook(ctx, p.whereabouts, w) }); err != nil {
		return err
	}
	listed, err := json.MarshalIndent(p.manifest, "", "  ")
	if err != nil {
		return err
	}
	if err := p.add("manifest.json", copyOf(bytes.NewReader(listed))); err != nil {
		return err
	}
	return p.zip.Close()
}

func (p *packer) gather() {
	note := func(file event.File) *exhibit {
		source := event.Source{Path: file.Path, Hash: file.Hash}
		if p.exhibits[source] == nil {
			p.exhibits[source] = &exhibit{Path: file.Path, SHA256: file.Hash, isPDF: file.Kind == "application/pdf"}
			p.manifest.Files = append(p.manifest.Files, p.exhibits[source])
		}
		return p.exhibits[source]
	}
	for r, row := range p.Table.Rows {
		for c, column := range p.Table.Columns {
			cell := row.Cells[column.Name]
			for _, file := range cell.Files {
				note(file.File)
			}
			if len(cell.Citations) > 0 && cell.Citations[0].Hash != "" {
				x := note(event.File{Path: cell.Citations[0].Path, Hash: cell.Citations[0].Hash})
				x.quoted = append(x.quoted, cellRef{r, c})
			}
		}
	}
}

// entryName unpacks on every system. Its number keeps it apart from all others, and from the names of devices.
func entryName(number int, file string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(" .-()", r) {
			return r
		}
		return '_'
	}, norm.NFC.String(path.Base(file)))
	extension := text.Head(path.Ext(name), 12)
	stem := text.Head(strings.TrimSuffix(name, path.Ext(name)), 80)
	return strings.TrimRight(fmt.Sprintf("%04d-%s%s", number, stem, extension), ". ")
}

func (p *packer) pack(ctx context.Context, x *exhibit, name string) error {
	content, err := p.Files.Open(x.SHA256)
	switch {
	case fault.Is(err, fault.NotFound) && p.isWithheld(x.Path):
		x.State, x.Remark = withheld, "Withheld: it is in a library that the exporter may not read, or that has been deleted."
		return nil
	case fault.Is(err, fault.NotFound):
		x.State, x.Remark = purged, "Purged: this version has been destroyed."
		return nil
	case err != nil:
		return err
	case len(x.quoted) == 0:
		x.State, x.Remark = notCited, "Not included, since nothing is quoted from it."
		return nil
	}
	x.State, x.Original = included, "originals/"+name
	if err := p.add(x.Original, copyOf(content)); err != nil {
		return err
	}
	switch packed := p.manifest.Entries[len(p.manifest.Entries)-1]; {
	case packed.SHA256 != x.SHA256:
		return fmt.Errorf("the stored content of %s does not have its hash", x.Path)
	case !x.isPDF:
		return nil
	case packed.Size > workspace.MaxWhole:
		x.Remark = fmt.Sprintf("No highlighted copy is made of a PDF over %d MB.", workspace.MaxWhole>>20)
		return nil
	}
	var marked bytes.Buffer // so that a PDF which cannot be marked spoils nothing else
	err = p.highlight(ctx, x, &marked)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		x.Remark = "No highlighted copy could be made. " + refusal.Message
		return nil
	} else if err != nil || marked.Len() == 0 {
		return err
	}
	x.Highlighted = "highlighted/" + name
	return p.add(x.Highlighted, copyOf(&marked))
}

func (p *packer) isWithheld(file string) bool {
	library := workspace.LibraryOf(file)
	if mounted, ok := p.Files.(workspace.Mounted); ok && library != "" && mounted.Libraries[library] == nil {
		return true
	}
	_, _, err := p.Files.Stat(file)
	return errors.Is(err, workspace.ErrNoLibrary)
}

// highlight writes nothing if no verified quotation can be placed.
func (p *packer) highlight(ctx context.Context, x *exhibit, out io.Writer) error {
	files := p.Files
	reading, err := files.Reading(x.SHA256)
	if err != nil || reading == nil || reading.Text == "" {
		return err
	}
	citations, notes := make([]event.Citation, len(x.quoted)), make([]string, len(x.quoted))
	for i, ref := range x.quoted {
		column := p.Table.Columns[ref.column]
		cell := p.Table.Rows[ref.row].Cells[column.Name]
		if cell.Citations[0].Verified {
			citations[i] = cell.Citations[0]
			notes[i] = fmt.Sprintf("%s: %s (%s)", column.Name, deliver.Text(cell.inSheet(column).Value), strings.Join(cell.status(), ", "))
		}
	}
	found, err := document.Highlights(ctx, p.Children, files, reading, citations...)
	if err != nil {
		return err
	}
	var all []document.Highlight
	x.placed = map[cellRef]bool{}
	for i, pages := range found {
		for _, h := range pages {
			h.Note, x.placed[x.quoted[i]] = notes[i], true
			all = append(all, h)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return document.Annotate(ctx, p.Children, files, reading, all, out)
}

func (p *packer) whereabouts(ref cellRef, source event.Source) (entry, remark string) {
	switch x := p.exhibits[source]; {
	case x == nil:
		return "", ""
	case x.Highlighted != "" && x.placed[ref]:
		return x.Highlighted, ""
	case x.isPDF && x.State == included && x.Remark == "":
		return x.Original, "Nothing is highlighted for this cell."
	default:
		return x.Original, x.Remark
	}
}

// deflate is quick, since most documents are compressed already.
func (p *packer) deflate(w io.Writer) (_ io.WriteCloser, err error) {
	if p.deflater == nil {
		p.deflater, err = flate.NewWriter(w, flate.BestSpeed)
		return p.deflater, err
	}
	p.deflater.Reset(w)
	return p.deflater, nil
}

func copyOf(content io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	}
}

func (p *packer) add(name string, write func(io.Writer) error) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: p.manifest.Created}
	header.SetMode(0o644)
	w, err := p.zip.CreateHeader(header)
	if err != nil {
		return err
	}
	sum, size := sha256.New(), new(byteCount)
	err = write(io.MultiWriter(w, sum, size))
	p.manifest.Entries = append(p.manifest.Entries, entry{name, int64(*size), hex.EncodeToString(sum.Sum(nil))})
	return err
}

type byteCount int64

func (n *byteCount) Write(b []byte) (int, error) {
	*n += byteCount(len(b))
	return len(b), nil
}
