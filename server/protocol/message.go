package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session"
)

// Message is a message in either protocol. Its content is a string, or a list of parts.
type Message struct {
	ID      string          `json:"id,omitempty"`
	Role    string          `json:"role"`
	Content json.RawMessage `json:"content,omitempty"`
}

// part has the fields of both protocols' parts, but for a file's data, which read has taken out.
type part struct {
	Type, Text string
	Source     struct{ Type, MimeType string }
	Metadata   json.RawMessage // AG-UI allows any value
	File       struct{ Filename string }
}

// member returns a member of a JSON object. Any other value has none.
func member(value json.RawMessage, name string) json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(value, &members)
	return members[name]
}

// textOf returns a JSON string, and "" for any other value.
func textOf(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text)
	return text
}

type attachment struct {
	path string
	*blob
}

// said is what a message holds.
type said struct {
	id, role, text string
	files          []attachment
}

func (s said) isReply() bool  { return s.role == "assistant" }
func (s said) isSystem() bool { return s.role == "system" || s.role == "developer" }

func (s said) fileSums() (sums []string) {
	for _, file := range s.files {
		sums = append(sums, fmt.Sprintf("%x", file.sum))
	}
	return sums
}

func readMessages(messages []Message, files blobs) (all []said, err error) {
	for i, message := range messages {
		s := said{id: message.ID, role: message.Role}
		if !slices.Contains([]string{"system", "developer", "user", "assistant"}, s.role) {
			all = append(all, said{role: s.role})
			continue
		}
		var parts []part
		if len(message.Content) > 0 && json.Unmarshal(message.Content, &s.text) != nil && json.Unmarshal(message.Content, &parts) != nil {
			return nil, fault.New(fault.Invalid, "messages[%d].content must be a string or a list of parts.", i)
		}
		for j, p := range parts {
			data := files[fmt.Sprintf("/messages/%d/content/%d", i, j)]
			switch {
			case p.Type == "text" || s.role != "user":
				s.text = strings.TrimSpace(s.text + "\n\n" + p.Text)
			case data != nil && (cmp.Or(p.Source.Type, "data") == "data" || data.mediaType != ""): // a handle may look like base64
				s.files = append(s.files, attachment{p.path(data), data})
			default:
				return nil, fault.New(fault.Invalid, "messages[%d] has a part of the type %.40q that holds no data in base64. "+
					"Send the file itself: the server fetches no address.", i, p.Type)
			}
		}
		all = append(all, s)
	}
	return all, nil
}

// path is where a part's file is stored.
func (p part) path(data *blob) string {
	name := fmt.Sprintf("file-%x", data.sum[:4])
	if extensions, _ := mime.ExtensionsByType(cmp.Or(data.mediaType, p.Source.MimeType)); len(extensions) > 0 {
		name += extensions[len(extensions)-1]
	}
	name = cmp.Or(p.File.Filename, textOf(member(p.Metadata, "filename")), name)
	return "/uploads/" + path.Base(strings.ReplaceAll(name, `\`, "/"))
}

// split parts the user's messages that nothing has answered yet from the others.
// Instructions, and AG-UI's activities, may stand among or after them.
func split(all []said) (history, news []said) {
	at := len(all)
	for at > 0 && (all[at-1].role == "user" || all[at-1].role == "activity" || all[at-1].isSystem()) {
		at--
	}
	history = slices.Clone(all[:at])
	for _, s := range all[at:] {
		if s.role == "user" {
			news = append(news, s)
		} else {
			history = append(history, s)
		}
	}
	return history, news
}

// send stores the files of some messages, and makes one command of them. history is what the conversation does not know yet.
func send(conversation *session.Conversation, id string, history, news []said) (loop.Command, error) {
	command := loop.Command{Type: "send", ID: id}
	var earlier, texts []string
	for i, s := range slices.Concat(history, news) {
		if i >= len(history) {
			texts = append(texts, s.text)
		} else if s.text != "" {
			earlier = append(earlier, "<"+s.role+">\n"+s.text+"\n</"+s.role+">")
		}
		for _, file := range s.files {
			if slices.Contains(command.Files, file.path) {
				file.path = fmt.Sprintf("/uploads/%d/%s", len(command.Files)+1, path.Base(file.path))
			}
			stored, err := conversation.PutFile(file.path, bytes.NewReader(file.content), "")
			if err != nil {
				return command, err
			}
			command.Files = append(command.Files, stored.Path)
		}
	}
	if len(earlier) > 0 {
		texts = slices.Concat([]string{"What came before this message:"}, earlier, texts)
	}
	command.Text = strings.TrimSpace(strings.Join(texts, "\n\n"))
	return command, nil
}
