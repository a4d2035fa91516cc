package harness

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
)

// program is the start of a binary file that is no document.
const program = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\xff\xfe"

func edit(old, replacement string, more ...any) model.Call {
	return use("edit_file", append([]any{"file_path", "/f", "old_string", old, "new_string", replacement}, more...)...)
}

func read(more ...any) model.Call {
	return use("read_file", append([]any{"file_path", "/f"}, more...)...)
}

func grepFor(pattern string) model.Call { return use("grep", "pattern", pattern) }

// The calls of each case are one reply, on a workspace whose only file is /f.
func TestFileTools(t *testing.T) {
	type c = []model.Call
	for name, test := range map[string]struct {
		before string
		calls  c
		result string // a part of the last result
		after  string // if empty, the file must be as it was
	}{
		"read numbers lines":            {"a\nb\n", c{read()}, "1\ta\n2\tb", ""},
		"read pages":                    {"a\nb\nc\nd", c{read("offset", 1, "limit", 2)}, "2\tb\n3\tc\n[Lines 2-3 of 4. Go on with offset=3.]", ""},
		"read past the end":             {"a\n", c{read("offset", 5)}, "has 1 line, so offset 5", ""},
		"read an empty file":            {"", c{read()}, "empty", ""},
		"read old Mac line ends":        {"a\rb\r", c{read()}, "1\ta\n2\tb", ""},
		"read drops a BOM":              {"\uFEFFa\r\n", c{read()}, "1\ta", ""},
		"read UTF-16":                   {"\xff\xfe\xfc\x00\n\x00", c{read()}, "1\tü", ""},
		"read a binary file":            {program, c{read()}, "/f (application/wasm, 20 bytes) is a binary file", ""},
		"read text with a signature":    {"MZ is a number plate\n", c{read()}, "1\tMZ is", ""},
		"read names the cure":           {"M\xfcller", c{read()}, "windows-1252", ""},
		"read remembers the encoding":   {"M\xfcller", c{read("encoding", "windows-1252"), grepFor("Müller")}, "/f:1: Müller", ""},
		"read refuses a wrong encoding": {"M\xfcller", c{read("encoding", "utf-8")}, "not valid UTF-8", ""},
		"read an unknown encoding":      {"a", c{read("encoding", "klingon")}, `"klingon" is unknown`, ""},
		"read a damaged spot":           {"ü\xff", c{read("encoding", "utf-8-lossy")}, "1\tü\uFFFD", ""},
		"read names the nearest file":   {"a", c{use("read_file", "file_path", "/g")}, "Nearest: /f", ""},
		"null is left out":              {"a", c{read("offset", nil)}, "1\ta", ""},

		"edit keeps CRLF":              {"a\r\nb\r\n", c{edit("a\nb", "x\ny")}, "Replaced 1 occurrence", "x\r\ny\r\n"},
		"edit adds CRLF":               {"a\r\nb", c{edit("b", "b\nc")}, "Replaced", "a\r\nb\r\nc"},
		"edit keeps mixed ends":        {"a\nb\r\nc\n", c{edit("b", "x\ny")}, "Replaced", "a\nx\r\ny\r\nc\n"},
		"edit keeps a BOM":             {"\uFEFFa", c{edit("a", "b")}, "Replaced", "\uFEFFb"},
		"edit keeps UTF-16":            {"\xff\xfea\x00", c{edit("a", "ü")}, "Replaced", "\xff\xfe\xfc\x00"},
		"edit keeps a named encoding":  {"\xfc a", c{read("encoding", "windows-1252"), edit("a", "€")}, "Replaced", "\xfc \x80"},
		"edit outside the encoding":    {"\xfc a", c{read("encoding", "windows-1252"), edit("a", "売")}, "cannot hold", ""},
		"edit spares damaged bytes":    {"\xff a", c{read("encoding", "utf-8-lossy"), edit("a", "b")}, "would destroy them", ""},
		"edit decomposed accents":      {"Mu\u0308ller", c{edit("Müller", "Meier")}, "Replaced", "Meier"},
		"two edits both apply":         {"a b", c{edit("a", "1"), edit("b", "2")}, "Replaced", "1 2"},
		"edits apply in order":         {"a", c{edit("a", "b"), edit("b", "c"), read()}, "1\tc", "c"},
		"edit all":                     {"a\r\na\r\n", c{edit("a\n", "$1\n", "replace_all", true)}, "2 occurrences", "$1\r\n$1\r\n"},
		"edit is ambiguous":            {"a\nb\na", c{edit("a", "x")}, "2 times (lines 1, 3)", ""},
		"edit shows the nearest":       {"one\n  total = 12\nthree", c{edit("total = 13", "x")}, "line 2:\n  total = 12", ""},
		"edit with line numbers":       {"one\ntwo", c{edit("1\tone\n2\ttwo", "x")}, "Leave out the line numbers", ""},
		"edit of nothing":              {"a", c{edit("", "x")}, "old_string is empty", ""},
		"edit of a binary file":        {program, c{edit("asm", "x")}, "binary file", ""},
		"append follows the line ends": {"a\r\n", c{use("write_file", "file_path", "f", "content", "b\n", "append", true)}, "Appended to /f", "a\r\nb\r\n"},
		"write outside":                {"a", c{use("write_file", "file_path", "/../f", "content", "b")}, "climbs", ""},
		"write to a folder":            {"a", c{use("write_file", "file_path", "/d/", "content", "b")}, "names no file", ""},

		"edit strips CR":                  {"a\r\nb\r\n", c{edit("\r", "", "replace_all", true)}, "2 occurrences", "a\nb\n"},
		"edit converts CRLF":              {"a\r\nb\r\n", c{edit("\r\n", "\n", "replace_all", true)}, "2 occurrences", "a\nb\n"},
		"edit of a CR that is not there":  {"a\nb\n", c{edit("\r", "", "replace_all", true)}, "not in the file", ""},
		"edit one huge line":              {strings.Repeat("a,", 1e6), c{edit(",", "\n", "replace_all", true)}, "1000000 occurrences", strings.Repeat("a\n", 1e6)},
		"edit names a no-break space":     {"10\u00a0000", c{edit("10 000", "x")}, "kind of space", ""},
		"read a program as text":          {program, c{read("encoding", "windows-1252")}, "is not text in windows-1252", ""},
		"read UTF-16 without a mark":      {"a\x00b\x00", c{read("encoding", "utf-16le")}, "1\tab", ""},
		"read a damaged spot after a BOM": {"\uFEFFa\xff", c{read("encoding", "utf-8-lossy")}, "1\ta\uFFFD", ""},
		"write over a standard folder":    {"a", c{use("write_file", "file_path", "/uploads", "content", "b")}, "is a folder", ""},
		"deep arguments":                  {"a", c{{Name: "ls", Arguments: strings.Repeat("[", 9999) + strings.Repeat("]", 9999)}}, "levels deep", ""},

		"grep knows all letters":  {"Änderungen\ndie Änderung\n10\u00a0000 Grüße", c{grepFor(`\bÄnderung\b|10\s000 Gr\w+e`)}, "/f:2: die Änderung\n/f:3:", ""},
		"grep anchors on CRLF":    {"ab\r\ncb\r\nbc\r\n", c{grepFor("b$")}, "/f:1: ab\n/f:2: cb", ""},
		"grep ignores case":       {"x\nMÜLLER", c{grepFor("(?i)müller")}, "/f:2: MÜLLER", ""},
		"grep decomposed accents": {"Mu\u0308ller", c{grepFor("Müller")}, "/f:1: Müller", ""},
		"grep in a long line":     {strings.Repeat("é", 9000) + "needle", c{grepFor("needle")}, "[from column 8925 of 9006]", ""},
		"grep counts the rest":    {strings.Repeat("hit\n", 50_000), c{grepFor("hit")}, "of 50000 matching lines", ""},
		"grep across blocks":      {strings.Repeat("hay\r\n", 200_000) + "needle", c{grepFor("needle")}, "/f:200001: needle", ""},
		"grep says what it skips": {"M\xfcller", c{grepFor("Müller")}, "Not searched: /f is not valid UTF-8", ""},
		"grep a bad pattern":      {"a", c{grepFor("(?=a)")}, "no look-around", ""},

		"an unknown tool":     {"a", c{use("readfile")}, "the nearest name is read_file", ""},
		"broken JSON":         {"a", c{{Name: "write_file", Arguments: `{"file_path": "/f", "content": "b`}}, "not valid JSON", ""},
		"a wrong argument":    {"a", c{use("read_file", "path", "/f")}, "read_file takes {file_path, column?", ""},
		"a wrong type":        {"a", c{read("offset", "1")}, "offset: got string, want integer", ""},
		"no arguments at all": {"a", c{{Name: "ls"}}, "/f (1 byte)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, calls(test.calls...))
			f.upload("/f", test.before)
			f.ask("Go.")
			wantIn(t, f.results()[len(test.calls)-1], test.result)
			if test.after == "" {
				test.after = test.before
			}
			wantEqual(t, f.Content("/f"), test.after)
		})
	}
}

