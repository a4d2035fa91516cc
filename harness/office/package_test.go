package office

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// foreign packs names and contents as another program would: with dates, and compressed unlike anything that we write.
func foreign(pairs ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.HuffmanOnly) })
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: zip.Deflate, Modified: time.Date(2011, 3, 4, 5, 6, 8, 0, time.UTC)}
		must(io.WriteString(must(archive.CreateHeader(header)), pair[1]))
	}
	must(0, archive.Close())
	return file.Bytes()
}

func opened(file []byte) *Package { return must(Open(bytes.NewReader(file), int64(len(file)))) }

func written(p *Package) []byte {
	var file bytes.Buffer
	must(0, p.Write(&file))
	return file.Bytes()
}

func entries(file []byte) []*zip.File {
	return must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File
}

func TestAnUntouchedPartKeepsItsBytes(t *testing.T) {
	odd := "\xEF\xBB\xBF<a  b='1' >" + strings.Repeat("&#x41;\r\n", 500) + "</a >"
	before := foreign("word/Styles.xml", odd, "word/Main.xml", "<old/>", "media/My%20Logo.bin", "\x00\xFF")
	p := opened(before)
	must(0, p.Part("word/styles.xml").Decode(new(struct{})))
	if !bytes.Equal(written(p), before) {
		t.Error("a file that was only read has changed")
	}

	p.Part("word/footNotes.xml").Set([]byte("<added/>"))
	p.Part("word/main.xml").Set([]byte("<new/>"))
	p.Part("word/only-asked-for.xml")
	after := entries(written(p))
	var got []string
	for _, entry := range after {
		got = append(got, entry.Name, string(must(io.ReadAll(must(entry.Open())))))
	}
	want := []string{"word/Styles.xml", odd, "word/Main.xml", "<new/>", "media/My%20Logo.bin", "\x00\xFF", "word/footNotes.xml", "<added/>"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %.40q", got)
	}
	raw := func(entry *zip.File) []byte { return must(io.ReadAll(must(entry.OpenRaw()))) }
	for _, i := range []int{0, 2} {
		if old := entries(before)[i]; !bytes.Equal(raw(after[i]), raw(old)) || !after[i].Modified.Equal(old.Modified) {
			t.Errorf("%s was packed again", old.Name)
		}
	}
}

func TestRelationsLeadToPartsAndFollowAnEdit(t *testing.T) {
	list := func(attributes string) string {
		return `<Relationships><Relationship Id="1" ` + attributes + `/></Relationships>`
	}
	p := opened(foreign(
		"_rels/.rels", list(`Type="x/officeDocument" Target="/Word/Main.xml"`),
		`word\_rels\main.xml.rels`, list(`Type="x/image" Target="../media/my%20logo.bin"`),
		"media/My Logo.bin", "logo",
	))
	if got := must(p.Main().Related("image").Bytes()); string(got) != "logo" {
		t.Errorf("got %q", got)
	}
	p.Part("word/_rels/main.xml.rels").Set([]byte(list(`Type="x/hyperlink" Target="https://example.com/" TargetMode="External"`)))
	if got := p.Main().ByID("1"); got != (Relation{Kind: "hyperlink", Address: "https://example.com/"}) {
		t.Errorf("got %+v", got)
	}
}

func TestExceedsCountsAllParts(t *testing.T) {
	if p := opened(foreign("a", "123", "b", "45")); p.Exceeds(5) || !p.Exceeds(4) {
		t.Error("five bytes are not counted as five")
	}
}

func TestReplaceElementsKeepsTheRest(t *testing.T) {
	source := []byte("<a  x='1'>&#65;<b><b/></b>\r\n<b/><!-- c --></a >")
	got := must(ReplaceElements(source, func(e xml.StartElement, _ []byte) (string, bool) {
		return "<c/>", e.Name.Local == "b"
	}))
	if string(got) != "<a  x='1'>&#65;<c/>\r\n<c/><!-- c --></a >" {
		t.Errorf("got %q", got)
	}
}
