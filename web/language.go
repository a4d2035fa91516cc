package web

import (
	"context"

	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// WithLanguage returns a context in which everything is rendered in the language that fits an Accept-Language header.
func WithLanguage(ctx context.Context, acceptLanguage string) context.Context {
	return i18n.With(ctx, acceptLanguage)
}

// WithZone returns a context in which times are shown in a zone, given by its IANA name.
func WithZone(ctx context.Context, name string) context.Context {
	return i18n.WithZone(ctx, name)
}

// TranslateError gives an error's message in the context's language, or as it is if it has no translation.
func TranslateError(ctx context.Context, message string) string {
	return i18n.Error(ctx, message)
}

// WithViewer sets who the pages that are rendered with the context are for.
func WithViewer(ctx context.Context, name string, admin bool) context.Context {
	return ui.WithViewer(ctx, ui.Viewer{Name: name, Admin: admin})
}
