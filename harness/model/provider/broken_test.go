package provider_test

import (
	"net/http"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func endingWith(reason string) http.HandlerFunc {
	return providertest.Events(`{"choices":[{"delta":{"content":"The total is 1"},"finish_reason":"`+reason+`"}]}`, "[DONE]")
}

func TestAReplyThatWasCutIsNeitherWholeNorFree(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"DeepSeek without resources":   endingWith("insufficient_system_resource"),
		"Gemini with a malformed call": endingWith("function_call_filter: MALFORMED_FUNCTION_CALL"),
		"half of the first event":      providertest.Answer(200, `data: {"choices":[{"del`),
		"half of a plain answer":       providertest.Answer(200, `{"choices":[{"mess`, "Content-Length", "1000"),
		"Ollama quoting the model": providertest.Answer(500,
			providertest.Said(`error parsing tool call: raw='{"content":"The credit balance is`)),
		"llama.cpp quoting the model": providertest.Answer(500,
			providertest.Said(`Failed to parse input at pos 12: the input is too long`)),
	} {
		t.Run(name, func(t *testing.T) {
			failure := providertest.Fail(t, provider.NewChat(providertest.Serve(t, answer).Config))
			if !failure.Transient || !failure.Begun || failure.Overflow {
				t.Errorf("got %#v", failure)
			}
		})
	}
}

func TestAFilterThatGivesItsReasonIsARefusal(t *testing.T) {
	client := provider.NewChat(providertest.Serve(t, endingWith("content_filter: RECITATION")).Config)
	providertest.Equal(t, providertest.Complete(t, client, providertest.Ask()).Stop, model.Refusal)
}
