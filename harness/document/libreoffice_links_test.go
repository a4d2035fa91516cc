package document

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/werkbank/werkbank/harness/child"
)

const secret = "4711471147"

const macro = `<office:scripts xmlns:script="urn:oasis:names:tc:opendocument:xmlns:script:1.0"
 xmlns:ooo="http://openoffice.org/2004/office">
<office:script script:language="ooo:Basic"><ooo:libraries><ooo:library-embedded ooo:name="Standard"><ooo:module ooo:name="M">
<ooo:source-code>Function OWN()
OWN = UCase("macro ran")
End Function</ooo:source-code></ooo:module></ooo:library-embedded></ooo:libraries></office:script></office:scripts>`

// linkingDocuments link to a.csv and a.png under each address. What they become shows the text or the picture if it was fetched.
func linkingDocuments(addresses ...string) (text, rtf, workbook Conversion) {
	var sections, fields, sheets string
	for i, address := range addresses {
		sections += fmt.Sprintf(`<text:section text:name="s%d"><text:section-source xlink:href="%s/a.csv" text:filter-name="Text"/><text:p/>`+
			`</text:section><text:p><draw:frame svg:width="1cm" svg:height="1cm"><draw:image xlink:href="%[2]s/a.png"/></draw:frame></text:p>`,
			i, address)
		fields += fmt.Sprintf(`{\field{\*\fldinst INCLUDETEXT "%s/a.csv"}{\fldrslt a}}`+
			`{\field{\*\fldinst INCLUDEPICTURE "%[1]s/a.png"}}\par`, address)
		sheets += flatSheet(fmt.Sprint("S", i), `table:formula="of:=COM.MICROSOFT.WEBSERVICE(&quot;`+address+`/a.csv&quot;)"`,
			`table:formula="of:=['`+address+`/a.csv'#$a.A1]"`, `table:formula="of:=DDE(&quot;soffice&quot;;&quot;`+address+
				`/a.csv&quot;;&quot;A1&quot;)"`)
	}
	return Conversion{[]byte(flat("text", "", sections)), flatFilters["text"], "fodt"},
		Conversion{[]byte(`{\rtf1 ` + fields + `}`), fromRTF, "pdf"},
		Conversion{[]byte(flat("spreadsheet", macro, sheets+flatSheet("M", `table:formula="of:=OWN()"`))),
			flatFilters["spreadsheet"], "fods"}
}

// The settings and the confinement each have to stop links by themselves, and without both the links have to get through.
func TestLibreOfficeFollowsNoLinks(t *testing.T) {
	soffice, folder := withLibreOffice(t).LibreOffice, t.TempDir()
	var picture bytes.Buffer
	if err := errors.Join(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 47, 11))),
		os.WriteFile(filepath.Join(folder, "a.png"), picture.Bytes(), 0o600),
		os.WriteFile(filepath.Join(folder, "a.csv"), []byte(secret), 0o600)); err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.ServeFile(w, r, filepath.Join(folder, filepath.Base(r.URL.Path)))
	}))
	defer server.Close()
	address := func(path string) string { return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() }
	text, rtf, workbook := linkingDocuments(address(folder), server.URL)
	type leaks struct{ file, server, macro bool }
	expect := func(want leaks, c Conversion, settings []setting, readable []string) {
		t.Helper()
		requests.Store(0)
		out, err := c.run(t.Context(), soffice, settings, readable)
		has := func(words string) bool { return bytes.Contains(out, []byte(words)) }
		got := leaks{has(secret) || has("/Width 47"), requests.Load() > 0, has("MACRO RAN")}
		if err != nil || got != want {
			t.Errorf("%s gave %+v, %v; want %+v", c.From, got, err, want)
		}
	}
	trusting := []setting{
		{"Office.Common/Security/Scripting", "SecureURL", "<it>" + address(os.TempDir()) + "</it>"},
		{"Office.Common/Security/Scripting", "MacroSecurityLevel", "0"},
		{"Office.Writer/Content/Update", "Link", "2"},
	}
	expect(leaks{file: true, server: true}, text, trusting, nil)
	expect(leaks{file: true}, rtf, trusting, nil)
	// Version 7.4 runs no macro and fetches nothing for a formula even then. The workbook is here for later versions.
	for _, c := range []Conversion{text, rtf, workbook} {
		expect(leaks{}, c.withoutPictureLinks(), libreOfficeSettings, nil)
	}
	if !child.ConfinesFiles() {
		t.Skip("this system cannot confine a program")
	}
	expect(leaks{}, text, trusting, libreOfficeFiles(soffice))
	expect(leaks{}, rtf, trusting, libreOfficeFiles(soffice))
}
