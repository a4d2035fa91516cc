package prompt

import (
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

const maxTitle = 120 // bytes; a longer reply is no title

// TitleRequest asks a model to name the conversation that begins with message.
func TitleRequest(message *event.UserMessage) *model.Request {
	opening := strings.Join(append([]string{message.Text}, message.Files...), "\n")
	return &model.Request{Purpose: "title", System: Title, Messages: []*model.Message{{
		Role: model.User, Text: "<message>\n" + text.Abridge(opening, 1500) + "\n</message>",
	}}}
}

// TitleOf is the title in the reply to a TitleRequest. It is empty if the reply is no title.
func TitleOf(reply *model.Reply) string {
	title := strings.Join(strings.Fields(strings.Trim(reply.Text, "\"“”„'*#`. \n")), " ")
	if reply.Stop != model.Whole || len(title) > maxTitle {
		return ""
	}
	return title
}
