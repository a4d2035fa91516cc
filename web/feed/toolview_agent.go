package feed

import (
	"cmp"
	"context"
	"strings"

	"github.com/werkbank/werkbank/web/i18n"
)

// A comment in the first line usually says what a cell is for.
func eval(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Running code"), i18n.T(ctx, "Ran code"), i18n.T(ctx, "Could not run code")}
	summary := Summary{Icon: "code", Verb: verb, deed: repeated(i18n.T(ctx, "ran code"))}
	first, _, _ := strings.Cut(strings.TrimSpace(a.Get("code")), "\n")
	if comment, ok := strings.CutPrefix(first, "//"); ok {
		summary.Verb, summary.Object = Verb{verb.Doing + ":", verb.Done + ":", verb.Failed + ":"}, strings.TrimSpace(comment)
	}
	return summary
}

func task(ctx context.Context, a Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Delegating:"), i18n.T(ctx, "Delegated:"), i18n.T(ctx, "Could not delegate:")}
	return Summary{Icon: "agent", Verb: verb, Object: cmp.Or(headline(a.Get("description")), i18n.T(ctx, "a task")),
		deed: repeated(i18n.T(ctx, "delegated"))}
}

// headline is the first line of a task's description.
func headline(description string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	return strings.TrimSpace(first)
}

func writeTodos(ctx context.Context, _ Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Updating the plan"), i18n.T(ctx, "Updated the plan"), i18n.T(ctx, "Could not update the plan")}
	return Summary{Icon: "plan", Verb: verb, deed: repeated(i18n.T(ctx, "updated the plan"))}
}

func askUser(ctx context.Context, _ Arguments) Summary {
	verb := Verb{i18n.T(ctx, "Asking you a question"), i18n.T(ctx, "Asked you a question"), i18n.T(ctx, "Could not get an answer")}
	return Summary{Icon: "question", Verb: verb, deed: repeated(i18n.T(ctx, "asked you"))}
}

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
