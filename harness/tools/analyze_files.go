package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type analyzeInput struct {
	FilePaths []string `json:"file_paths" jsonschema:"minItems=1" jsonschema_description:"Files or folders"`
	Question  string   `json:"question" jsonschema:"minLength=1"`
	Encoding  string   `json:"encoding,omitempty" jsonschema_description:"Only if text files are not UTF-8"`
}

// Analyze is the standard harness's only way into a file.
var Analyze = tool.New(tool.Spec[analyzeInput]{
	Name:     "analyze_files",
	Reserved: true,
	Description: "Have files read whole (text, PDF, Office, images) and get the answer to one question about them. " +
		"The reader sees nothing of this conversation.",
	Repeatable: true,
	Run:        runAnalyze,
})

const maxPictures = 10

func runAnalyze(ctx context.Context, env *tool.Env, in analyzeInput) (tool.Result, error) {
	window := env.Host.Window(ctx)
	tooLarge := fault.New(fault.TooLarge, "These files do not fit the model's window of %d tokens, and nothing was cut. "+
		"Ask about fewer at a time. For larger ones, tell the user to use an agent on the advanced harness.", window)
	message := &model.Message{Role: model.User}
	var material strings.Builder
	for _, name := range in.FilePaths {
		files, err := workspace.Under(env.Files, name)
		if err != nil {
			return tool.Result{}, err
		}
		for _, file := range files {
			body, err := in.show(ctx, env, file, message, int64(window)*8)
			if errors.Is(err, errTooLong) {
				return tool.Result{}, tooLarge
			} else if refusal, ok := errors.AsType[*fault.Error](err); ok {
				return tool.Result{}, fault.New(refusal.Code, "%s", strings.ReplaceAll(refusal.Message, "read_file", "analyze_files"))
			} else if err != nil {
				return tool.Result{}, err
			}
			fmt.Fprintf(&material, "<file path=%q>\n%s\n</file>\n\n", file.Path, body)
			if model.TextTokens(material.String()) > window*9/10 {
				return tool.Result{}, tooLarge
			}
		}
	}
	message.Text = material.String() + "Question: " + in.Question
	reply, err := env.Host.Consult(ctx, prompt.Analyze, message)
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.Overflow {
		return tool.Result{}, tooLarge
	} else if err != nil {
		return tool.Result{}, err
	}
	if reply.Stop != model.Whole {
		reply.Text += "\n[This answer was cut off. Ask a narrower question.]"
	}
	return tool.Result{Text: reply.Text}, nil
}

var errTooLong = errors.New("too long")

// show returns a file's text, and adds it to the message if it is a picture.
func (in analyzeInput) show(ctx context.Context, env *tool.Env, file event.File, message *model.Message, maxBytes int64) (string, error) {
	if in.Encoding != "" && !file.Binary {
		file.Encoding = in.Encoding
	}
	content, reading, err := env.Host.Text(ctx, file)
	switch {
	case err != nil:
		return "", err
	case !workspace.IsText(content):
		return "", fault.New(fault.Invalid, "%s", notText(file))
	case content.Size > maxBytes:
		return "", errTooLong
	}
	text, err := workspace.ReadText(ctx, env.Files, content)
	if err != nil || reading == nil {
		return text, err
	}
	if slices.Contains(reading.Notes, document.RecognisedNote) {
		text = "[" + document.RecognisedNote + "]\n" + text
	}
	if !strings.HasPrefix(file.Kind, "image/") || len(message.Images) >= maxPictures {
		return text, nil
	}
	images, err := renderPage(ctx, env, file, 1)
	message.Images = append(message.Images, images...)
	where := fmt.Sprintf("[Picture %d above]", len(message.Images))
	if len(images) > 1 {
		where = fmt.Sprintf("[Pictures %d to %d above: %s]", len(message.Images)-len(images)+1, len(message.Images), inTiles)
	}
	return where + "\n" + text, err // which has what was recognised, and a TIFF's other pages
}
