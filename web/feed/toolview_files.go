package feed

import (
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/web/i18n"
)

func ls(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Listing"), i18n.T(ctx, "Listed"), i18n.T(ctx, "Could not list")}
	count := func(n int) string { return i18n.N(ctx, n, "listed %d folder", "listed %d folders") }
	return Summary{Icon: "folder", Verb: verb, Object: cmp.Or(a.Get("path"), "/"), deed: deed{verb.Done, count}}
}

func glob(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Looking for files like"), i18n.T(ctx, "Looked for files like"), i18n.T(ctx, "Could not look for files like")}
	return Summary{Icon: "folder", Verb: verb, Object: a.Get("pattern"), deed: repeated(i18n.T(ctx, "looked for files"))}
}

func grep(ctx context.Context, a Arguments) Summary {
	summary := searching(ctx, a.Get("pattern"))
	summary.Detail = i18n.T(ctx, "in the workspace")
	if place := cmp.Or(a.Get("path"), a.Get("glob"), "/"); place != "/" {
		summary.Detail = i18n.T(ctx, "in %s", place)
	}
	return summary
}

func searching(ctx context.Context, words string) Summary {
	verb := Verb{i18n.T(ctx, "Searching for"), i18n.T(ctx, "Searched for"), i18n.T(ctx, "Could not search for")}
	return Summary{Icon: "search", Verb: verb, Object: words, deed: repeated(i18n.T(ctx, "searched"))}
}

func readFile(ctx context.Context, a Arguments) Summary {
	summary := onFile(ctx, a, "read", Verb{i18n.T(ctx, "Reading"), i18n.T(ctx, "Read"), i18n.T(ctx, "Could not read")},
		func(n int) string { return i18n.N(ctx, n, "read %d file", "read %d files") })
	if skipped, err := strconv.Atoi(a.Get("offset")); err == nil && skipped > 0 {
		summary.Detail = i18n.T(ctx, "from line %s", strconv.Itoa(skipped+1))
	}
	return summary
}

func writeFile(ctx context.Context, a Arguments) Summary {
	return onFile(ctx, a, "file", Verb{i18n.T(ctx, "Writing"), i18n.T(ctx, "Wrote"), i18n.T(ctx, "Could not write")},
		func(n int) string { return i18n.N(ctx, n, "wrote %d file", "wrote %d files") })
}

func editFile(ctx context.Context, a Arguments) Summary {
	return onFile(ctx, a, "edit", Verb{i18n.T(ctx, "Editing"), i18n.T(ctx, "Edited"), i18n.T(ctx, "Could not edit")},
		func(n int) string { return i18n.N(ctx, n, "edited %d file", "edited %d files") })
}

func deleteFile(ctx context.Context, a Arguments) Summary {
	return onFile(ctx, a, "trash", Verb{i18n.T(ctx, "Deleting"), i18n.T(ctx, "Deleted"), i18n.T(ctx, "Could not delete")},
		func(n int) string { return i18n.N(ctx, n, "deleted %d file", "deleted %d files") })
}

func viewImage(ctx context.Context, a Arguments) Summary {
	summary := onFile(ctx, a, "read", Verb{i18n.T(ctx, "Looking at"), i18n.T(ctx, "Looked at"), i18n.T(ctx, "Could not look at")},
		func(n int) string { return i18n.N(ctx, n, "looked at %d file", "looked at %d files") })
	if pages := strings.FieldsFunc(a.Get("pages"), func(r rune) bool { return r < '0' || r > '9' }); len(pages) > 0 {
		summary.Detail = i18n.N(ctx, len(pages), "(page %s)", "(pages %s)", strings.Join(pages, ", "))
	}
	return summary
}

func onFile(ctx context.Context, a Arguments, icon string, verb Verb, count func(int) string) Summary {
	return Summary{Icon: icon, Verb: verb, Object: cmp.Or(a.Get("file_path"), i18n.T(ctx, "a file")), deed: deed{verb.Done, count}}
}

func readTable(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Reading the table"), i18n.T(ctx, "Read the table"), i18n.T(ctx, "Could not read the table")}
	return withSheet(ctx, a, onFile(ctx, a, "table", verb, func(n int) string { return i18n.N(ctx, n, "read %d table", "read %d tables") }))
}

func queryTables(ctx context.Context, a Arguments) Summary {
	var files []string
	for _, table := range parse([]byte(a.Get("tables"))) {
		files = append(files, path.Base(cmp.Or(parse([]byte(table.Value)).Get("file_path"), table.Value)))
	}
	verb := Verb{i18n.T(ctx, "Querying"), i18n.T(ctx, "Queried"), i18n.T(ctx, "Could not query")}
	return Summary{Icon: "table", Verb: verb, Object: cmp.Or(strings.Join(files, ", "), i18n.T(ctx, "tables")),
		deed: repeated(i18n.T(ctx, "queried tables"))}
}

func writeTable(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Writing the table"), i18n.T(ctx, "Wrote the table"), i18n.T(ctx, "Could not write the table")}
	wrote := func(n int) string { return i18n.N(ctx, n, "wrote %d table", "wrote %d tables") }
	return withSheet(ctx, a, onFile(ctx, a, "table", verb, wrote))
}

func writeChart(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Drawing the chart"), i18n.T(ctx, "Drew the chart"), i18n.T(ctx, "Could not draw the chart")}
	return onFile(ctx, a, "chart", verb, func(n int) string { return i18n.N(ctx, n, "drew %d chart", "drew %d charts") })
}

func withSheet(ctx context.Context, a Arguments, summary Summary) Summary {
	if sheet := a.Get("sheet"); sheet != "" {
		summary.Detail = i18n.T(ctx, "(sheet %s)", sheet)
	}
	return summary
}
