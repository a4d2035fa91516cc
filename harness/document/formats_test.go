package document

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

func TestHTML(t *testing.T) {
	r := read(t, "a.html", `<title>Prices</title><style>p{color:red}</style><script src="a.js"/><script>hidden()</script>
		<table><tr><td><h1>R&amp;D</h1><p>a_b &lt; 10<sup>6</sup> <a href="https://example.com/?a=1&b=2">link</a>
		<img alt="Logo" src="data:image/png;base64,QUJD"><a href="data:text/plain;base64,QUJD">file</a></p>
		<table><tr><td>Item<td>Net<td>Gross<tr><td colspan=2>a|b<td><ul><li>1<li>2</ul></table></td><td>side</td></tr></table>`)
	holds(t, r.text, "Title: Prices", "# R&D", "a_b < 10^6 [link](https://example.com/?a=1&b=2)", "[Image: Logo]",
		"| Item | Net | Gross |", `| a\|b |  | 1<br>2 |`, "side")
	for _, unwanted := range []string{"color", "hidden", "QUJD"} {
		if strings.Contains(r.text, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, r.text)
		}
	}
	holds(t, read(t, "a.html", strings.Repeat("<div>line", 600)+"<script>x</script>s").text, "line\nline\nlines\n")
	r = read(t, "a.html", "<img src=a.png><script>draw()</script>")
	holds(t, r.text+strings.Join(r.Notes, ""), "no text of its own", "print it to a PDF")
	holds(t, read(t, "a.html", "GIF89a is a format, and %PDF-1.4 another").text, "GIF89a is a format")
}

func TestHTMLEncoding(t *testing.T) {
	for _, c := range []struct{ content, named string }{
		{"<p>é€", ""},
		{"<p>\xE9\x80", "windows-1252"},
		{"<!-- <meta charset=koi8-r> --><meta http-equiv=content-type content='text/html; charset=iso-8859-1'><p>\xE9\x80", ""},
		{"<meta charset=koi8-r><p>\xE9\x80", "windows-1252"},
		{"\xEF\xBB\xBF<meta charset=koi8-r><p>é€", "windows-1252"},
		{"\xFF\xFE\xE9\x00\xAC\x20", ""},
	} {
		s := source("a.html", c.content)
		s.Encoding = c.named
		if r := readWith(t, s, Options{}); r.text != "é€\n" {
			t.Errorf("%q gave %q, %v", c.content, r.text, r.err)
		}
	}
	for _, content := range []string{"<p>\xE9", "<meta charset=utf-8><p>\xE9", "<\x00p\x00>\x00a\x00"} {
		refused(t, readWith(t, source("a.html", content), Options{}).err, fault.Invalid, "encoding argument", "windows-1252")
	}
}

func TestImages(t *testing.T) {
	wide := image.NewNRGBA(image.Rect(0, 0, 3200, 16))
	for i := range 1600 * 16 {
		wide.Set(i%1600, i/1600, color.NRGBA{R: 255, A: 255})
	}
	var asPNG, asJPEG bytes.Buffer
	if png.Encode(&asPNG, wide) != nil || jpeg.Encode(&asJPEG, wide, nil) != nil {
		t.Fatal("cannot make the images")
	}
	r := read(t, "a.jpg", asPNG.String())
	holds(t, r.text+strings.Join(r.Notes, ""), "--- page 1 ---\n[PNG image, 3200 × 16 pixels.]", "view_image")
	if p := pictureOf(t, "a.png", asPNG.String(), 1); p.Bounds().Max != image.Pt(1600, 8) ||
		p.At(1500, 4) != (color.RGBA{255, 255, 255, 255}) {
		t.Errorf("got %v, with %v where it was transparent", p.Bounds(), p.At(1500, 4))
	}
	const turnClockwise = "\xFF\xD8\xFF\xE1\x00\x22Exif\x00\x00MM\x00\x2A\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	p := pictureOf(t, "a.jpg", turnClockwise+asJPEG.String()[2:], 1)
	if red, _, _, _ := p.At(4, 10).RGBA(); p.Bounds().Max != image.Pt(8, 1600) || red < 0xF000 {
		t.Errorf("got %v, with %v at the top", p.Bounds(), p.At(4, 10))
	}
}

func TestFilesThatAreNotRead(t *testing.T) {
	// The name is the same, and wrong, for all.
	for words, content := range map[string]string{
		"(.doc)": compound(streams{"WordDocument": ""}), "(.xls)": compound(streams{"Workbook": ""}),
		"(.ppt)":                        compound(streams{"PowerPoint Document": ""}),
		"Outlook message holds no text": compound(streams{"__properties_version1.0": ""}),
		"password":                      compound(streams{"EncryptedPackage": ""}),
		"old Microsoft Office":          compound(streams{"x": ""})[:600],
		"(.ods)":                        zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
		"(.xlsb)":                       zipped("xl/workbook.bin", ""),
		"Numbers":                       zipped("Index/Document.iwa", ""), "(.rtf)": `{\rtf1\ansi words}`, "7z": "7z\xBC\xAF\x27\x1C\x00\x04",
		"HEIC": "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", "empty": "", "incomplete": zipped("word/document.xml", "<a/>")[:60],
		"not what its name says": "\x00\x01\x02\x03\xFE", "no files": zipped(), "image is damaged": "\x89PNG\r\n\x1A\n\x00",
		"damaged": zipped("word/document.xml", "<w:document><"),
	} {
		t.Run(words, func(t *testing.T) {
			refused(t, readWith(t, source("a.docx", content), Options{}).err, fault.Invalid, words, "pload")
		})
	}
}

func TestTextUnderADocumentsName(t *testing.T) {
	r := read(t, "export.xls", "a\tb\n1\t2\n")
	refused(t, readWith(t, source("a.pdf", " \n"), Options{}).err, fault.Invalid, "holds no text")
	holds(t, r.text+strings.Join(r.Notes, ""), "a\tb\n1\t2\n", "not a real .xls file")
}

func TestHandles(t *testing.T) {
	for file, want := range map[event.File]bool{
		{Path: "/a", Kind: "application/pdf", Binary: true}:              true,
		{Path: "/a.bin", Kind: "application/msword", Binary: true}:       true,
		{Path: "/a.heic", Kind: "image/heic", Binary: true}:              true,
		{Path: "/A.EML", Kind: "text/plain"}:                             true,
		{Path: "/a.md", Kind: "text/html"}:                               false,
		{Path: "/a.svg", Kind: "image/svg+xml"}:                          false,
		{Path: "/a.csv", Kind: "text/csv"}:                               false,
		{Path: "/a.bin", Kind: "application/octet-stream", Binary: true}: false,
	} {
		if Handles(file) != want {
			t.Errorf("Handles(%+v) is not %v", file, want)
		}
	}
}
