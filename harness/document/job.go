package document

import (
	"bufio"
	"encoding/json"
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

func init() { child.RegisterHandler(kindName, serve) }

// job is the child's side of one piece of work.
type job struct {
	order
	sender
	data []byte
}

func serve(header []byte, in io.Reader, out io.Writer) error {
	// The pool's writer is buffered, and NewWriter hands such a one back, so that Flush reaches the parent.
	j := job{sender: sender{bufio.NewWriter(out)}}
	if err := json.Unmarshal(header, &j.order); err != nil {
		return err
	}
	j.tell(tagBegun, "")
	j.data = make([]byte, j.Size)
	if _, err := io.ReadFull(in, j.data); err != nil {
		return fmt.Errorf("receiving the document: %w", err)
	}
	var o outcome
	var err error
	if o.Result, err = j.do(); err != nil && !errors.As(err, &o.Fault) {
		return err
	}
	return j.finish(o)
}

func (j *job) do() (result markup.Result, err error) {
	f := format{name: "document"}
	defer func() {
		var known *fault.Error
		if recover() != nil || err != nil && !errors.As(err, &known) && !errors.Is(err, pdf.ErrEngine) {
			err = damaged(f.name)
		}
		if f.picture != nil && !j.Picture && errors.As(err, &known) {
			known.Message += fmt.Sprintf(" (%s, %s)", mimetype.Detect(j.data), text.Size(j.Size))
		}
	}()
	f = identify(j.data, j.Extension)
	switch {
	case f.advice != "":
		return result, fault.New(fault.Invalid, "This file is %s. %s", f.name, f.advice)
	case j.Part > 0:
		return result, j.layOut(f)
	case !j.Picture:
		return j.extract(f)
	case f.picture == nil:
		return result, fault.New(fault.Invalid, "Only images and the pages of a PDF can be shown as pictures, not this %s. Use read_file for its text, or export it as a PDF and upload that.", f.name)
	}
	return result, f.picture(j, stream{j.sender, tagOutput})
}

func (j *job) extract(f format) (markup.Result, error) {
	w := markup.NewWriter(stream{j.sender, tagOutput})
	w.MaxUnpacked = j.MaxUnpacked
	var told time.Time
	w.Progress = func(words string) {
		if time.Since(told) >= 200*time.Millisecond {
			told = time.Now()
			j.tell(tagProgress, words)
		}
	}
	if err := f.extract(j, w); err != nil {
		return markup.Result{}, err
	}
	if w.Empty() {
		return markup.Result{}, fault.New(fault.Invalid, "This %s holds no text. If its content is pictures, print it to a PDF and upload that.", f.name)
	}
	return w.Close()
}

func (j *job) members() *Set {
	if j.Part > 0 {
		return newSet(j.MaxMembers, func(string, io.Reader) error { return nil })
	}
	return newSet(j.MaxMembers, j.member)
}

func damaged(name string) error {
	return fault.New(fault.Invalid, "This %s is damaged or incomplete and cannot be read. Upload it again, or open it in the program that made it and save a new copy.", name)
}
