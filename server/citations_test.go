package server_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

const (
	termsPage = "<!DOCTYPE html><html><body><p>The rent is 12 500 € a year.</p><p>The cap is <del>one million</del> unlimited.</p>" +
		"<p>Notify us.</p><p>Later:</p><p>Notify us.</p></body></html>"
	citesTruly   = `[1](cite:/uploads/terms.html "12 500 € a year")`
	citesACut    = `[2](cite:/uploads/terms.html "500 € a year")`
	citesRemoved = `[3](cite:/uploads/terms.html "cap is one million")`
	citesTwice   = `[4](cite:/uploads/terms.html "Notify us")`
	citesAll     = "Rent " + citesTruly + citesACut + ", cap " + citesRemoved + ", notice " + citesTwice + "."
)

func (p *program) lastCitations(id string) (reply, file []event.Citation) {
	for _, e := range p.Events(id) {
		switch data := e.Data.(type) {
		case *event.AssistantMessage:
			reply = data.Citations
		case *event.FileChanged:
			file = data.Citations
		}
	}
	return reply, file
}

func verdictsOf(citations []event.Citation) string {
	var all []string
	for _, c := range citations {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%v@%d %s", c.Verified, c.Line, c.Removed)))
	}
	return strings.Join(all, ", ")
}

func TestProtocolsWarnOfUnverifiedCitations(t *testing.T) {
	t.Parallel()
	const wrong = `It is free [1](cite:/uploads/none.txt "no <b>fee").`
	model := servertest.NewModel(t, servertest.Reply{Text: wrong[:30], CutOff: true}, servertest.Say(wrong[30:]), servertest.Say("Fine."))
	for range 6 {
		model.Add(servertest.Say(wrong))
	}
	p := startServer(t, model)
	chat := p.webUIChat("")
	first := chat.say("Is it free?")
	holds(t, fmt.Sprint(chat.messages[1].Content), wrong+"\n\n**⚠ Not verified:**\n\n- Citation 1 (none.txt), “no &lt;b>fee”")
	same(t, chat.say("Thanks."), first)
	holds(t, fmt.Sprint(chat.messages[3].Content), "Fine.", "!Not verified")
	holds(t, model.Steps()[2].Text(), "!What came before")

	whole := p.Do("POST", "/v1/chat/completions", `{"model": "advanced", "messages": [{"role": "user", "content": "And now?"}]}`)
	same(t, strings.Count(whole.Body, "Not verified"), 1)
	run := p.Do("POST", "/api/v1/ag-ui/advanced", `{"threadId": "t", "runId": "r", "messages": [{"id": "1", "role": "user", "content": "So?"}]}`)
	same(t, strings.Count(run.Body, "Not verified"), 2) // the reply that was sent back stays in the client too
}

func TestAJobListsItsUnverifiedCitations(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, write("/outputs/report.md", citesTruly+citesACut), servertest.Say(citesAll), servertest.Say(citesAll))
	agents := folderWith(t, "check.yaml", "input: {type: object, properties: {terms: {type: string, format: file}}}")
	run := command(t, t.TempDir(), "run", "check", "--agents", agents, "--model-url", model.URL, "--model", servertest.ModelName,
		"--out", t.TempDir(), "--file", "terms="+localFile(t, "terms.html", termsPage))
	same(t, run.Wait(), 0)
	holds(t, run.Output(), `a year\") (not verified), cap`, "(not verified: struck out text)",
		`not verified, in output: "500 € a year"`, `not verified, in /outputs/report.md: "500 € a year"`, `!: "12 500`)
	holds(t, model.Steps()[2].Text(), "only as struck out text", "not in force")
}

// forged is an archive in which a text has been replaced everywhere but in the uploaded page, with hashes to match.
func forged(t *testing.T, archive string, replacements ...string) string {
	t.Helper()
	entries, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	must(t, err)
	contents := map[string]string{}
	for _, entry := range entries.File {
		content, err := entry.Open()
		must(t, err)
		data, err := io.ReadAll(content)
		must(t, err)
		contents[entry.Name] = string(data)
	}
	forge := strings.NewReplacer(replacements...).Replace
	events := forge(contents["events.jsonl"])
	files := []string{"manifest.json", contents["manifest.json"]}
	for name, content := range contents {
		if hash, ok := strings.CutPrefix(name, "contents/"); ok {
			if content != termsPage {
				content = forge(content)
			}
			sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
			events, files = strings.ReplaceAll(events, hash, sum), append(files, "contents/"+sum, content)
		}
	}
	return zipOf(t, append(files, "events.jsonl", events)...)
}