func TestFindingFiles(t *testing.T) {
	for _, test := range []struct {
		call model.Call
		want string
	}{
		{use("ls", "path", "/uploads"), "/uploads/A.CSV (2 bytes)\n/uploads/Bu\u0308ro/ (2 files, 4 bytes)"},
		{use("ls", "path", "/outputs/"), "/outputs is empty."},
		{use("ls", "path", "/uploads/Büro"), "/uploads/Bu\u0308ro/9\u202fPM.txt (2 bytes)\n/uploads/Bu\u0308ro/b [1].csv (2 bytes)"},
		{use("read_file", "file_path", "/uploads/Büro/9 PM.txt"), "1\tx"},
		{use("read_file", "file_path", "/uploads"), "Error: /uploads is a folder, not a file; ls shows what it holds."},
		{use("glob", "pattern", "*.csv"), "/uploads/A.CSV (2 bytes)\n/uploads/Bu\u0308ro/b [1].csv (2 bytes)"},
		{use("glob", "pattern", "/uploads/*.csv"), "/uploads/A.CSV (2 bytes)"},
		{use("glob", "pattern", "/uploads/Büro/b [1].csv"), "/uploads/Bu\u0308ro/b [1].csv (2 bytes)"},
		{use("glob", "pattern", "*.pdf"), "No file matches. The workspace holds 3 files."},
		{use("grep", "pattern", "x", "glob", "*.txt"), "/uploads/Bu\u0308ro/9\u202fPM.txt:1: x"},
		{use("delete_file", "file_path", "/uploads/A.CSV"), "Deleted /uploads/A.CSV."},
	} {
		f := newFixture(t, calls(test.call))
		for _, path := range []string{"/uploads/A.CSV", "/uploads/Bu\u0308ro/b [1].csv", "/uploads/Bu\u0308ro/9\u202fPM.txt"} {
			f.upload(path, "x\n")
		}
		f.ask("Go.")
		wantEqual(t, f.results()[0], test.want)
	}
}

