package docx

import (
	"regexp"
	"strings"
	"testing"
)

func TestFiguresKeepTheirSigns(t *testing.T) {
	const figures = "3~4 days, or 5~6 weeks; ~$1.2M (~$40k); 12*45 + 3*20"
	body := unpack(t, figures+" *really*")["document.xml"]
	words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, "")
	if strings.TrimSpace(words) != figures+" really" || strings.Count(body, "<w:i/>") != 1 {
		t.Errorf("got %s", body)
	}
}

func TestAListKeepsItsNumbers(t *testing.T) {
	numbering := unpack(t, "3. März\n17. April\n18. April")["numbering.xml"]
	starts := regexp.MustCompile(`startOverride w:val="(\d+)"`).FindAllStringSubmatch(numbering, -1)
	if len(starts) != 2 || starts[0][1] != "3" || starts[1][1] != "17" {
		t.Errorf("the lists start at %v", starts)
	}
}
