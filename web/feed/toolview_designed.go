package feed

import (
	"context"

	"github.com/werkbank/werkbank/web/i18n"
)

func analyzeFiles(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Studying files:"), i18n.T(ctx, "Studied files:"), i18n.T(ctx, "Could not study files:")}
	return Summary{Icon: "read", Verb: verb, Object: headline(a.Get("question")), deed: repeated(i18n.T(ctx, "studied files"))}
}

func findTools(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Looking for a tool:"), i18n.T(ctx, "Looked for a tool:"), i18n.T(ctx, "Could not look for a tool:")}
	return Summary{Icon: "search", Verb: verb, Object: a.Get("query"), deed: repeated(i18n.T(ctx, "looked for tools"))}
}

func readSkill(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Reading the skill"), i18n.T(ctx, "Read the skill"), i18n.T(ctx, "Could not read the skill")}
	return Summary{Icon: "read", Verb: verb, Object: a.Get("name"), Detail: a.Get("file"), deed: repeated(i18n.T(ctx, "read a skill"))}
}
