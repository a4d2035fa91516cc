package server_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserSignsInAndSetsUpAModel(t *testing.T) {
	const key = "the-right-key"
	model := servertest.NewModel(t, servertest.Say("Hello from the model."))
	model.SetModels("large", "medium", "small")
	model.RequireKey(key)
	server := startServer(t, nil)
	b := newBrowser(t, server)
	b.expectFailedRequests("status of 401|status of 400.*/setup/models")
	b.open("/?token=wrong")
	b.sees(".problem", "not this server’s token")
	b.screenshot("sign-in")
	b.fill("#token", ownerToken)
	b.click("form:has(#token) button")
	b.sees("h1", "Set up a model")
	b.until(`document.readyState === "complete"`)
	b.screenshot("setup")
	b.fitsAPhone("setup")

	b.click(`[value="OpenRouter"]`)
	b.until(`$("#url").value === "https://openrouter.ai/api/v1"`)
	b.fill("#key", "for another provider")
	b.click(`[value="Other"]`)
	b.until(`$("#url").value === "" && $("#key").value === ""`)

	b.fill("#url", model.URL)
	b.fill("#key", "a-wrong-key")
	b.click("#list")
	b.sees("#outcome.problem", "key")
	b.fill("#key", key)
	b.click("#list")
	b.seesExactly("#models", "large medium small")
	b.click(`option[value="medium"]`)
	b.click("#test")
	b.sees("#outcome.good", "medium answered")
	b.screenshot("setup-tested")
	b.click("#save")
	b.sees("#model", "medium (default)")
	b.until(`document.readyState === "complete"`)
	b.say("Hello.")
	b.answered("Hello from the model.")
	if got := model.Steps()[0].Model; got != "medium" {
		t.Errorf("the run used the model %q", got)
	}

	b.click(".pane-foot a")
	b.sees("#used", "This month")
	b.click(`.row a[href$="/setup"]`)
	b.click(`[data-name="default"] a`)
	b.sees(".setup h2", "Edit default")
	b.until(`document.readyState === "complete"`)
	b.click("#test") // with the saved key
	b.sees("#outcome.good", "medium answered")
	if strings.Contains(server.Do("GET", "/setup", "").Body, key) {
		t.Error("the page shows the saved key")
	}
}

func TestBrowserTakesTheTour(t *testing.T) {
	server := startServer(t, nil)
	b := signedIn(t, server)
	b.click("#tour")
	b.sees("#scripted", "Scripted tour")
	b.sees(".bubble", harness.Tour().Question)
	b.answered("The boiler failed")
	b.sees("#scroller", "1 citation verified")
	b.until(`$("#scroller img")?.naturalWidth > 0`)
	b.look("tour")
	b.unfold()
	b.sees(`.call[data-state="done"] summary`, "Searched for")
	b.sees(`.call[data-state="done"] summary`, "Read "+harness.Tour().Path)
	b.seesExactly(`.failed, .call:not([data-state="done"])`)
	b.screenshot("tour-steps")

	b.click("a.review")
	b.sees("#left", "48 left to check")
	b.seesExactly(`td [data-mark="unverified"], td [data-mark="doubtful"]`, "Doubtful", "Unverified")
	b.until(`document.readyState === "complete"`)
	b.resize(1440, 850)
	b.click("#begin")
	for _, next := range []string{"Ends", "Notice, days", "Liability cap, EUR"} {
		b.sees("#viewer #passage", "")
		b.decides("a")
		b.sees("#cell-title", next)
	}
	b.sees("#left", "45 left to check")
	b.sees("#viewer #passage", "limited to EUR 50,000")
	evaluate[bool](b, `$("#table-scroller").scrollLeft = 0; true`)
	b.screenshot("readme") // docs/page.png
}

func TestBrowserSpeaksGerman(t *testing.T) {
	b := newBrowser(t, startServer(t, nil))
	protocol(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de-AT,de"})
	b.do(chromedp.Navigate(b.server.SignInLink()))
	b.seesExactly(`html[lang="de"] h1`, "Modell einrichten")
	b.look("german-setup")
	b.open("/c")
	b.sees(".welcome", "Woran arbeiten wir?")
	b.look("german-empty")
	b.say("Hallo.")
	b.sees("#problem", "Ihre Nachricht wurde nicht gesendet.")
	b.open("/setup")
	b.click("#tour")
	b.answered("The boiler failed")
	b.sees(".fold > summary", "1 Diagramm") // this came through the socket
	b.seesExactly(".period", "Heute")
	b.look("german-tour")
}
