package feed

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/werkbank/werkbank/web/i18n"
)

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
