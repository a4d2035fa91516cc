package servertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const bytesPerToken = 4

// object spells the wire format out, so that it shares no types with the client under test.
type object = map[string]any

type stream struct {
	w      http.ResponseWriter
	number int
}

func (s stream) reply(reply Reply, promptBytes int, gone <-chan struct{}, count func(input, output int)) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	s.delta(object{"role": "assistant"}, nil)
	s.words("reasoning_content", reply.Reasoning)
	s.words("content", reply.Text)
	if reply.Hold != nil {
		reply.Hold.wait(gone)
	}
	if reply.Break {
		count(0, 0)
		return
	}
	s.words("content", reply.Rest)
	finish := "stop"
	for i, call := range reply.Calls {
		finish = "tool_calls"
		s.delta(object{"tool_calls": []object{{
			"index": i, "id": fmt.Sprintf("call_%d_%d", s.number, i), "type": "function",
			"function": object{"name": call.Name, "arguments": call.Arguments},
		}}}, nil)
	}
	if reply.CutOff {
		finish = "length"
	}
	s.delta(object{}, finish)
	input, output := cmp.Or(reply.PromptTokens, promptBytes/bytesPerToken), 1+len(reply.Text+reply.Rest)/bytesPerToken
	count(input, output)
	s.chunk([]object{}, object{"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output})
	fmt.Fprint(s.w, "data: [DONE]\n\n")
}

func (s stream) words(field, text string) {
	for word := range strings.SplitAfterSeq(text, " ") {
		if word != "" {
			s.delta(object{field: word}, nil)
		}
	}
}

func (s stream) delta(delta object, finish any) {
	s.chunk([]object{{"index": 0, "delta": delta, "finish_reason": finish}}, nil)
}

func (s stream) chunk(choices []object, usage object) {
	raw, _ := json.Marshal(object{
		"id": fmt.Sprint("reply_", s.number), "object": "chat.completion.chunk", "created": 1, "model": ModelName,
		"choices": choices, "usage": usage,
	})
	fmt.Fprintf(s.w, "data: %s\n\n", raw)
	_ = http.NewResponseController(s.w).Flush() // the client may have hung up
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"error": object{"message": message}})
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
