package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type viewInput struct {
	FilePath string `json:"file_path"`
	Pages    []int  `json:"pages,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Default [1]"`
	Question string `json:"question,omitempty"`
}

var viewImage = tool.New(tool.Spec[viewInput]{
	Name:     "view_image",
	Reserved: true,
	Description: "Look at an image or at PDF pages. Without a question they are transcribed, and can then be read, searched and cited. " +
		"For scans.",
	Repeatable: true,
	Touches:    func(in viewInput) tool.Access { return tool.Writes(in.FilePath) },
	Run:        runView,
})

const pagesAtOnce = 4

func runView(ctx context.Context, env *tool.Env, in viewInput) (tool.Result, error) {
	file, err := workspace.Find(env.Files, in.FilePath)
	if err != nil {
		return tool.Result{}, err
	}
	env.Read(file)
	_, reading, err := env.Host.Text(ctx, file)
	if err != nil {
		return tool.Result{}, err
	}
	pages, err := in.pagesOf(file, reading)
	if err != nil {
		return tool.Result{}, err
	}
	known, err := document.ReadSections(ctx, env.Files, reading)
	if err != nil {
		return tool.Result{}, err
	}
	answers := make([]string, len(pages))
	var group errgroup.Group
	group.SetLimit(pagesAtOnce)
	for i, page := range pages {
		if transcript := known.Transcript(page); transcript != "" && in.Question == "" {
			answers[i] = transcript
			continue
		}
		group.Go(func() (err error) {
			answers[i], err = in.look(ctx, env, file, page)
			return err
		})
	}
	err = group.Wait()
	var result tool.Result
	if in.Question == "" { // pages that were read are kept even if another failed
		if failure := keepTranscripts(ctx, env, file, pages, answers); errors.Is(failure, tool.ErrNotKept) {
			result.Notes = []string{"A transcript of a library's page is not kept, so it cannot be cited. For that, view a copy."}
		} else {
			err = errors.Join(err, failure)
		}
	}
	for i, page := range pages {
		answers[i] = fmt.Sprintf("[Page %d]\n%s", page, strings.TrimSpace(answers[i]))
	}
	if env.FromCode {
		result.Value = strings.Join(answers, "\n\n")
	} else {
		result.Text = strings.Join(answers, "\n\n")
	}
	return result, err
}

func (in viewInput) pagesOf(file event.File, reading *event.FileRead) ([]int, error) {
	last := 0
	for _, section := range reading.AllSections() {
		last = max(last, section.Page())
	}
	pages := slices.Compact(slices.Sorted(slices.Values(in.Pages)))
	switch {
	case last == 0:
		return nil, fault.New(fault.Invalid, "%s is neither a picture nor a PDF. Use read_file.", workspace.Describe(file))
	case len(pages) == 0:
		return []int{1}, nil
	case pages[0] < 1 || pages[len(pages)-1] > last:
		return nil, fault.New(fault.Invalid, "%s has %s, counted from 1.", file.Path, count(last, "page"))
	}
	return pages, nil
}

// renderPage gives one picture, or the tiles of a long one.
func renderPage(ctx context.Context, env *tool.Env, file event.File, page int) (images []model.Image, err error) {
	content, err := env.Files.Open(file.Hash)
	if err != nil {
		return nil, err
	}
	tiles, err := document.Tiles(ctx, env.Children, document.SourceOf(file, content), page)
	for _, tile := range tiles {
		images = append(images, model.Image(tile))
	}
	return images, err
}

const inTiles = "the parts of one picture, from its top or its left"

func (in viewInput) look(ctx context.Context, env *tool.Env, file event.File, page int) (string, error) {
	images, err := renderPage(ctx, env, file, page)
	if err != nil {
		return "", err
	}
	message := &model.Message{Role: model.User, Images: images, Text: cmp.Or(in.Question, "Give a transcript.")}
	if len(images) > 1 {
		message.Text = "These are " + inTiles + ". " + message.Text
	}
	reply, err := env.Host.Consult(ctx, prompt.Picture, message)
	if failure, ok := errors.AsType[*model.Error](err); ok {
		return "", fault.New(fault.Unavailable, "Page %d could not be looked at: %s If this model has no vision, "+
			"tell the user to choose one that has (an administrator can mark one for all scans), or to upload a copy with text (OCR).",
			page, failure.Message)
	} else if err != nil {
		return "", err
	}
	switch {
	case strings.TrimSpace(reply.Text) == "":
		return "", fault.New(fault.Unavailable, "The model said nothing about page %d. Try again.", page)
	case reply.Stop != model.Whole:
		return "", fault.New(fault.Unavailable, "The model stopped before the end of page %d, so nothing was kept. "+
			"Ask a question about a part of it.", page)
	}
	return reply.Text, nil
}

// keepTranscripts puts the new transcripts into the document's text.
func keepTranscripts(ctx context.Context, env *tool.Env, file event.File, pages []int, transcripts []string) error {
	return env.Host.Amend(ctx, file, func(_ event.File, reading event.FileRead) (*event.FileRead, error) {
		reading.Path = file.Path
		sections, err := document.ReadSections(ctx, env.Files, &reading)
		if err != nil {
			return nil, err
		}
		added := false
		for i, page := range pages {
			added = sections.AddTranscript(page, transcripts[i]) || added
		}
		if !added {
			return nil, nil
		}
		return &reading, sections.Stage(env.Files, &reading)
	})
}
