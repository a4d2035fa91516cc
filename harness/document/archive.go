package document

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// extractArchive delivers the archive's files and lists them. A named encoding is that of legacy names.
func extractArchive(in *input, w *markup.Writer) error {
	members := in.members()
	entries, err := archiveEntries(in.data, w.MaxUnpacked)
	if err != nil {
		return err
	}
	if err := members.admit(len(entries)); err != nil {
		return err
	}
	w.Row([]string{"File", "Bytes", "Remark"})
	w.Rule(3)
	var skipped []string
	var legacy bool
	for i, entry := range entries {
		w.Progress(fmt.Sprintf("File %d of %d", i+1, len(entries)))
		wanted, assumed := entryName(entry, in.Encoding)
		name, remark := members.name(wanted), ""
		legacy = legacy || assumed
		if reason := whyNotUnpacked(entry); reason != "" {
			remark, skipped = "not unpacked: "+reason, append(skipped, name+" ("+reason+")")
		} else if err := deliverEntry(entry, name, members); err != nil {
			return err
		}
		w.Row([]string{name, fmt.Sprint(entry.UncompressedSize64), remark})
	}
	if len(skipped) > 0 {
		words := strings.Join(text.Within(skipped, 600), ", ") + ". Unpack the archive yourself and upload those files, or get a new copy."
		if len(skipped) == len(entries) {
			return fault.New(fault.Invalid, "Nothing in this ZIP archive could be unpacked: %s", words)
		}
		w.Note("Not unpacked: " + words)
	}
	if legacy {
		w.Note("Some names are not UTF-8 and were read as code page 437, ZIP's default. " +
			"If they look wrong, name their encoding with read_file's encoding argument, such as shift_jis or gbk.")
	}
	return nil
}

// archiveEntries gives the entries that are files, unless they would unpack past the limit.
// The sizes that they declare can be trusted that far, because package zip reads none beyond its own.
func archiveEntries(data []byte, limit int64) ([]*zip.File, error) {
	directory, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	const bzip2Method = 12
	directory.RegisterDecompressor(bzip2Method, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	var entries []*zip.File
	room := uint64(limit)
	for _, entry := range directory.File {
		name := "/" + strings.ReplaceAll(entry.Name, `\`, "/")
		isFolder := entry.Mode().IsDir() || strings.HasSuffix(name, "/")
		if isFolder || strings.Contains(name, "/__MACOSX/") || strings.HasSuffix(name, "/.DS_Store") {
			continue
		}
		if entry.UncompressedSize64 > room {
			return nil, fault.New(fault.TooLarge, "This ZIP archive unpacks to more than the limit of %s. Nothing was unpacked. "+
				"Upload the files that are needed, or smaller archives.", text.Size(limit))
		}
		entries, room = append(entries, entry), room-entry.UncompressedSize64
	}
	if len(entries) == 0 {
		return nil, fault.New(fault.Invalid, "This ZIP archive holds no files. Pack them again and upload that.")
	}
	return entries, nil
}

// whyNotUnpacked is empty for a sound entry. It unpacks the entry for nothing, since a wrong size or checksum
// shows only at its end, and half a file must not be delivered.
func whyNotUnpacked(entry *zip.File) string {
	if entry.Flags&1 != 0 {
		return "encrypted with a password"
	}
	if entry.Mode()&fs.ModeSymlink != 0 {
		return "a symbolic link"
	}
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		_, err = io.Copy(io.Discard, content)
	}
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return "compressed with a method that is not supported"
	case err != nil:
		return "damaged"
	}
	return ""
}

func deliverEntry(entry *zip.File, name string, members *memberSet) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return members.deliver(name, content)
}
