package server_test

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

// The shapes of Open WebUI's templates, with their guidelines left out.
const (
	ragTemplate = "### Task:\nRespond to the user query using the provided context.\n\n" +
		"<context>\n<source id=\"1\" name=\"a.pdf\">%s</source>\n</context>\n"
	codeTemplate = "\n\n#### Code Interpreter\n\nYou have access to a Python code interpreter."
	taskTemplate = "### Task:\n%s\n### Chat History:\n<chat_history>\nUSER: %s\nASSISTANT: done\n</chat_history>"
)

type webUIMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

// webUIChat keeps a chat as Open WebUI does: the messages as they were typed and shown, without what it adds to a request.
type webUIChat struct {
	p        *program
	header   []string
	system   string
	messages []webUIMessage
}

func (p *program) webUIChat(id string) *webUIChat {
	if id == "" {
		return &webUIChat{p: p}
	}
	return &webUIChat{p: p, header: []string{"X-OpenWebUI-Chat-Id", id, "X-OpenWebUI-User-Id", "u1", "X-OpenWebUI-Task", ""}}
}

func (c *webUIChat) request(sent any) string {
	messages := append(slices.Clone(c.messages), webUIMessage{"user", sent})
	if c.system != "" {
		messages = slices.Insert(messages, 0, webUIMessage{"system", c.system})
	}
	return `{"stream": true, "model": "advanced", "messages": ` + jsonText(messages) + `}`
}

// send sends a message in another form than it keeps, and returns the conversation.
func (c *webUIChat) send(kept, sent any) string {
	c.p.t.Helper()
	answer := c.p.Do("POST", "/v1/chat/completions", c.request(sent), c.header...)
	answer.expect(c.p.t, 200, "data: ")
	var reply strings.Builder
	for line := range strings.Lines(answer.Body) {
		if data, ok := strings.CutPrefix(line, "data: {"); ok {
			for _, choice := range decode[struct {
				Choices []struct{ Delta struct{ Content string } }
			}](c.p.t, "{"+data).Choices {
				reply.WriteString(choice.Delta.Content)
			}
		}
	}
	c.messages = append(c.messages, webUIMessage{"user", kept}, webUIMessage{"assistant", strings.TrimSpace(reply.String())})
	return answer.Header.Get("X-Werkbank-Conversation")
}

func (c *webUIChat) say(content any) string { return c.send(content, content) }

func (c *webUIChat) setReply(text string) { c.messages[len(c.messages)-1].Content = text }

func (p *program) conversationCount() int {
	return len(decode[struct{ Conversations []any }](p.t, p.Do("GET", "/api/v1/conversations", "").Body).Conversations)
}

func TestOpenWebUIGoesOnInTheSameWorkspace(t *testing.T) {
	t.Parallel()
	for name, chatID := range map[string]string{"by its words": "", "by its id": "0b9c6f1e-52d7", "temporary": "temporary:socket"} {
		t.Run(name, func(t *testing.T) {
			model := servertest.NewModel(t, write("/first.md", "1"), servertest.Say("<think>Hm.</think>\nIt is 30 days [1].\n"))
			p := startServer(t, model)
			chat := p.webUIChat(chatID)
			chat.system = "It is Monday, 09:00."
			id := chat.send("How long?", fmt.Sprintf(ragTemplate, "Net 30")+"\nHow long?")
			holds(t, last(model.Steps()).Text(), "Net 30", "Monday")

			chat.setReply("<details type=\"reasoning\" done=\"true\">\n<summary>Thought</summary>\n> Hm.\n</details>\nIt is 30 days.")
			chat.system = "It is Tuesday, 10:15."
			same(t, chat.send("Plot it.", "Plot it."+codeTemplate), id)
			holds(t, last(model.Steps()).Text(), "Tuesday")

			chat.setReply("As I have corrected it.")
			same(t, chat.send("Why?", fmt.Sprintf(ragTemplate, "Clause 4")+"\n<user_query>\nWhy?\n</user_query>\n\nWhy?"), id)
			holds(t, last(model.Steps()).Text(), "As I have corrected it.")
			same(t, strings.Count(last(model.Steps()).Text(), "Tuesday, 10:15"), 1)

			model.Add(servertest.Reply{Status: 400})
			same(t, chat.say("Fail."), id)
			p.Kill()
			p.Start()
			model.Add(write("/withdrawn.md", "2"), servertest.Say("Withdrawn."))
			same(t, chat.say("Write more."), id)
			same(t, p.conversationCount(), 1)

			chat.messages = chat.messages[:len(chat.messages)-2] // regenerate
			fork := chat.say("Write more.")
			holds(t, last(model.Steps()).Text(), "Clause 4", "!Withdrawn.")
			same(t, strings.Join(p.filePaths(fork), " "), "/first.md")
			same(t, chat.say("Thanks."), fork)

			chat.messages = chat.messages[:2] // edit the second message
			edited := chat.say("Tabulate it.")
			holds(t, last(model.Steps()).Text(), "Net 30", "!Plot it.")
			same(t, strings.Join(p.filePaths(edited), " "), "/first.md")
			same(t, strings.Join(p.filePaths(id), " "), "/first.md /withdrawn.md")
		})
	}
}

