package feed

import (
	"context"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
)

// The log words approvals and guardrails in English, for models and programs, and stored logs keep those words.
// This file finds the log's phrases, and says them in the page's language. What it does not know stays as it is.

// Question is what a request asks, in the page's language.
func Question(ctx context.Context, r *event.InputRequested) string {
	var question string
	switch {
	case r.Kind == "approval":
		question = i18n.T(ctx, "May %s run?", r.Name)
	case r.Kind != "review":
		return r.Question
	case r.Call != "":
		question = i18n.T(ctx, "May this result of %s go to the agent?", r.Name)
	case r.Reply != nil:
		question = i18n.T(ctx, "May this reply be shown?")
	default:
		question = i18n.T(ctx, "May this message go to the agent?")
	}
	first, last := strings.Index(r.Question, "("), strings.LastIndex(r.Question, ")")
	if first < 0 || last < first {
		return question
	}
	return question + " " + reasonWords(ctx, r.Question[first:last+1])
}

func subjectWords(ctx context.Context, subject string) string {
	for english, translated := range map[string]string{
		"the input":                  i18n.T(ctx, "the input"),
		"the message":                i18n.T(ctx, "the message"),
		"the answer":                 i18n.T(ctx, "the answer"),
		"the edit":                   i18n.T(ctx, "the edit"),
		"the reply":                  i18n.T(ctx, "the reply"),
		"the reasoning":              i18n.T(ctx, "the reasoning"),
		"the memory":                 i18n.T(ctx, "the memory"),
		"a memory":                   i18n.T(ctx, "a memory"),
		"the model's answer":         i18n.T(ctx, "the model's answer"),
		"what is shown to the model": i18n.T(ctx, "what is shown to the model"),
		"the arguments of %s":        i18n.T(ctx, "the arguments of %s"),
		"the bound arguments of %s":  i18n.T(ctx, "the bound arguments of %s"),
		"the result of %s":           i18n.T(ctx, "the result of %s"),
		"a file for %s":              i18n.T(ctx, "a file for %s"),
		"a file that %s returned":    i18n.T(ctx, "a file that %s returned"),
	} {
		before, after, namesTool := strings.Cut(english, "%s")
		rest, begins := strings.CutPrefix(subject, before)
		tool, ends := strings.CutSuffix(rest, after)
		if subject == english || namesTool && begins && ends {
			return strings.Replace(translated, "%s", tool, 1)
		}
	}
	return subject
}

var found = regexp.MustCompile(`it has [^;)]+`)

func reasonWords(ctx context.Context, reasons string) string {
	things := strings.NewReplacer(
		"it has ", i18n.T(ctx, "it has")+" ",
		" and ", " "+i18n.T(ctx, "and")+" ",
		"a listed word", i18n.T(ctx, "a listed word"),
		"a match of the regular expression", i18n.T(ctx, "a match of the regular expression"),
		"an email address", i18n.T(ctx, "an email address"),
		"an IBAN", i18n.T(ctx, "an IBAN"),
		"a card number", i18n.T(ctx, "a card number"),
		"a phone number", i18n.T(ctx, "a phone number"),
	)
	phrases := strings.NewReplacer(
		" is above ", " "+i18n.T(ctx, "is above")+" ",
		" is below ", " "+i18n.T(ctx, "is below")+" ",
		" is true", " "+i18n.T(ctx, "is true"),
		" is false", " "+i18n.T(ctx, "is false"),
		" is not a number", " "+i18n.T(ctx, "is not a number"),
		" is neither true nor false", " "+i18n.T(ctx, "is neither true nor false"),
		"it could not be checked", i18n.T(ctx, "it could not be checked"),
		"the judge found what it looks for", i18n.T(ctx, "the judge found what it looks for"),
		"there is no model to judge it", i18n.T(ctx, "there is no model to judge it"),
		"the call to the judge's model failed", i18n.T(ctx, "the call to the judge's model failed"),
		"the judge answered neither PASS nor FAIL", i18n.T(ctx, "the judge answered neither PASS nor FAIL"),
	)
	return found.ReplaceAllStringFunc(phrases.Replace(reasons), things.Replace)
}
