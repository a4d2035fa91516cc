package document

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// readerVersion goes up when a change gives some document a better text. Stored documents are then read again.
const readerVersion = 2

// Reader names this release's reader with its programs. While that stays the same, no reading becomes Outdated.
func (p Programs) Reader() string {
	return strings.Join(append([]string{strconv.Itoa(readerVersion)}, p.names()...), ", ")
}

// Outdated reports whether reading a document again may give more: the reader has improved since,
// or the reading lacks something and a program has been installed.
func (p Programs) Outdated(reading *event.FileRead) bool {
	isNew := func(program string) bool { return !slices.Contains(reading.With, program) }
	lacks := reading.Error != "" || len(reading.Notes) > 0
	return reading.Reader < readerVersion || lacks && slices.ContainsFunc(p.names(), isNew)
}

// work takes a document's reading on from what is stored to its end. Each step is committed, so a kill loses one at most.
// An error is a passing one.
func (r *Reader) work(ctx context.Context, file event.File, suits func(*event.FileRead) bool) (reading *event.FileRead, err error) {
	progress := func(words string) {
		if r.Progress != nil {
			r.Progress(file.Path, words)
		}
	}
	reading, err = r.stored(file)
	if err != nil || r.isFinal(reading) && suits(reading) {
		return reading, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	progress("Reading")
	switch {
	case reading == nil || !suits(reading):
		reading, err = r.extract(ctx, file, nil, progress)
	case r.Programs.Outdated(reading):
		reading, err = r.extract(ctx, file, reading, progress)
	}
	for err == nil && len(reading.Pending) > 0 {
		holder, held := r.holder(file)
		if !held { // it goes on if the file is restored
			progress("")
			return reading, nil
		}
		if holder.Path != file.Path {
			progress("")
			file = holder
		}
		reading, err = r.recognise(ctx, file, *reading, progress)
	}
	if err != nil {
		progress("")
	}
	return reading, err
}

// stored returns the latest reading of a file's content in its encoding, or nil.
func (r *Reader) stored(file event.File) (*event.FileRead, error) {
	reading, err := r.Files.Reading(file.Hash)
	if err != nil || reading == nil || reading.Encoding != file.Encoding {
		return nil, err
	}
	return reading, nil
}

func (r *Reader) isFinal(reading *event.FileRead) bool {
	return reading != nil && len(reading.Pending) == 0 && !r.Programs.Outdated(reading)
}

// holder finds a file of the workspace that has this content: the file itself, unless it was renamed, replaced or deleted.
func (r *Reader) holder(file event.File) (event.File, bool) {
	if present, _, err := r.Files.Stat(file.Path); err != nil || present.Hash == file.Hash {
		return file, true
	}
	all, _ := r.Files.List("/") // without a list, the next use takes it up
	at := slices.IndexFunc(all, func(other event.File) bool { return other.Hash == file.Hash })
	if at < 0 {
		return file, false
	}
	file.Path = all[at].Path
	return file, true
}

// recognise commits the next reading of a scan. If that cannot be made or stored, the pages that are left stay unread.
func (r *Reader) recognise(ctx context.Context, file event.File, before event.FileRead, progress func(string)) (*event.FileRead, error) {
	before.Path, before.Call = file.Path, ""
	var next *event.FileRead
	err := fault.New(fault.Invalid, "This server has no tesseract.")
	if r.Programs.Tesseract != "" {
		next, err = r.recogniseSome(ctx, file, before, progress)
	}
	if err == nil {
		err = r.Commit(ctx, next)
	}
	if refusal := lasting(err); refusal != nil {
		before.Pending = nil
		before.Notes = append(slices.Clip(before.Notes), "Not all scanned pages were recognised. "+refusal.Message)
		before.With = slices.DeleteFunc(slices.Clone(before.With), func(name string) bool { return !slices.Contains(r.Programs.names(), name) })
		return &before, r.Commit(ctx, &before)
	}
	return next, err
}

// lasting returns the refusal that another try would meet too, or nil.
func lasting(err error) *fault.Error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Code == fault.NoSpace || refusal.Code == fault.Unavailable {
		return nil
	}
	return refusal
}
