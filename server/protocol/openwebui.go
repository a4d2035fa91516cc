package protocol

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// What Open WebUI adds to Chat Completions. Its backend has it in utils/headers.py, utils/middleware.py and config.py.

// savedChatID does not match the id of a temporary chat or a channel, which several chats share, or a placeholder that was not filled in.
var savedChatID = regexp.MustCompile(`^[\w-]+$`)

// chatID is what the client calls this chat and no other, or "".
func chatID(header http.Header) string {
	id := header.Get("X-OpenWebUI-Chat-Id")
	if !savedChatID.MatchString(id) || id == "local" {
		return ""
	}
	return id
}

// endUser tells apart the people for whom a client uses one token. It grants nothing, so it need not be verified.
func endUser(header http.Header, request completionRequest) string {
	var token struct{ Sub string }
	if parts := strings.Split(header.Get("X-OpenWebUI-User-Jwt"), "."); len(parts) == 3 {
		claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(claims, &token) // what cannot be read names nobody
	}
	return cmp.Or(header.Get("X-OpenWebUI-User-Id"), token.Sub, textOf(request.User), textOf(member(request.User, "id")))
}

// taskOpenings begin the default templates of those tasks that quote no <chat_history>.
var taskOpenings = []string{
	"Your task is to reflect the speaker's likely facial expression",
	"You have been provided with a set of responses from various models",
	"### Task:\nSummarize the conversation history that will be compacted",
	"### Task:\nSummarize the conversation above that will be compacted",
}

// isTask reports whether a request is the client's own, as for a title, tags or search queries, and no message of a person's.
// Unless it is set up to say so in a header, only its template tells.
func isTask(header http.Header, request completionRequest, history, news []said) bool {
	if task := header.Get("X-OpenWebUI-Task"); task != "" && task != "{{TASK}}" {
		return true
	}
	if task := textOf(member(request.Metadata, "task")); strings.HasSuffix(task, "_generation") || task == "function_calling" {
		return true
	}
	text := strings.TrimSpace(news[len(news)-1].text)
	if slices.ContainsFunc(taskOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }) {
		return true
	}
	if request.Stream || len(news) > 1 || len(news[0].files) > 0 || slices.ContainsFunc(history, said.isReply) {
		return false
	}
	beforeDocuments, _, _ := strings.Cut(text, "<context>")
	if strings.HasPrefix(text, "### Task:") && strings.Contains(beforeDocuments, "<chat_history>") {
		return true
	}
	return slices.ContainsFunc(history, func(s said) bool {
		return strings.Contains(s.text, "Available Tools: ") &&
			strings.Contains(s.text, "Your task is to choose and return the correct tool")
	})
}

var (
	quotedQuery     = regexp.MustCompile(`(?s)^\s*<user_query>(.*?)</user_query>`)
	codeInterpreter = regexp.MustCompile(`\n#### (?:Tools Available\s+1\. \*\*Code Interpreter\*\*|Code Interpreter\s+You have access)`)
)

// typed is what the person wrote. Retrieved passages are put before it, and instructions after it, only while it is the last message.
func typed(text string) string {
	const contextEnd = "</context>"
	end := strings.LastIndex(text, contextEnd)
	if end >= 0 && (strings.HasPrefix(text, "### Task:") || strings.Contains(text[:end], "<source id=")) {
		text = text[end+len(contextEnd):]
		if query := quotedQuery.FindStringSubmatch(text); query != nil {
			text = query[1]
		}
	}
	if at := codeInterpreter.FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	return text
}

// decoration is what a client adds to a reply or takes from it: folded blocks, reasoning, and the numbers of sources.
var decoration = regexp.MustCompile(`(?is)<details[\s>].*?</details>` +
	`|<(?:think|thinking|reason|reasoning|thought)>.*?</(?:think|thinking|reason|reasoning|thought)>` +
	`|<\|begin_of_thought\|>.*?<\|end_of_thought\|>|◁think▷.*?◁/think▷|<\|(?:begin|end)_of_solution\|>` +
	`|\[\d+(?:, ?\d+)*\]`)

// undecorated is what stays the same of a reply when it is sent back.
func undecorated(reply string) string {
	bare := strings.Join(strings.Fields(decoration.ReplaceAllString(reply, "")), "")
	return cmp.Or(bare, strings.TrimSpace(reply)) // a reply such as [1, 2] is all that there is to tell it by
}
