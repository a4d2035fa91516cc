package viewer

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
)

// Remarks is what a person should know of a reading. That an image has no text is news only to a model,
// and of recognition the viewer tells in its own words.
func Remarks(reading *event.FileRead) (remarks []string) {
	if reading.Error != "" {
		return []string{forPeople(reading.Error)}
	}
	for _, note := range reading.Notes {
		isPassing := len(reading.Pending) > 0 && strings.Contains(note, "`view_image")
		if !strings.HasPrefix(note, "An image has no text layer") && note != document.RecognisedNote && !isPassing {
			remarks = append(remarks, forPeople(note))
		}
	}
	return remarks
}

func isRecognised(reading *event.FileRead) bool {
	return slices.ContainsFunc(reading.Sections, func(s event.Section) bool { return s.Recognised })
}

// encodingAdvice is in every message about a text that needs its encoding named.
const encodingAdvice = "with read_file's encoding argument"

var toolAdvice = []struct {
	pattern *regexp.Regexp
	instead string
}{
	{regexp.MustCompile("`view_image [^`]*` reads such pages as pictures."),
		"An agent whose model sees pictures can still read such pages."},
	{regexp.MustCompile("Name its encoding " + encodingAdvice + ".*"), "Open it to choose an encoding. The agent can do so too."},
	{regexp.MustCompile("name their encoding " + encodingAdvice), "tell the agent their encoding"},
}

// Why is what a person is told of an error that a reading has stored.
func Why(ctx context.Context, message string) string { return i18n.Error(ctx, forPeople(message)) }

// forPeople rewords the advice to call a tool. It does so here because a reading is stored with the words for the model.
func forPeople(message string) string {
	for _, advice := range toolAdvice {
		message = advice.pattern.ReplaceAllLiteralString(message, advice.instead)
	}
	return message
}