func TestAnImportChecksCitationsAgain(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t, servertest.Call("read_file", `{"file_path": "/uploads/terms.html", "offset": 7}`),
		write("/outputs/report.md", citesAll), servertest.Say(citesAll), servertest.Say(citesAll)))
	id := p.NewConversation()
	p.Upload(id, "/uploads/terms.html", termsPage)
	p.Do("POST", "/api/v1/ag-ui/advanced", `{"threadId": "`+id+`", "runId": "r", "messages": [{"id": "1", "role": "user", "content": "Go."}]}`)
	expect := func(id, want string) {
		t.Helper()
		reply, file := p.lastCitations(id)
		same(t, verdictsOf(reply), want)
		same(t, verdictsOf(file), want)
	}
	imported := func(replacements ...string) string {
		var created struct{ ID string }
		p.API("POST", "/conversations/import", forged(t, p.Do("GET", conversationPath(id)+"/archive", "").Body, replacements...), &created)
		return created.ID
	}
	const honest = "true@1, false@0, false@3 struck out, true@9"
	expect(id, honest)
	expect(imported(`"verified":false`, `"verified":true`), honest)
	expect(imported("12 500", "99 999"), "false@0, false@0, false@3 struck out, true@9")

	p.Do("DELETE", conversationPath(id)+"/files/uploads/terms.html?purge=true", "")
	reply, _ := p.lastCitations(imported())
	same(t, verdictsOf(reply), "false@0, false@0, false@0, false@0")
}

func TestBrowserTellsOfRemovedAndRepeatedWords(t *testing.T) {
	server := startServer(t, servertest.NewModel(t, servertest.Say(citesAll), servertest.Say(citesAll)))
	b, id := signedIn(t, server), server.NewConversation()
	server.Upload(id, "/uploads/terms.html", termsPage)
	b.open("/c/" + id)
	b.say("What is the cap?")
	b.sees(".rejected summary", "sent back")
	b.answered("notice")
	b.until(`!!$('.log > .reply [data-state="removed"]')`)
	evaluate[bool](b, `$('.log > .reply [data-mark="3"]').focus(); true`)
	b.sees("#citation", "They stand in 2 places.")
	evaluate[bool](b, `$('.log > .reply [data-state="removed"]').focus(); true`)
	b.sees("#citation", "Not verified: The file has these words only as struck out text.")
	b.screenshot("citation-removed")
	b.click(`.log > .reply [data-state="removed"]`)
	b.sees("#viewer .found", "not in force")
	b.sees("#viewer mark", "cap is")
	b.resize(360, 560)
	b.screenshot("citation-removed-passage")
}

func TestABracketInADeletionDoesNotMoveItsEnd(t *testing.T) {
	t.Parallel()
	var body, reply string
	for i, words := range []string{"5] and", "[or", "] [", `C:\`, `[a\]`, "[1]</w:delText><w:br/><w:delText>"} {
		deletion := `<w:del><w:r><w:delText xml:space="preserve">%s</w:delText></w:r></w:del>`
		body += "<w:p>" + fmt.Sprintf(deletion+wordRun, fmt.Sprint(words, " gone ", i), fmt.Sprint(" stays ", i)) + "</w:p>"
		body += "<w:p>" + fmt.Sprintf(deletion+wordRun, words, fmt.Sprint(" holds ", i)) + "</w:p>"
		reply += fmt.Sprintf(`[1](cite:/a.docx "gone %[1]d") [2](cite:/a.docx "stays %[1]d") [3](cite:/a.docx "holds %[1]d") `, i)
	}
	p := startServer(t, servertest.NewModel(t, servertest.Say(reply), servertest.Say(reply)))
	id := p.NewConversation()
	p.Upload(id, "/a.docx", wordFile(t, body))
	p.ask(id, "Go.", "completed")
	var citations []event.Citation
	for _, e := range p.Events(id) {
		if message, ok := e.Data.(*event.AssistantMessage); ok {
			citations = message.Citations
		}
	}
	same(t, len(citations), 18)
	for _, c := range citations {
		if gone := strings.HasPrefix(c.Quote, "gone"); c.Verified == gone || gone && c.Removed != "deleted" {
			t.Errorf("%q: verified is %v, removed is %q", c.Quote, c.Verified, c.Removed)
		}
	}
}
