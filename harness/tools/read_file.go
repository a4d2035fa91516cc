package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type readInput struct {
	FilePath string `json:"file_path"`
	Offset   int    `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"Lines to skip"`
	Limit    int    `json:"limit,omitempty" jsonschema:"minimum=0" jsonschema_description:"Most lines to show"`
	Column   int    `json:"column,omitempty" jsonschema:"minimum=0" jsonschema_description:"Characters of the first line to skip"`
	Encoding string `json:"encoding,omitempty" jsonschema_description:"Only if the file is not UTF-8"`
	Source   bool   `json:"source,omitempty" jsonschema_description:"HTML or email as written"`
}

var readFile = tool.New(tool.Spec[readInput]{
	Name:        "read_file",
	Reserved:    true,
	Description: "Read a file as numbered lines, a page at a time. PDF, Office, HTML and email read as their text; a ZIP is unpacked.",
	Repeatable:  true,
	Touches: func(in readInput) tool.Access {
		if in.Encoding != "" {
			return tool.Writes(in.FilePath)
		}
		return tool.Reads(in.FilePath)
	},
	Run: runRead,
})

func runRead(ctx context.Context, env *tool.Env, in readInput) (result tool.Result, err error) {
	stored, err := workspace.Find(env.Files, in.FilePath)
	if err != nil {
		return result, err
	}
	file := stored
	file.Encoding = cmp.Or(in.Encoding, stored.Encoding)
	if file.Encoding != stored.Encoding {
		result.Effects, result.Basis = []event.Data{&event.FileEncodingSet{Path: file.Path, Encoding: file.Encoding}}, &stored
	}
	env.Read(file)
	var reading *event.FileRead
	if !in.Source {
		if file, reading, err = env.Host.Text(ctx, file); err != nil {
			return result, err
		}
	}
	if !workspace.IsText(file) && env.FromCode {
		return result, fault.New(fault.Invalid, "%s", notText(file))
	} else if !workspace.IsText(file) {
		return tool.Result{Text: notText(file)}, nil
	}
	if env.FromCode {
		if reading != nil && len(reading.Notes) > 0 {
			result.Notes = []string{file.Path + ": " + text.Head(strings.Join(reading.Notes, " "), 600)}
		}
		result.Value, err = in.plain(ctx, env.Files, file)
		return result, err
	}
	preface := in.preface(reading)
	p := page{readInput: in, room: env.Budget - noteRoom}
	p.text.WriteString(preface)
	for block, err := range workspace.TextBlocks(ctx, env.Files, file) {
		if err != nil {
			return result, err
		}
		p.take(workspace.UnixLines(block))
	}
	result.Text, err = p.finish(file)
	return result, err
}

// preface says what a document's text lacks, or further on, which page the lines begin on.
func (in readInput) preface(reading *event.FileRead) string {
	if section := reading.SectionAt(in.Offset); section.Label != "" {
		return "[In " + section.Label + ":]\n"
	}
	if in.Offset == 0 && reading != nil && len(reading.Notes) > 0 {
		return "[" + text.Head(strings.Join(reading.Notes, " "), 600) + "]\n"
	}
	return ""
}

// plain returns the text that code asks for: all of it as it is, or the lines that offset and limit choose.
func (in readInput) plain(ctx context.Context, w workspace.Workspace, file event.File) (string, error) {
	if in.Offset == 0 && in.Limit == 0 {
		return workspace.ReadText(ctx, w, file)
	}
	var part strings.Builder
	number := 0
	for block, err := range workspace.TextBlocks(ctx, w, file) {
		if err != nil {
			return "", err
		}
		for line := range bytes.Lines(workspace.UnixLines(block)) {
			number++
			if in.Limit > 0 && number-in.Offset > in.Limit {
				return part.String(), nil
			} else if number > in.Offset {
				part.Write(line)
			}
		}
		if part.Len() > workspace.MaxWhole {
			return "", fault.New(fault.TooLarge, "Those lines are over the limit of %d MB for one read. Give a smaller limit.",
				workspace.MaxWhole>>20)
		}
	}
	return part.String(), nil
}

// page gathers the lines that a call asks for, and counts all the others.
type page struct {
	readInput
	room int

	text         strings.Builder
	total, shown int
	closed       bool
	// If the page is a part of one long line, the next begins at nextColumn of its columns.
	nextColumn, columns int
}

func (p *page) take(block []byte) {
	lines := bytes.Count(block, newline)
	if !bytes.HasSuffix(block, newline) {
		lines++
	}
	number := p.total
	p.total += lines
	if p.closed || p.total <= p.Offset {
		return
	}
	for line := range bytes.Lines(block) {
		number++
		if number > p.Offset {
			p.add(number, bytes.TrimSuffix(line, newline))
			if p.closed {
				return
			}
		}
	}
}

func (p *page) add(number int, line []byte) {
	label := strconv.Itoa(number) + "\t"
	room := p.room - p.text.Len() - len(label) - 1
	if p.shown == 0 {
		p.columns = utf8.RuneCount(line)
		for range min(p.Column, p.columns) {
			_, size := utf8.DecodeRune(line)
			line = line[size:]
		}
		if len(line) > room {
			line = []byte(text.Head(string(line[:room+1]), room))
			p.nextColumn, p.closed = p.Column+utf8.RuneCount(line), true
		}
	} else if len(line) > room {
		p.closed = true // it begins the next page
		return
	}
	p.text.WriteString(label)
	p.text.Write(line)
	p.text.WriteByte('\n')
	p.shown++
	p.closed = p.closed || p.shown == p.Limit
}

func (p *page) finish(file event.File) (string, error) {
	last := p.Offset + p.shown
	switch {
	case p.total == 0:
		return "[The file is empty.]", nil
	case p.shown == 0:
		return "", fault.New(fault.Invalid, "%s has %s, so offset %d is past its end.", file.Path, count(p.total, "line"), p.Offset)
	case p.nextColumn > 0:
		fmt.Fprintf(&p.text, "[Line %d of %d has %d characters. Go on with offset=%d, column=%d.]",
			last, p.total, p.columns, p.Offset, p.nextColumn)
	case last < p.total:
		fmt.Fprintf(&p.text, "[Lines %d-%d of %d. Go on with offset=%d.]", p.Offset+1, last, p.total, last)
	case p.Offset > 0:
		p.text.WriteString("[End of file.]")
	}
	return strings.TrimSuffix(p.text.String(), "\n"), nil
}