func TestOpenWebUIWithAChatIDMayRewriteAnything(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Say("One."), servertest.Say("Two."), servertest.Say("Three."), servertest.Reply{Text: "Half of ", Hold: hold, Rest: "it."})
	p := startServer(t, model)
	chat := p.webUIChat("c1")
	id := chat.say("First.")
	chat.setReply("Edited.")
	same(t, chat.send("Second.", "A template of our own.\nSecond."), id)
	chat.messages, chat.system = chat.messages[2:], "[CONVERSATION SUMMARY]\nA start."
	same(t, chat.say("Third."), id)

	marks := func() int { return strings.Count(jsonText(p.rawEvents(id)), "conversation.aliased") }
	request, err := http.NewRequestWithContext(patient(t), "POST", p.URL+"/v1/chat/completions", strings.NewReader(chat.request("Fourth.")))
	must(t, err)
	request.Header = p.header(chat.header...)
	answer, err := http.DefaultClient.Do(request)
	must(t, err)
	_, err = bufio.NewReader(answer.Body).ReadString('\n')
	must(t, err)
	receive(t, hold.Reached(), "half a reply")
	must(t, answer.Body.Close()) // the stop button
	eventually(t, "the stopped turn's mark", func() bool { return marks() == 4 })
	hold.Release()
	chat.messages = append(chat.messages, webUIMessage{"user", "Fourth."}, webUIMessage{"assistant", "Ha"})
	same(t, chat.say("Fifth."), id)
}

func TestOpenWebUIsChatsNeverMeet(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	jwt := func(claims string) []string {
		return []string{"X-OpenWebUI-User-Jwt", "h." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".s"}
	}
	for name, pair := range map[string][2]*webUIChat{
		"ids":            {p.webUIChat("c1"), p.webUIChat("c2")},
		"people":         {{p: p, header: []string{"X-OpenWebUI-User-Id", "u1"}}, {p: p, header: []string{"X-OpenWebUI-User-Id", "u2"}}},
		"signed people":  {{p: p, header: jwt(`{"sub": "u1"}`)}, {p: p, header: jwt(`{"sub": "u2"}`)}},
		"system prompts": {{p: p, system: "You serve sales."}, {p: p, system: "You serve legal."}},
		"tokens":         {p.webUIChat("c3"), p.colleague("member").webUIChat("c3")},
	} {
		first, second := pair[0].say(name), pair[1].say(name)
		if first == second || pair[0].say("More.") != first || pair[1].say("More.") != second {
			t.Errorf("chats with different %s have met, or lost their conversations", name)
		}
	}

	for i, chatID := range []string{"", "local", "temporary:socket", "{{CHAT_ID}}"} {
		question := fmt.Sprint("Summarise part ", i)
		mine, theirs := p.webUIChat(chatID), p.webUIChat(chatID)
		mine.send(question, fmt.Sprintf(ragTemplate, "My lease")+"\n"+question)
		theirs.send(question, fmt.Sprintf(ragTemplate, "Their salary")+"\n"+question)
		mine.say("More.")
		holds(t, last(model.Steps()).Text(), question, "!Their salary")
	}

	p.webUIChat("").send("Sum up.", fmt.Sprintf(ragTemplate, "Their salary")+"\nSum up.")
	switched := &webUIChat{p: p, messages: []webUIMessage{{"user", "Sum up."}, {"assistant", "What another model has said."}}}
	switched.say("More.")
	holds(t, last(model.Steps()).Text(), "another model", "!Their salary")
}

