package protocol

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// fingerprint is a short hash of some texts.
func fingerprint(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:10])
}

// mark describes a chat as its client has it after a reply, in hashes. It is stored as the conversation's alias.
type mark struct {
	chat        string // the same for all of a chat's turns and branches
	exchange    string // all questions and replies
	questions   string
	reply       string // the last
	system      string
	systemWords string // the same without digits, which dates and times change
	given       string // all that the conversation was given, to the letter
}

const markPrefix = "chat:"

// alias ends with the conversation's id, since one alias finds one conversation, and those with the same mark must all be found.
func (m mark) alias(conversation string) string {
	parts := []string{m.chat, m.exchange, m.questions, m.reply, m.system, m.systemWords, m.given, conversation}
	return markPrefix + strings.Join(parts, ":")
}

// parseMark returns the zero mark for an alias of another kind.
func parseMark(alias string) mark {
	f := strings.Split(strings.TrimPrefix(alias, markPrefix), ":")
	if len(f) != 8 {
		return mark{}
	}
	return mark{f[0], f[1], f[2], f[3], f[4], f[5], f[6]}
}

// chat is what a request says of the chat that it belongs to.
type chat struct {
	scope  string // chats of different scopes never meet
	named  bool   // the scope holds this chat alone
	system []said
}

func chatOf(header http.Header, request completionRequest, history []said) chat {
	id := chatID(header)
	return chat{
		scope: fingerprint(request.Model, string(request.Input), endUser(header, request), id), named: id != "",
		system: slices.DeleteFunc(slices.Clone(history), func(s said) bool { return !s.isSystem() }),
	}
}

// systemMark is a mark of the system messages alone.
func (c chat) systemMark() mark {
	var system strings.Builder
	for _, s := range c.system {
		system.WriteString(s.text + "\n")
	}
	words := strings.FieldsFunc(system.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return mark{system: fingerprint(system.String()), systemWords: fingerprint(words...)}
}

// marks has a mark, without given, at the index of each reply. A chat that has no name is known by its first exchange,
// and has no marks if that has no reply: a question alone may be anybody's.
func (c chat) marks(messages []said) map[int]mark {
	m, all := c.systemMark(), map[int]mark{}
	if c.named {
		m.chat = c.scope
	}
	for i, s := range messages {
		switch {
		case s.role == "user":
			question := fingerprint(slices.Concat(strings.Fields(typed(s.text)), s.fileSums())...)
			m.questions, m.exchange = fingerprint(m.questions, question), fingerprint(m.exchange, question)
		case s.isReply():
			reply := undecorated(s.text)
			m.reply = fingerprint(reply)
			m.exchange = fingerprint(m.exchange, "reply", m.reply)
			if m.chat == "" && m.questions != "" { // a greeting that comes before any question tells nothing
				if reply == "" {
					return nil
				}
				m.chat = fingerprint(c.scope, m.exchange)
			}
			if m.chat != "" {
				all[i] = m
			}
		}
	}
	return all
}

// givenWith is a mark's given after some more messages.
func givenWith(before string, messages []said) string {
	for _, s := range messages {
		before = fingerprint(append(s.fileSums(), before, s.role, s.text)...)
	}
	return before
}

// plainAlias is the alias that conversations were stored with before there were marks.
func plainAlias(request completionRequest, messages []said) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q", request.Model, request.Input)
	for _, s := range messages {
		fmt.Fprintf(hash, "%q%q%s", s.role, strings.Fields(s.text), strings.Join(s.fileSums(), ""))
	}
	return fmt.Sprintf("openai:%x", hash.Sum(nil)[:16])
}
