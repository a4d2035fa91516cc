package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

const (
	travelRules = "<html><h1>Travel</h1><p>Trains are booked by the office.</p><h2>Hotels</h2><p>A hotel night is reimbursed up to 140 euros.</p></html>"
	travelPath  = "/library/Team Ö/handbook/travel #1.html"
	teamLibrary = "/libraries/Team%20%C3%96"
)

// folderOf makes a folder on the disk from names and contents in turn.
func folderOf(t *testing.T, name string, files ...string) string {
	root := filepath.Join(t.TempDir(), name)
	for i := 0; i < len(files); i += 2 {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, files[i])), 0o700))
		must(t, os.WriteFile(filepath.Join(root, files[i]), []byte(files[i+1]), 0o600))
	}
	return root
}

// joined is a new member's browser.
func joined(t *testing.T, server *program, name string) *browser {
	b := newBrowser(t, server)
	b.open("/join?invitation=" + server.invite(name).Get("invitation"))
	b.fill("#password", password)
	b.enter(0)
	b.until(`$("#composer")`)
	return b
}

func (b *browser) find(words string) {
	b.t.Helper()
	b.fill("#library-search input", words)
	b.enter(0)
}

func TestBrowserLibraryFromAFolderToAColleaguesCitation(t *testing.T) {
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("search", `{"query": "hotel night"}`),
		servertest.Say(`Up to 140 euros [1](cite:/library/Team%20%C3%96/handbook/travel%20%231.html "reimbursed up to 140 euros").`)))
	owner, member := signedIn(t, server), joined(t, server, "member")
	owner.click(`.places [href="/libraries"]`)
	owner.arrives("/libraries")
	owner.fill("#library-name", "Team Ö")
	owner.fill("#description", "How we work")
	owner.screenshot("libraries")
	owner.click("#new-library .primary")
	owner.arrives(teamLibrary)
	owner.sees("#contents", "No files yet")
	owner.drop(folderOf(t, "handbook", "travel #1.html", travelRules, "old/travel.html", travelRules+" ", "~$travel.docx", "lock",
		"rates.txt", "Verpflegung in K\xf6ln", "broken.docx", "PK\x03\x04\x00\x00 and no more"))
	owner.sees("#uploaded", "Files uploaded: 4 of 4. Lock files and hidden files skipped: 1.")
	owner.sees(`[data-show="unread"]`, "Text missing: 2")
	owner.click("#listing a")
	owner.seesExactly("#listing .name", "broken.docx", "old", "rates.txt", "travel #1.html")
	owner.look("library")

	owner.click(`#listing [data-open$="rates.txt"]`)
	owner.click(`#viewer [data-focus="windows-1252"]`)
	owner.click(`[data-action="keep-encoding"]`)
	owner.sees("#viewer", "The library keeps this encoding")
	owner.sees(`[data-show="unread"]`, "Text missing: 1")
	owner.find("Köln")
	owner.seesExactly("#hits mark", "Köln")
	owner.find("hotel nights")
	owner.sees("#hits .similar", "1 other file")
	owner.click("#hits button")
	owner.sees("#passage", "A hotel night is reimbursed")
	owner.screenshot("library-hit")

	owner.click(`#library a`)
	owner.seesExactly("#mounted .chip", "Team Ö")
	owner.say("What may a hotel cost?")
	owner.answered("Up to 140 euros")
	id := owner.conversation()
	owner.unfold()
	owner.sees(".call summary", "Searched for hotel night")
	owner.click(".call summary")
	owner.click(".hits button")
	owner.sees("#passage", "Hotel")
	owner.screenshot("library-step")
	owner.open("/c/" + id + "/share")
	owner.sees("h1 + #quoted", "with the library Team Ö")
	owner.click(`[value="member"]`)
	owner.screenshot("library-share")
	owner.click("#share .primary")
	owner.click("#pick-libraries")
	owner.sees("#picker-shared", "Its readers will see")
	owner.look("library-picker")

	member.open("/c/" + id)
	member.click(".cite")
	member.sees("#viewer", "You may not read that library")
	owner.open(teamLibrary)
	owner.click("#settings summary")
	owner.click(`[name="readers"][value="member"]`)
	server.API("PUT", teamLibrary, `{"description": "From another tab"}`, nil)
	owner.click("#library-settings .primary")
	owner.sees("#about", "Readers: member")
	owner.sees("#about", "From another tab")
	owner.screenshot("library-settings")
	server.shelve("Team%20%C3%96", "/handbook/travel #1.html", "<html><p>Nothing is reimbursed.</p></html>")
	member.click(".cite")
	member.seesExactly("#passage", "reimbursed up to 140 euros")
	member.sees("#viewer .standing", "earlier version")
	member.look("library-citation")
	same(t, evaluate[string](member, `fetch($("#viewer [download]").href).then((r) => r.text())`), travelRules)

	owner.open(teamLibrary + "?folder=handbook/")
	owner.click(`#listing [data-open=` + jsonText(travelPath) + `]`)
	owner.click(`[data-action="delete-file"]`)
	owner.click("dialog[open] [value=confirm]")
	owner.seesExactly("#listing .name", "broken.docx", "old", "rates.txt")
	holds(t, owner.libraryFileInConversation(id), "This file has been deleted", "!Restore", "!-file")
	owner.click(`[data-action="restore-file"]`)
	owner.sees("#listing", "travel #1.html")
	owner.click(`[data-action="delete-file"]`)
	owner.click("dialog[open] [value=confirm]")
	owner.sees("#viewer .standing", "has been deleted")
	owner.click(`[data-show="deleted"]`)
	owner.seesExactly("#listing .name", "handbook/travel #1.html")
	owner.click("#listing button")
	owner.click(`[data-action="purge-file"]`)
	owner.click("dialog[open] [value=confirm]")
	owner.sees("#contents", "There are no files here.")
	member.reload()
	member.click(".cite")
	member.sees("#viewer", "purged")

	protocol(member, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de"})
	member.resize(360, 740)
	member.open(teamLibrary + "?folder=handbook/")
	member.sees("#listing", "Diese Datei ist ein beschädigtes oder unvollständiges ZIP-Archiv oder Office-Dokument. Ihr Inhaltsverzeichnis")
	member.click(`#listing [data-open$="rates.txt"]`)
	member.sees("#viewer", "Köln")
	member.seesExactly(`#settings, [data-show="deleted"], [data-action^="choose"], [data-action$="-file"]`)
	member.pressKeys("Escape")
	member.until(`document.activeElement.matches('[data-open$="rates.txt"]')`)
	member.screenshot("library-reader-german")

	owner.click("#settings summary")
	owner.click(`#library-settings [popovertarget]`)
	owner.click("#delete-library .danger")
	owner.sees("#notice", "The library has been deleted.")
	owner.open("/c/" + id)
	owner.sees("#mounted [data-missing]", "Team Ö")
	owner.say("And now?")
	owner.sees(".note", "works without 1 library")
}

