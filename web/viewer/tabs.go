package viewer

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/web/i18n"
)

// A tab is one way to look at a file.
type tab struct {
	name, label string
	show        func(context.Context) (templ.Component, error)
}

func fixed(c templ.Component) func(context.Context) (templ.Component, error) {
	return func(context.Context) (templ.Component, error) { return c, nil }
}

func (v *view) tabs(ctx context.Context) (tabs []tab) {
	if v.citesPicture() {
		tabs = append(tabs, tab{"cited", i18n.T(ctx, "Page %d", v.citation.Page), v.citedPage})
	}
	if v.citation != nil && v.citation.Passage != nil {
		tabs = append(tabs, tab{"passage", i18n.T(ctx, "Passage"), v.passage})
	}
	if passage, ok := v.span(); ok {
		tabs = append(tabs, tab{"passage", i18n.T(ctx, "Passage"), v.hit(passage)})
	}
	if v.line() > 0 && !v.unread && (v.reading == nil || v.reading.Error == "") {
		tabs = append(tabs, tab{"line", i18n.T(ctx, "Line %d", v.line()), v.atLine})
	}
	tabs = append(tabs, v.contentTabs(ctx)...)
	if sources := stored(v.origin()).Sources; len(sources) > 0 {
		tabs = append(tabs, tab{"sources", i18n.T(ctx, "Sources"), fixed(sourceList(sources))})
	}
	return append(tabs, tab{"versions", i18n.T(ctx, "Versions"), v.versions})
}

// contentTabs lists the previews by kind of file.
func (v *view) contentTabs(ctx context.Context) []tab {
	preview := func(show func(context.Context) (templ.Component, error)) tab {
		return tab{"preview", i18n.T(ctx, "Preview"), show}
	}
	text := tab{"text", i18n.T(ctx, "Text"), v.text}
	table := tab{"table", i18n.T(ctx, "As a table"), v.table}
	switch {
	case v.unread:
		return []tab{preview(fixed(beingRead()))}
	case v.reading != nil && v.reading.Error != "" && !v.file.Binary && v.file.Encoding != "": // it may read in this encoding
		return []tab{preview(v.document)}
	case v.reading != nil && v.reading.Error != "":
		return []tab{preview(fixed(v.unreadable(v.reading.Error)))}
	case v.reading != nil && (v.file.Kind == "application/pdf" || v.file.Kind == "image/tiff" && v.pageCount() > 1):
		pages := tab{"preview", i18n.T(ctx, "Pages"), v.pageOfLine}
		if v.citation != nil && v.citation.Page > 0 && !v.citesPicture() {
			pages.label = i18n.T(ctx, "Page %d", v.citation.Page)
		}
		return []tab{pages, text}
	case v.reading != nil && strings.HasPrefix(v.file.Kind, "image/"):
		picture := preview(fixed(image(v.links.Picture(v.file.Hash, 1), path.Base(v.path))))
		if slices.ContainsFunc(v.reading.Sections, func(s event.Section) bool { return s.Recognised || s.Transcribed }) {
			return []tab{picture, text}
		}
		return []tab{picture}
	case len(v.sheets()) > 0:
		return []tab{preview(v.cells), table, text}
	case v.reading != nil && v.named(".zip"): // its text is only a list, and laying it out would unpack it again
		return []tab{preview(v.text)}
	case v.reading != nil:
		return []tab{preview(v.document), text}
	case v.file.Binary && v.file.Encoding == "":
		words := i18n.T(ctx, "There is no preview for this kind of file (%s). Download it to open it.", v.file.Kind)
		return []tab{preview(fixed(remark(words)))}
	case v.file.Size == 0:
		return []tab{preview(fixed(remark(i18n.T(ctx, "This file is empty."))))}
	case v.isMarkdown():
		return []tab{preview(v.markdown), text}
	case v.named(".csv", ".tsv"):
		return []tab{preview(v.cells), table, text}
	case v.named(".svg"):
		return []tab{preview(fixed(image(v.links.Drawing(v.file.Hash), path.Base(v.path)))), text}
	case v.named(".html", ".htm"):
		return []tab{preview(v.webPage), text}
	}
	return []tab{preview(v.text)}
}

func (v *view) named(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(v.path)))
}

func (v *view) isMarkdown() bool { return v.named(".md", ".markdown") }
