package feed

import (
	"slices"
	"strings"
	"testing"
)

func TestSummarize(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"grep", `{"pattern": "a|b", "path": "/uploads"}`, "Searched for a|b in /uploads"},
		{"grep", `{"pattern": "a", "path": null}`, "Searched for a in the workspace"},
		{"read_file", `{"file_path": "/a.txt", "offset": 9}`, "Read /a.txt from line 10"},
		{"read_file", `{"file_path": "/a.txt", "offset": [1]}`, "Read /a.txt"},
		{"write_file", `{"file_path": "/a.t`, "Wrote a file"},
		{"ls", ``, "Listed /"},
		{"glob", `{"pattern": "*.md"}`, "Looked for files like *.md"},
		{"edit_file", `{"file_path": "/a"}`, "Edited /a"},
		{"delete_file", `{"file_path": "/a"}`, "Deleted /a"},
		{"eval", `{"code": " // Add up\n1 + 1"}`, "Ran code: Add up"},
		{"eval", `{"code": "1 // one"}`, "Ran code"},
		{"task", `{"description": "Check it.\nIn depth."}`, "Delegated: Check it."},
		{"view_image", `{"file_path": "/a.pdf", "pages": [2, 3]}`, "Looked at /a.pdf (pages 2, 3)"},
		{"query_tables", `{"tables": {"a": "/u/a.csv", "b": {"file_path": "/b.xlsx"}}}`, "Queried a.csv, b.xlsx"},
		{"write_table", `{"file_path": "/a.xlsx", "sheet": "Q1"}`, "Wrote the table /a.xlsx (sheet Q1)"},
		{"analyze_files", `{"question": "Who signed?"}`, "Studied files: Who signed?"},
		{"find_tools", `{"query": "orders"}`, "Looked for a tool: orders"},
		{"read_skill", `{"name": "playbook", "file": "eu.md"}`, "Read the skill playbook eu.md"},
		{"copy_file", `{"to": "/b.pdf", "file_path": "/a.pdf"}`, "Used copy_file /a.pdf → /b.pdf"},
		{"copy_file", `{"name": "x"}`, "Used copy_file"},
		{"lookup", `{"name": "x"}`, "Used lookup"},
	} {
		s := summarize(t.Context(), c.tool, parse([]byte(c.arguments)))
		if got := strings.TrimSpace(s.Verb.Done + " " + s.Object + " " + s.Detail); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestTally(t *testing.T) {
	for calls, want := range map[string]string{
		"":                                      "",
		"grep:":                                 "Searched",
		"read_file:/a read_file:/a grep: grep:": "Read 1 file and searched twice",
		"eval: read_file:/a eval: read_file:/b x: eval:": "Ran code 3 times, read 2 files and used x",
		"a: b: c: d: e: f: g:":                           "Used a, used b, used c, used d, used e and more",
	} {
		var tally Tally
		for call := range strings.FieldsSeq(calls) {
			tool, path, _ := strings.Cut(call, ":")
			tally.Add(summarize(t.Context(), tool, Arguments{{"file_path", path}}))
		}
		if got := tally.Words(t.Context()); got != want {
			t.Errorf("%s: got %q, want %q", calls, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for written, want := range map[string]Arguments{
		`{"z": "a\nb", "a": [1], "n": null}`: {{"z", "a\nb"}, {"a", "[1]"}, {"n", "null"}},
		`{"a": 1} and more`:                  {{"as written", `{"a": 1} and more`}},
		`"{broken"`:                          {{"as written", "{broken"}},
		`[1]`:                                {{"as written", "[1]"}},
		`{}`:                                 nil,
	} {
		if got := parse([]byte(written)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
