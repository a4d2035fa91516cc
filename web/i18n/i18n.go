// Package i18n owns the page's languages, English and German: words, numbers, sizes and dates.
// The English text is the key. The language and the time zone travel in the context, and are English and UTC where none is set.
package i18n

import (
	"context"
	"regexp"

	"golang.org/x/text/language"
)

type languageKey struct{}

var offered = language.NewMatcher([]language.Tag{language.English, language.German})

// With returns a context in the language that best fits an Accept-Language header.
func With(ctx context.Context, acceptLanguage string) context.Context {
	_, index := language.MatchStrings(offered, acceptLanguage)
	return context.WithValue(ctx, languageKey{}, index == 1)
}

func isGerman(ctx context.Context) bool {
	chosen, _ := ctx.Value(languageKey{}).(bool)
	return chosen
}

// Language is "en" or "de".
func Language(ctx context.Context) string {
	if isGerman(ctx) {
		return "de"
	}
	return "en"
}

// T translates a text. With arguments it is a format, in which %d writes a Number.
// Without, it is left as it is, so a script can fill it in.
func T(ctx context.Context, english string, args ...any) string {
	text := translate(ctx, english)
	if len(args) == 0 {
		return text
	}
	return printer(ctx).Sprintf(text, args...)
}

// N translates the singular or the plural. n is the format's first argument, and the singular need not use it.
// Each form has its own entry in German.
func N[I Integer](ctx context.Context, n I, one, many string, args ...any) string {
	format := many
	if n == 1 {
		format = one
	}
	format = translate(ctx, format)
	args = append([]any{n}, args...)
	if verbs := len(verb.FindAllString(format, -1)); verbs < len(args) && !indexed.MatchString(format) {
		args = args[len(args)-verbs:]
	}
	return printer(ctx).Sprintf(format, args...)
}

func translate(ctx context.Context, english string) string {
	if isGerman(ctx) {
		for _, words := range german {
			if text, ok := words[english]; ok {
				return text
			}
		}
	}
	return english
}

var (
	german = []map[string]string{
		germanAgents,
		germanAudit,
		germanCitations,
		germanFiles,
		germanForms,
		germanJobs,
		germanLibraries,
		germanModels,
		germanPeople,
		germanPreview,
		germanPurge,
		germanRequests,
		germanReviews,
		germanRun,
		germanShell,
	}
	verb    = regexp.MustCompile(`%(\[\d\])?[.\d]*[a-z]`)
	indexed = regexp.MustCompile(`%\[`)
)
