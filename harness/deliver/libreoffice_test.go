package deliver

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/office/docx"
)

const report = "# Lease review\n\nThe rent is **due** *monthly* [1](cite:/uploads/lease (2).pdf \"the tenant (\"B\") pays\")[2](cite:/uploads/契約.txt \"毎月\"), see [the portal](https://example.com/?a&b).\n\n" +
	"## Steps\n\n3. Give notice\n   - in writing, with `form 7`\n     1. signed\n4. Hand over\n\n> A deposit is ~~not~~ returned.\n\n1. Count again\n\n" +
	"| Item | Note | EUR |\n|:-|:-:|-:|\n| Rent | first<br>second | 1,200.00 |\n| 光熱費 | a longer remark that has to wrap within its cell | -85.50 |\n\n```sql\nSELECT *\n  FROM t\n```\n\n---\n\n<b>raw</b>\n"

// LibreOffice converts to its flat formats, which show what it took each cell and paragraph to be.
func TestLibreOfficeOpensWhatWeWrite(t *testing.T) {
	soffice, err := exec.LookPath("soffice")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("LibreOffice (soffice) is not installed")
	}
	table := &Table{[]string{"=Supplier", "Code", "Due", "Amount"}, [][]any{
		{"=1+1", "00417", "2025-03-04", -1234.5}, {"売上, Größe", "12345678901234567890", nil, int64(7)},
	}}
	children := pool(t)
	workbook, _ := write(t, children, single("replaced"), "Invoices", nil)
	workbook, _ = write(t, children, single("kept"), "Notes", workbook)
	workbook, _ = write(t, children, table, "Invoices", workbook)
	csv, _ := CSV(table)
	var word bytes.Buffer
	must(t, docx.FromMarkdown(&word, []byte(report)))

	dir := t.TempDir()
	for name, content := range map[string][]byte{"book.xlsx": workbook, "plain.csv": csv, "report.docx": word.Bytes()} {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	const commaUTF8 = "--infilter=CSV:44,34,76" // without a window to ask in, it does not go by the byte order mark
	profile := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/profile"}
	for _, args := range [][]string{{"fods", "book.xlsx"}, {"fods", commaUTF8, "plain.csv"}, {"fodt", "report.docx"}} {
		convert := exec.CommandContext(t.Context(), soffice, append([]string{"-env:UserInstallation=" + profile.String(), "--headless", "--convert-to"}, args...)...)
		convert.Dir = dir
		if output, err := convert.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	for name, patterns := range map[string][]string{
		"book.fods": {
			`(?s)table:name="Invoices".*table:name="Notes".*>kept<`, `"string"[^>]*>\s*<text:p>=Supplier<`, `"string"[^>]*>\s*<text:p>=1\+1<`, `"string"[^>]*>\s*<text:p>00417<`,
			`>12345678901234567890<`, `date-value="2025-03-04"`, `office:value="-1234.5"`, `>売上, Größe<`,
		},
		"plain.fods": {`=1\+1<`, `office:value="-1234.5"`, `>売上, Größe<`},
		"report.fodt": {
			`<text:h [^>]*outline-level="1">Lease review<`, `<text:h [^>]*outline-level="2">Steps<`, `xlink:href="https://example.com/\?a&amp;b"`,
			`(?s)<text:note-body>.*lease \(2\).pdf: “the tenant \(&quot;B&quot;\) pays”`, `start-value="3"`, `(?s)Give notice</text:p>\s*(</text:list-item>.*)?<text:list.*in writing`,
			`<table:table-header-rows>`, `first<text:line-break/>second`, `&lt;b&gt;raw&lt;/b&gt;`,
		},
	} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).Match(content) {
				t.Errorf("%s lacks %s", name, pattern)
			}
		}
		if bytes.Contains(content, []byte("table:formula=")) || bytes.Contains(content, []byte(">replaced<")) {
			t.Errorf("%s has a formula, or the sheet that was replaced", name)
		}
	}
}
