package document

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const splitIt = "Split it into smaller files and upload those."

// parser takes the document as its input. Its output is the text, or the picture.
var parser = child.Func[request, result]{
	Name: "document", Idle: 5 * time.Minute,
	Subject: "Reading this document", MemoryAdvice: splitIt, TimeAdvice: splitIt, Crashed: damaged("document"),
}

func init() { parser.Register(serve) }

type request struct {
	Extension, Encoding string
	Size                int64
	MaxUnpacked         int64
	MaxMembers          int
	Programs            Programs
	Picture             bool
	Page                int
	Tiles               bool  // the picture may come in parts, as files
	Recognise           []int // pages whose pictures' words are wanted, as files
	Part                int   // of the blocks, which are then wanted in place of the text
	Locate              []pdf.Stretch
	Annotate            []pdf.Highlight // for a copy, which is then wanted in place of the text
	Cache               string          // a folder for compiled code, or empty
}

type result struct {
	Text   markup.Result
	Part   markup.Part
	Places [][]pdf.Place
}

// input is a document in the child, with what is wanted of it.
type input struct {
	request
	data    []byte
	streams *child.Streams
}

func serve(request request, streams *child.Streams) (result, error) {
	in := input{request, make([]byte, request.Size), streams}
	if _, err := io.ReadFull(streams.Input(0), in.data); err != nil {
		return result{}, fmt.Errorf("receiving the document: %w", err)
	}
	return in.parse()
}

func (in *input) parse() (found result, err error) {
	f := format{name: "document"}
	defer func() {
		if recover() != nil {
			err = damaged(f.name)
		}
		if err != nil {
			err = in.explain(f, err)
		}
	}()
	f = identify(in.data, in.Extension)
	switch {
	case f.advice != "":
		err = f.refusal()
	case len(in.Locate) > 0:
		found.Places, err = pdf.Locate(in.data, in.Cache, in.Locate)
	case len(in.Annotate) > 0:
		err = pdf.Annotate(in.data, in.Cache, in.Annotate, in.streams.Out)
	case in.Part > 0:
		found.Part, err = in.layOut(f)
	case !in.Picture:
		found.Text, err = in.extract(f)
	case f.picture == nil:
		err = fault.New(fault.Invalid, "Only images and the pages of a PDF can be shown as pictures, not this %s. "+
			"Use read_file for its text, or export it as a PDF and upload that.", f.name)
	default:
		err = in.servePictures(f.picture)
	}
	return found, err
}

// explain takes a parser's own error for a sign of damage. Of a PDF or an image it also tells the true type and the size.
func (in *input) explain(f format, err error) error {
	known, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok && errors.Is(err, pdf.ErrEngine):
		return err
	case !ok:
		return in.explain(f, damaged(f.name))
	case f.picture != nil && !in.Picture:
		return fault.New(known.Code, "%s (%s, %s)", known.Message, mimetype.Detect(in.data), text.Size(in.Size))
	}
	return known
}

func (in *input) extract(f format) (markup.Result, error) {
	w := markup.NewWriter(in.streams.Out)
	w.MaxUnpacked, w.Progress = in.MaxUnpacked, in.streams.Progress
	if err := in.extractWithTables(f, w); err != nil {
		return markup.Result{}, err
	}
	if w.Empty() {
		const message = "This %s holds no text. If its content is pictures, print it to a PDF and upload that."
		return markup.Result{}, fault.New(fault.Invalid, message, f.name)
	}
	return w.Close()
}

// partComplete unwinds an extractor, which has no other way to stop, so that the start of a long document shows at once.
type partComplete struct{}

func (in *input) layOut(f format) (part markup.Part, err error) {
	pager := &markup.Pager{Wanted: in.Part}
	defer func() {
		if cause := recover(); cause != nil && cause != (partComplete{}) {
			panic(cause)
		}
		part = pager.Part
	}()
	w := markup.NewWriter(io.Discard)
	w.MaxUnpacked = in.MaxUnpacked
	w.Show = func(block markup.Block) {
		pager.Add(block)
		if pager.More {
			panic(partComplete{})
		}
	}
	return part, f.extract(in, w)
}

func (in *input) members() *memberSet {
	if in.Part > 0 {
		return newMemberSet(in.MaxMembers, func(string, io.Reader) error { return nil })
	}
	return newMemberSet(in.MaxMembers, in.streams.SendFile)
}

// keep hands derived content to Options.Derived.
func (in *input) keep(kind string, content io.Reader) error {
	return in.streams.SendFile(derivedMark+kind, content)
}

func damaged(name string) error {
	return fault.New(fault.Invalid, "This %s is damaged or incomplete and cannot be read. "+
		"Upload it again, or open it in the program that made it and save a new copy.", name)
}
