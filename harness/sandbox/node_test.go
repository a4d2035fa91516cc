package sandbox

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

// nodeCase is an entry of testdata/node.txt, which explains itself.
type nodeCase struct{ code, output, refusal, instead string }

func readNodeCases(t *testing.T) (cases []nodeCase) {
	content, err := os.ReadFile("testdata/node.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case strings.HasPrefix(line, "  = "):
			cases[len(cases)-1].output = line[len("  = "):]
		case strings.HasPrefix(line, "  ! "):
			cases[len(cases)-1].refusal = line[len("  ! "):]
		case strings.HasPrefix(line, "  ~ "):
			cases[len(cases)-1].instead = line[len("  ~ "):]
		default:
			cases = append(cases, nodeCase{code: line})
		}
	}
	return cases
}

func TestCellsGiveWhatNodeGives(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	var right, refused, different int
	for i, c := range readNodeCases(t) {
		// Cells share a child in tens, which keeps the test quick.
		got := eval(t, in, Scope{"node", strconv.Itoa(i / 10)}, withTools(c.code))
		message, _, _ := strings.Cut(got.Error, "\n")
		switch {
		case got.Error != "":
			refused++
			if c.refusal == "" || !strings.Contains(message, c.refusal) {
				t.Errorf("%s\n  fails: %s\n  Node:  %s", c.code, message, c.output)
			}
		case got.Output == c.output:
			right++
			if c.refusal != "" {
				t.Errorf("%s\n  is listed as refused, and works", c.code)
			}
		default:
			different++
			if c.instead == "" || got.Output != c.instead {
				t.Errorf("%s\n  gives: %s\n  Node:  %s", c.code, got.Output, c.output)
			}
		}
	}
	t.Logf("%d right, %d refused, %d different", right, refused, different)
}
