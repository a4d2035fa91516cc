package server_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// axeVariable names axe.min.js. When it is set, every state that any test passes to screenshot is audited.
const axeVariable = "WERKBANK_TEST_AXE"

func (b *browser) theme(name string) {
	b.t.Helper()
	protocol(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: name}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

// violations are axe-core's serious and critical findings. Only colours differ in the dark theme, so only they are checked twice.
func (b *browser) violations() (found []string) {
	b.t.Helper()
	if !evaluate[bool](b, `"axe" in window`) {
		source, err := os.ReadFile(os.Getenv(axeVariable))
		must(b.t, err)
		perform(b, chromedp.Evaluate[bool](string(source)+"; true"))
	}
	for _, pass := range [][2]string{{"dark", `runOnly: ["color-contrast", "link-in-text-block"]`}, {"light", ""}} {
		b.theme(pass[0])
		// A frame holds a file's own HTML, and lets no script in. Preloading would fetch, which the page's policy may forbid.
		found = append(found, evaluate[[]string](b, `axe.run({iframes: false, preload: false, resultTypes: ["violations"], `+pass[1]+`})
			.then(({violations}) => violations.filter((v) => ["serious", "critical"].includes(v.impact))
			.map((v) => v.id + " ("+ `+jsonText(pass[0])+` + "): " + v.nodes.length + " such as " + v.nodes[0].html.slice(0, 200) + "\n" + v.nodes[0].failureSummary))`)...)
	}
	return found
}

func (b *browser) audit(name string) {
	b.t.Helper()
	if os.Getenv(axeVariable) == "" {
		return
	}
	b.until(`!$('#viewer[aria-busy="true"]')`) // it is dimmed while it loads
	for _, violation := range b.violations() {
		b.t.Errorf("axe, in %s: %s", name, violation)
	}
}

func TestBrowserAxeFindsNothingSerious(t *testing.T) {
	if os.Getenv(axeVariable) == "" && os.Getenv("CI") != "" {
		t.Fatal(axeVariable + " is not set, and CI is")
	} else if os.Getenv(axeVariable) == "" {
		t.Skip(axeVariable + " does not name axe-core's axe.min.js")
	}
	b := signedIn(t, startServer(t, servertest.NewModel(t)))
	b.look("empty")
	b.click(`.pane-foot [data-action="shortcuts"]`)
	b.look("shortcuts")
	b.open("/setup")
	b.screenshot("setup-fixed")

	evaluate[bool](b, `$("h1").style.color = "light-dark(black, #222)"; $("#tour").replaceChildren(); true`)
	found := b.violations()
	for _, planted := range []string{"color-contrast (dark)", "button-name (light)"} {
		if !slices.ContainsFunc(found, func(v string) bool { return strings.HasPrefix(v, planted) }) {
			t.Errorf("the audit misses %s: %q", planted, found)
		}
	}
}