func TestOpenWebUIsTasksStartNoRun(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	member := p.colleague("member")
	task := func(agent, system, text string, header ...string) response {
		messages := jsonText([]webUIMessage{{"system", system}, {"user", text}})
		return member.Do("POST", "/v1/chat/completions", `{"model": "`+agent+`", "stream": false, "max_tokens": 1000, "messages": `+messages+`}`, header...)
	}
	const answered = `"content":"A short client."`
	for _, opening := range []string{"Generate a concise title", "Generate 1-3 broad tags", "Suggest 3-5 relevant follow-up questions",
		"Analyze the chat history", "You are an autocompletion system.", "Generate a detailed prompt"} {
		task("advanced", "", fmt.Sprintf(taskTemplate, opening, "Hello.")).expect(t, 200, answered)
	}
	task("advanced", "", "Your task is to reflect the speaker's likely facial expression through an emoji.").expect(t, 200, answered)
	task("advanced", "Available Tools: []\n\nYour task is to choose and return the correct tool(s).", "Query: Hello.").expect(t, 200, answered)
	task("advanced", "", "A template of our own.", "X-OpenWebUI-Task", "title_generation").expect(t, 200, answered)
	same(t, len(model.Requests()), 9)
	holds(t, last(model.Requests()).Body, `!"tools"`)
	holds(t, member.Do("GET", "/api/v1/usage?by=conversation", "").Body, `"key":"client"`, `"model_calls":9`, "!deleted")

	p.publish("guarded", `guardrails: [{name: secrets, scope: agent, stage: input, rule: {words: [wombat]}, action: block},
  {name: brevity, scope: agent, stage: output, rule: {words: [short]}, action: escalate}]`)
	task("guarded", "", fmt.Sprintf(taskTemplate, "A title", "A wombat.")).expect(t, 400, "blocked the message")
	same(t, len(model.Requests()), 9)
	task("guarded", "", fmt.Sprintf(taskTemplate, "A title", "Hello.")).expect(t, 400, "blocked the reply")
	same(t, member.conversationCount(), 0)

	task("advanced", "", fmt.Sprintf(ragTemplate, "<chat_history>")+"\nWhat is this?", "X-OpenWebUI-Task", "{{TASK}}").expect(t, 200, `"done"`)
	same(t, member.conversationCount(), 1)
	p.API("PATCH", "/people/member", `{"quota": {"units": 1}}`, nil)
	task("advanced", "", fmt.Sprintf(taskTemplate, "A title", "Hello.")).expect(t, 429, "quota")
}

func TestProtocolsTakePhotosWithinALimit(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	chat := p.webUIChat("")
	var before []string
	for _, size := range []int{1_700_000, 12_000_000} {
		photo := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(photo)
		image := `{"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,` + base64.StdEncoding.EncodeToString(photo) + `"}}`
		id := chat.say(decode[any](t, `[{"type": "text", "text": "What is this?"}, `+image+`]`))
		added := slices.DeleteFunc(p.filePaths(id), func(path string) bool { return slices.Contains(before, path) })
		same(t, len(added), 1)
		before = append(before, added...)
		same(t, p.Do("GET", conversationPath(id)+"/files"+added[0], "").Body == string(photo), true)
	}
	same(t, p.conversationCount(), 1)

	p.Do("POST", "/v1/chat/completions", p.webUIChat("").request(strings.Repeat("a", 3<<20))).expect(t, 413, "--max-json")
	p.Do("POST", "/v1/chat/completions", `{"messages": [`+strings.Repeat("{},", 1<<20)+`{}]}`).expect(t, 413, "--max-json")
	p.Do("POST", "/v1/chat/completions", `{"messages": [`).expect(t, 400, "not the JSON")
	post := func(body io.Reader, length int64) string {
		request, err := http.NewRequestWithContext(patient(t), "POST", p.URL+"/v1/chat/completions", body)
		must(t, err)
		request.Header, request.ContentLength = p.header(), length
		answer, err := http.DefaultClient.Do(request)
		must(t, err)
		defer answer.Body.Close()
		return bodyOf(t, answer)
	}
	unsent, sender := io.Pipe()
	defer sender.Close()
	holds(t, post(unsent, 128<<20+1), "128 MiB")
	// Of unknown length, these take half the room each, so the third is read only if the others have given theirs back.
	for range 3 {
		holds(t, post(strings.NewReader(`{"model": "oracle"`+strings.Repeat(" ", 5<<20)+`}`), -1), "does not exist")
	}
}

func TestAGUITakesAnyValueWhereItsSchemaDoes(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	for i, value := range []string{`"text"`, `7`, `true`, `[1]`, `null`, `{"input": "text", "filename": 7}`} {
		body := fmt.Sprintf(`{"threadId": "t%d", "runId": "r", "forwardedProps": %[2]s, "state": %[2]s, "messages": [
			{"id": "1", "role": "user", "content": [{"type": "text", "text": "Hello.", "metadata": %[2]s},
				{"type": "document", "source": {"type": "data", "value": "Pz8\/", "mimeType": "text/plain"}, "metadata": %[2]s}]},
			{"id": "2", "role": "activity", "activityType": "typing", "content": {}}]}`, i, value)
		answer := p.Do("POST", "/api/v1/ag-ui/advanced", body)
		answer.expect(t, 200, `"delta":"done"`)
		id := answer.Header.Get("X-Werkbank-Conversation")
		same(t, p.Do("GET", conversationPath(id)+"/files"+p.filePaths(id)[0], "").Body, "???")
	}
	const handle = `{"threadId": "t", "runId": "r", "messages": [{"role": "user", "content": [{"type": "image", "source": {"type": "file", "value": "abcd"}}]}]}`
	p.Do("POST", "/api/v1/ag-ui/advanced", handle).expect(t, 400, "Send the file itself")
}
