package docx

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestFiguresKeepTheirSigns(t *testing.T) {
	const figures = "3~4 days, or 5~6 weeks; ~$1.2M (~$40k); 12*45 + 3*20"
	var out bytes.Buffer
	if err := FromMarkdown(&out, []byte(figures+" *really*")); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	body, _ := fs.ReadFile(archive, "word/document.xml")
	words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(body), "")
	if strings.TrimSpace(words) != figures+" really" || bytes.Count(body, []byte("<w:i/>")) != 1 {
		t.Errorf("got %s", body)
	}
}

func TestAListKeepsItsNumbers(t *testing.T) {
	var out bytes.Buffer
	if err := FromMarkdown(&out, []byte("3. März\n17. April\n18. April")); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	numbering, _ := fs.ReadFile(archive, "word/numbering.xml")
	starts := regexp.MustCompile(`startOverride w:val="(\d+)"`).FindAllStringSubmatch(string(numbering), -1)
	if len(starts) != 2 || starts[0][1] != "3" || starts[1][1] != "17" {
		t.Errorf("the lists start at %v", starts)
	}
}
