package outside

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	// maxText bounds what goes into the log. A longer answer becomes a file.
	maxText      = 1_000_000
	maxDownloads = 100
)

// answer is what a service has sent, secrets and all.
type answer struct {
	text  string
	value json.RawMessage // if it is not the text
	files []download
	notes []string
}

type download struct {
	name, kind string
	content    []byte
}

// result is the only way from an answer to the caller.
func (c *Client) result(env *tool.Env, a answer) (result tool.Result, err error) {
	if len(a.files) > maxDownloads {
		return result, fault.New(fault.TooLarge, "The call was made, but its answer has %d files; the limit is %d.",
			len(a.files), maxDownloads)
	}
	// With files, code needs the text that names them. A long answer's value it gets all the same.
	givesValue := len(a.files) == 0 && (env.FromCode || len(a.text) <= maxText)
	value := a.value
	if value == nil {
		value = json.RawMessage(a.text)
	}
	if givesValue {
		value = json.RawMessage(strings.ToValidUTF8(c.redactor.text(string(value)), "\uFFFD"))
	}
	if givesValue && json.Valid(value) {
		result.Value = value
	}
	for _, note := range a.notes {
		result.Notes = append(result.Notes, c.redactor.text(note))
	}
	if len(a.text) > maxText {
		a.files = append(a.files, download{name: "answer", content: []byte(a.text)})
		a.text = fmt.Sprintf("The answer is over the limit of %s for text, so it is a file.", text.Size(maxText))
	}
	result.Text = strings.ToValidUTF8(c.redactor.text(a.text), "\uFFFD")
	for _, d := range a.files {
		file, err := c.save(env.Files, d)
		if err != nil {
			return tool.Result{}, err
		}
		result.Effects = append(result.Effects, &event.FileChanged{File: file})
		result.Text = sentences(result.Text, "Saved "+workspace.Describe(file)+".")
	}
	result.Text = cmp.Or(result.Text, "The call worked; its answer is empty.")
	return result, nil
}

// save names a file after its content too. A free name alone would not do: calls run side by side,
// and one that loses its name to another cannot be made again.
func (c *Client) save(files workspace.Workspace, d download) (event.File, error) {
	if clean := c.redactor.text(string(d.content)); clean != string(d.content) {
		if bytes.IndexByte(d.content, 0) >= 0 {
			return event.File{}, fault.New(fault.Invalid,
				"The call was made, but the binary file that it returned holds a secret, so it was not kept.")
		}
		d.content = []byte(clean)
	}
	stem, extension := safeName(c.redactor.text(d.name))
	if extension == "" {
		kind := mimetype.Lookup(d.kind)
		if kind == nil || kind.Extension() == "" {
			kind = mimetype.Detect(d.content)
		}
		extension = kind.Extension()
	}
	sum := sha256.Sum256(d.content)
	hash := hex.EncodeToString(sum[:])
	stem = "/downloads/" + stem + "-" + hash[:8]
	for name, n := stem+extension, 2; ; name, n = fmt.Sprintf("%s-%d%s", stem, n, extension), n+1 {
		old, found, err := workspace.Lookup(files, name)
		if err != nil {
			return event.File{}, err
		}
		if !found || old.Hash == hash {
			return workspace.Stage(files, old.Path, bytes.NewReader(d.content))
		}
	}
}

func safeName(name string) (stem, extension string) {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, workspace.Fold(name[strings.LastIndexAny(name, `/\`)+1:]))
	name = strings.Trim(name, "._-")
	extension = path.Ext(name)
	if len(extension) > 10 {
		extension = ""
	}
	return cmp.Or(text.Head(strings.TrimSuffix(name, extension), 100), "file"), extension
}
