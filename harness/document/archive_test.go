package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
)

func TestArchiveNamesAreSafeAndApart(t *testing.T) {
	large := strings.Repeat("0123456789", 70_000)
	r := read(t, "a.zip", zipped(
		"docs/", "", "docs/a.txt", "1", "docs/a.txt", "2", "../../up.txt", "3", "/etc/abs", "4", `C:\win\b.txt`, "5",
		"__MACOSX/docs/._a.txt", "x", "docs/.DS_Store", "x", "docs", "6", "up.txt/inner", "7", "M\x81ller.txt", "8",
		"e\u0301\n.txt", "9", "..", "10", "empty", "", "large", large))
	want := map[string]string{
		"docs/a.txt": "1", "docs/a (2).txt": "2", "up.txt": "3", "etc/abs": "4", "win/b.txt": "5", "docs (2)": "6",
		"up.txt (2)/inner": "7", "Müller.txt": "8", "é_.txt": "9", "unnamed": "10", "empty": "", "large": large,
	}
	if !maps.Equal(r.members, want) {
		t.Errorf("the members differ; the listing is:\n%s", r.text)
	}
	holds(t, r.text, "| docs/a (2).txt | 1 |", "| large | 700000 |")
	holds(t, strings.Join(r.Notes, " "), "437", "encoding")
	holds(t, strings.Join(r.progress, " "), "File 1 of 12")
}

func TestArchiveNamesInANamedEncoding(t *testing.T) {
	s := source("a.zip", zipped("\x95\x5c.txt", "x")) // its second byte is a backslash
	s.Encoding = "shift_jis"
	if r := readWith(t, s, Options{}); r.members["表.txt"] != "x" || len(r.Notes) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestArchivePastALimitDeliversNothing(t *testing.T) {
	content := zipped("a", "small", "b", strings.Repeat("x", 3<<20))
	for words, options := range map[string]Options{"limit of 2": {MaxUnpacked: 2 << 20}, "the limit is 1": {MaxMembers: 1}} {
		r := readWith(t, source("a.zip", content), options)
		refused(t, r.err, fault.TooLarge, words)
		if len(r.members) > 0 {
			t.Errorf("%d members were delivered", len(r.members))
		}
	}
}

func TestArchiveNamesWhatItCannotUnpack(t *testing.T) {
	build := func(headers ...zip.FileHeader) string {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for _, h := range headers {
			h.CompressedSize64, h.CRC32 = 5, crc32.ChecksumIEEE([]byte("hello"))
			entry, _ := w.CreateRaw(&h)
			_, _ = io.WriteString(entry, "hello")
		}
		w.Close()
		return out.String()
	}
	secret := zip.FileHeader{Name: "secret", Flags: 1, UncompressedSize64: 5}
	r := read(t, "a.zip", build(secret, zip.FileHeader{Name: "liar", UncompressedSize64: 1},
		zip.FileHeader{Name: "odd", Method: 99, UncompressedSize64: 5}, zip.FileHeader{Name: "fine", UncompressedSize64: 5}))
	if !maps.Equal(r.members, map[string]string{"fine": "hello"}) {
		t.Errorf("got %v", r.members)
	}
	holds(t, strings.Join(r.Notes, " "), "secret (encrypted with a password)", "liar (damaged)", "odd (compressed")
	refused(t, readWith(t, source("a.zip", build(secret)), Options{}).err, fault.Invalid, "password", "upload")
}

func TestMemberCallbackMaySkipOrFail(t *testing.T) {
	full := errors.New("the disk is full")
	var names []string
	_, err := Extract(t.Context(), pool, source("a.zip", zipped("a", "1", "b", "2", "c", "3")),
		Options{Member: func(name string, _ io.Reader) error {
			if names = append(names, name); name == "b" {
				return full
			}
			return nil
		}}, io.Discard)
	if !errors.Is(err, full) || strings.Join(names, "") != "ab" {
		t.Errorf("got %v after %v", err, names)
	}
}
