package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// enclosure is the text of a sub-agent's files. It opens the first message of each request and is never stored, so a purge need not find it.
type enclosure struct {
	text   string
	tokens int
	window int
	// joined is the text together with the message first, kept so that it is encoded once.
	first, joined *model.Message
}

// enclose reads the files, unless it has for this window.
func (t *thread) enclose(ctx context.Context, window int) error {
	if len(t.files) == 0 || t.enclosure.window == window {
		return nil
	}
	var out strings.Builder
	fits, _ := tool.Enclosed(t.files, window)
	for i, file := range t.files {
		body, err := t.textToEnclose(ctx, file, fits[i])
		if err != nil {
			return err
		}
		body = strings.ReplaceAll(strings.TrimSpace(body), "</document>", `<\/document>`)
		fmt.Fprintf(&out, "<document path=%s>\n%s\n</document>\n\n", text.JSON(file.Path), body)
	}
	t.enclosure = enclosure{text: out.String(), tokens: model.TextTokens(out.String()), window: window}
	return nil
}

// textToEnclose passes the guardrails that would watch a reading of the file.
func (t *thread) textToEnclose(ctx context.Context, file event.Attachment, fits bool) (body string, err error) {
	asCall := text.JSON(map[string]string{"file_path": file.Path})
	if _, err := t.screen(ctx, "the reading of a file", string(asCall), t.toolPoint("read_file", spec.Input)); err != nil {
		return "", err
	}
	if !fits {
		body = fmt.Sprintf("[Its text has %s, too much to show. Search it in several wordings, and read around the hits.]",
			text.Size(file.TextSize))
	} else if file.IsReadable() {
		body, err = workspace.ReadText(ctx, t.run.files, file.Readable())
	}
	if fault.Is(err, fault.NotFound) {
		return "", fault.New(fault.NotFound, "%s has been purged, or may no longer be read.", file.Path)
	} else if err != nil {
		return "", err
	}
	if file.Recognised {
		body = "[" + document.RecognisedNote + "]\n" + body
	}
	if file.Lacks != "" {
		body = "[" + file.Lacks + "]\n" + body
	}
	return t.screen(ctx, "the text of "+file.Path, body, t.toolPoint("read_file", spec.Output), modelInput)
}

// before returns the messages with the text at the start of the first.
func (e *enclosure) before(messages []*model.Message) []*model.Message {
	if e.text == "" {
		return messages
	}
	if e.first != messages[0] {
		e.first, e.joined = messages[0], &model.Message{Role: model.User, Text: e.text + messages[0].Text}
	}
	return append([]*model.Message{e.joined}, messages[1:]...)
}

const briefedBytes = 600

// brief tells a sub-agent what its parent may forget to.
func brief(files workspace.Workspace, wanted json.RawMessage) (string, error) {
	all, err := files.List("/")
	if err != nil {
		return "", err
	}
	var uploads, others, notes []string
	for _, file := range all {
		if strings.HasPrefix(file.Path, "/uploads/") {
			uploads = append(uploads, file.Path)
		} else if !strings.HasPrefix(file.Path, fold.HistoryFolder) {
			others = append(others, file.Path)
		}
	}
	if paths := slices.Concat(uploads, others); len(paths) > 0 {
		notes = append(notes, "[The workspace holds "+strings.Join(text.Within(paths, briefedBytes), ", ")+"]")
	}
	if wanted != nil {
		notes = append(notes, "[Your last reply must be JSON alone, satisfying this JSON Schema: "+string(wanted)+"]")
	}
	return strings.Join(notes, "\n"), nil
}