// libraryFileInConversation is the viewer's markup for the travel rules, without the attribute that every file has.
func (b *browser) libraryFileInConversation(id string) string {
	return evaluate[string](b, `fetch("/c/`+id+`/view?" + new URLSearchParams({path: `+jsonText(travelPath)+`}))
		.then((r) => r.text()).then((html) => html.replace("data-file=", ""))`)
}

func TestBrowserLibraryTicksSavingAndAgents(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	server.colleague("member").API("PUT", "/libraries/Theirs", "{}", nil)
	for _, name := range []string{"Muster", "Richtlinien", "Verträge"} {
		server.API("PUT", "/libraries/"+name, `{"description": "Was das Team dazu gesammelt hat"}`, nil)
	}
	server.shelve("Muster", "/brief.txt", "Der alte Brief.")
	server.publish("desk", "{prompt: Help., libraries: [richtlinien, Theirs]}")
	b := signedIn(t, server)
	b.expectFailedRequests("status of 40[049]")
	protocol(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de"})
	b.reload()
	b.screenshot("library-start-german")
	b.resize(360, 740)
	b.click("#pick-libraries")
	b.click(`#picker [value="Muster"]`)
	b.screenshot("library-picker-german")
	b.reload()
	b.say("Hallo.")
	b.answered("done")
	id := b.conversation()
	chosen := func(want string) {
		t.Helper()
		eventually(t, "the conversation has "+want, func() bool {
			return jsonText(decode[struct{ Libraries []string }](t, server.Do("GET", conversationPath(id), "").Body).Libraries) == want
		})
	}
	holds(t, server.Do("GET", conversationPath(id), "").Body, `"used_libraries":["Muster"]`)
	b.click("#pick-libraries")
	server.API("PATCH", "/conversations/"+id, `{"libraries": ["Verträge"]}`, nil)
	b.seesExactly("#mounted .chip", "Verträge")
	b.click(`#picker [value="Richtlinien"]`)
	chosen(`["Richtlinien","Verträge"]`)
	b.pressKeys("Escape")

	server.Upload(id, "/outputs/brief.txt", "Der neue Brief.")
	b.click(`header [popovertarget="workspace-pane"]`)
	b.view("/outputs/brief.txt")
	b.click(`[data-action="shelve-file"]`)
	b.seesExactly("#shelve-dialog select", "Muster Richtlinien Verträge")
	b.click("#shelve-dialog [value=confirm]")
	b.sees("#shelve-dialog .problem", "liegt unter /brief.txt eine andere Datei")
	b.screenshot("library-save-german")
	b.click("#shelve-replace input")
	b.click("#shelve-dialog [value=confirm]")
	b.sees("#viewer .good", "In der Bibliothek „Muster“ gespeichert.")
	server.Do("GET", conversationPath(id)+"/files/library/Muster/brief.txt", "").expect(t, 200, "Der neue Brief.")

	b.open("/libraries")
	for name, refusal := range map[string]string{"theirs": "„theirs“", "muster": "„muster“", "a/b": "bis zu 64 Buchstaben"} {
		b.fill("#library-name", name)
		b.enter(0)
		b.sees("#result", refusal)
	}
	b.screenshot("libraries-german")
	b.open("/libraries/Muster")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#chooser"), []string{localFile(t, "Mahnung.txt", "Ein Brief, der mahnt.")}))
	b.sees("#listing", "Mahnung.txt")
	b.find("Briefe")
	b.seesExactly("#hits mark", "Brief", "Brief")
	b.screenshot("library-search-german")
	evaluate[bool](b, "history.back(); true")
	b.seesExactly("#listing .name", "Mahnung.txt", "brief.txt")

	b.open("/c/" + server.begin(`{"agent": "desk"}`))
	b.seesExactly("#mounted .chip", "Richtlinien")
	b.click("#mounted .chip")
	b.sees("#picker-lacking", "nicht lesen dürfen")
	b.resize(1360, 860)
	b.open("/agents/desk")
	b.pressInEditor(`[name="libraries"][value="Muster"]`)
	b.click("#save")
	b.sees("#result", "Gespeichert")
	server.Do("GET", "/api/v1/agents/desk", "").expect(t, 200, `"libraries":["richtlinien","Theirs","Muster"]`)
}
