package server_test

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/werkbank/werkbank/server/servertest"
)

// step moves a list's selection with a key.
func (b *browser) step(selector, key string) {
	b.t.Helper()
	evaluate[bool](b, "$("+jsonText(selector)+").focus(); true")
	b.do(chromedp.KeyEvent(key))
}

func (b *browser) shows(model, effort string) {
	b.t.Helper()
	b.until(`$("#model").selectedOptions[0]?.text === ` + jsonText(model) + ` && $("#effort").value === ` + jsonText(effort))
}

func TestBrowserAdministersModels(t *testing.T) {
	careful := servertest.NewModel(t, servertest.Reply{Status: 400, Text: "The deployment is gone."})
	careful.RequireKey("sesame")
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.expectFailedRequests("status of 400.*/models/careful")
	b.open("/setup")
	b.sees(`[data-name="default"] .fixed`, "flags")
	b.seesExactly(`[data-name="default"] a`)
	b.click(`[data-name="default"] [data-action="test-saved"]`)
	b.sees(`[data-name="default"] .good`, "scripted answered")

	b.click(`[value="Other"]`)
	b.fill("#url", careful.URL)
	b.fill("#key", "sesame")
	b.fill("#name", servertest.ModelName)
	b.click("#vision")
	b.fill("#label", "default")
	b.click("#save")
	b.sees("#outcome.problem", "already")
	b.fill("#label", "careful")
	b.fill("#window", "2048")
	b.click("#save")
	b.sees("#outcome.problem", "window")
	b.fill("#window", "64000")
	b.click("#save")
	b.sees(`[data-name="careful"]`, "Reads scans")
	b.look("models")

	b.open("/c/" + server.begin(`{"model": "careful"}`))
	b.say("Hello.")
	b.sees(".failed", "The deployment is gone.")
	b.look("models-failed")
	b.click(".failed .settings")
	b.sees(".setup h2", "Edit careful")
	b.until(`document.readyState === "complete" && $("#key").value === "" && $("#vision").checked && $("#window").value === "64000"`)
	b.click(".setup summary")
	b.fill("#prices", "3,0.3,15")
	b.look("models-edit")
	b.click("#save")
	b.sees(".setup h2", "Add a model")
	server.Do("GET", "/api/v1/models", "").expect(t, 200, `"prices":"3,0.3,15","vision":true},"has_key":true`)

	b.until(`document.readyState === "complete"`)
	b.click(`[data-name="careful"] .icon-button`)
	b.click(`[data-name="careful"] .danger`)
	b.seesExactly("#saved h2", "Default model")
}

func TestBrowserChoosesTheModel(t *testing.T) {
	hold := servertest.NewHold()
	usual := servertest.NewModel(t, servertest.Reply{Text: "From the usual one.", Hold: hold})
	careful := servertest.NewModel(t, servertest.Say("From the careful one."))
	server := startServer(t, usual)
	server.addModel("careful", careful, "")
	b := signedIn(t, server)
	protocol(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Pacific/Auckland"})
	b.shows("scripted (default)", "")
	b.step("#model", kb.ArrowDown)
	b.step("#effort", kb.End)
	b.reload()
	b.shows("careful · scripted", "high")
	b.say("Hello.")
	b.answered("From the careful one.")
	same(t, careful.Steps()[0].Effort, "high")
	holds(t, careful.Steps()[0].Text(), "Pacific/Auckland")
	b.look("choice")

	other := newBrowser(t, server)
	protocol(other, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de"})
	other.do(chromedp.Navigate(server.SignInLink()))
	other.open("/c/" + b.conversation())
	other.shows("careful · scripted", "high")
	other.step("#effort", kb.ArrowUp)
	b.shows("careful · scripted", "medium")

	server.API("DELETE", "/models/careful", "", nil)
	b.say("Again.")
	b.sees("#problem", "careful")
	b.reload()
	b.shows("Not available: careful", "medium")
	b.look("choice-gone")
	b.step("#model", kb.ArrowDown)
	b.say("Again.")
	other.shows("scripted (Standard)", "medium")
	other.sees(".reply", "From the usual one.")
	other.resize(360, 560)
	other.screenshot("choice-german-running")
	hold.Release()
	b.answered("From the usual one.")

	server.addModel("careful", careful, "")
	server.publish("desk", "{model: careful}")
	b.open("/c/" + server.begin(`{"agent": "desk"}`))
	b.shows("careful · scripted", "")
	b.until(`$("#model").disabled`)
	careful.Add(servertest.Reply{Status: 400, Text: "The deployment is gone."})
	b.say("Hello.")
	b.until(`$(".failed .settings")?.search === "?model=careful"`)
}
