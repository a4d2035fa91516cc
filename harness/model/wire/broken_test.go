package wire_test

import (
	"net/http"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/chat"
	wt "github.com/werkbank/werkbank/harness/model/wiretest"
)

func endingWith(reason string) http.HandlerFunc {
	return wt.Events(`{"choices":[{"delta":{"content":"The total is 1"},"finish_reason":"`+reason+`"}]}`, "[DONE]")
}

func TestAReplyThatWasCutIsNeitherWholeNorFree(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"DeepSeek without resources":   endingWith("insufficient_system_resource"),
		"Gemini with a malformed call": endingWith("function_call_filter: MALFORMED_FUNCTION_CALL"),
		"half of the first event":      wt.Answer(200, `data: {"choices":[{"del`),
		"half of a plain answer":       wt.Answer(200, `{"choices":[{"mess`, "Content-Length", "1000"),
		"Ollama quoting the model":     wt.Answer(500, wt.Said(`error parsing tool call: raw='{"content":"The credit balance is`)),
		"llama.cpp quoting the model":  wt.Answer(500, wt.Said(`Failed to parse input at pos 12: the input is too long`)),
	} {
		t.Run(name, func(t *testing.T) {
			failure := wt.Fail(t, chat.New(wt.Serve(t, answer).Config))
			if !failure.Transient || !failure.Begun || failure.Overflow {
				t.Errorf("got %#v", failure)
			}
		})
	}
}

func TestAFilterThatGivesItsReasonIsARefusal(t *testing.T) {
	client := chat.New(wt.Serve(t, endingWith("content_filter: RECITATION")).Config)
	wt.Equal(t, wt.Complete(t, client, wt.Ask()).Stop, model.Refusal)
}
