package web

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web/i18n"
)

func TestPagesKeepToThePolicyAndThePrefix(t *testing.T) {
	const hostile = `"'><x-hit>`
	current := state.Summary{ID: "c1", Title: hostile, Status: "running", Model: hostile}
	model := Model{Name: hostile, Model: hostile, Provider: hostile, URL: hostile, Prices: hostile, Problem: hostile}
	var (
		inline  = regexp.MustCompile(`<x-hit|<style|\s(style|on\w+)=|<script[^>]*>[^<]`)
		address = regexp.MustCompile(`\s(?:href|src|action)="([^"]*)"`)
	)
	for name, page := range map[string]templ.Component{
		"chat":    ChatPage(Chat{Base: "/chat", Conversation: current, Models: []OfferedModel{{hostile, hostile}}, List: state.ListPage{Conversations: []state.Summary{current}, Next: hostile}}),
		"search":  ConversationList(List{Base: "/chat", Search: "<X-hit", Page: state.ListPage{Conversations: []state.Summary{{ID: "c2", Title: "<x-hit2" + hostile, Match: &state.SearchMatch{Excerpt: hostile}}}}}),
		"tour":    ChatPage(Chat{Base: "/chat", Scripted: true}),
		"set-up":  SetupPage(Setup{Base: "/chat", Models: []Model{model}, Form: model, Tiers: []string{hostile}}),
		"sign-in": SignInPage(SignIn{Base: "/chat", Wrong: true, Token: true}),
		"error":   ErrorPage("/chat", true, hostile),
	} {
		var out strings.Builder
		if err := page.Render(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		html := out.String()
		if found := inline.FindString(html); found != "" {
			t.Errorf("%s holds %q", name, found)
		}
		for _, match := range address.FindAllStringSubmatch(html, -1) {
			icon, isIcon := strings.CutPrefix(match[1], "#")
			if !strings.HasPrefix(match[1], "/chat/") && (!isIcon || name != "search" && !strings.Contains(html, `id="`+icon+`"`)) {
				t.Errorf("%s refers to %s", name, match[1])
			}
		}
	}
}

func TestPresetOf(t *testing.T) {
	for want, saved := range map[string]Model{
		"Ollama":    {},
		"vLLM":      {Provider: "compatible", URL: "http://127.0.0.1:8000/v1"},
		"Other":     {Provider: "compatible", URL: "http://127.0.0.1:9/v1"},
		"Azure":     {Provider: "openai", URL: "https://acme.openai.azure.com/openai/v1"},
		"OpenAI":    {Provider: "openai", URL: "http://127.0.0.1:9"},
		"Anthropic": {Provider: "anthropic", URL: "http://127.0.0.1:9"},
	} {
		if got := presetOf(t.Context(), saved).name; got != want {
			t.Errorf("%+v: got %s, want %s", saved, got, want)
		}
	}
}

func TestTheListIsGroupedByTheReadersDays(t *testing.T) {
	now := time.Date(2026, time.March, 3, 0, 30, 0, 0, time.FixedZone("", 2*3600)).UTC()
	ctx := i18n.WithZone(t.Context(), "Europe/Athens")
	for age, want := range map[time.Duration]string{
		30 * time.Minute: "Today", 31 * time.Minute: "Yesterday", 25 * time.Hour: "Last 7 days", 8 * 24 * time.Hour: "Last 30 days", 31 * 24 * time.Hour: "Older",
	} {
		if got := period(ctx, state.Summary{Updated: now.Add(-age).UTC()}, now); got != want {
			t.Errorf("%v ago is %s", age, got)
		}
	}
}