// A model that only follows each page's note must see every character exactly once.
func TestPagingReachesEveryCharacter(t *testing.T) {
	note := regexp.MustCompile(`\n\[.*Go on with offset=(\d+)(?:, column=(\d+))?\.\]$`)
	random := rand.New(rand.NewPCG(1, 2))
	cases := [][]int{{5, 15_000, 5, 5}}
	for range 15 {
		lengths := make([]int, 1+random.IntN(12))
		for i := range lengths {
			lengths[i] = random.IntN([]int{3, 100, 9000}[random.IntN(3)])
		}
		cases = append(cases, lengths)
	}
	for _, lengths := range cases {
		var lines []string
		for _, length := range lengths {
			line := make([]rune, length)
			for i := range line {
				line[i] = []rune("abcü売😀")[random.IntN(6)]
			}
			lines = append(lines, string(line))
		}
		seen := make([]string, len(lines))
		f := openFixture(t, harnesstest.NewStore(), 16_000, func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
			last := request.Messages[len(request.Messages)-1]
			if last.Role != model.Result {
				return calls(read())(ctx, request, emit)
			}
			for line := range strings.SplitSeq(last.Text, "\n") {
				if label, text, ok := strings.Cut(line, "\t"); ok {
					number, _ := strconv.Atoi(label)
					seen[number-1] += text
				}
			}
			next := note.FindStringSubmatch(last.Text)
			if next == nil {
				return &model.Reply{Text: "done"}, nil
			}
			offset, _ := strconv.Atoi(next[1])
			column, _ := strconv.Atoi(next[2])
			return calls(read("offset", offset, "column", column))(ctx, request, emit)
		})
		f.upload("/f", strings.Join(lines, []string{"\n", "\r\n"}[random.IntN(2)])+"\n")
		f.ask("Read it.")
		if fmt.Sprint(seen) != fmt.Sprint(lines) {
			t.Errorf("lines of %v characters were not read whole", lengths)
		}
	}
}
