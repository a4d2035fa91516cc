package providertest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"
)

// Mistral refuses unknown fields, foreign call ids and a user's message after a result, and streams its thinking as parts of the content.
func Mistral(t *testing.T, steps, window int) *Provider {
	p := newProvider(t, steps)
	p.get("/v1/models", fmt.Sprintf(`{"data":[{"id":"m","max_context_length":%d},{"id":"other"}]}`, window))
	validID := regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)
	p.post("/v1/chat/completions", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		forbid := func(field string) http.HandlerFunc {
			return p.refuse(http.StatusUnprocessableEntity, `{"object":"error","message":`+
				`{"detail":[{"type":"extra_forbidden","loc":["body","`+
				field+`"],"msg":"Extra inputs are not permitted"}]},"type":"invalid_request_error"}`)
		}
		refuse := func(message string) http.HandlerFunc {
			return p.refuse(http.StatusBadRequest, `{"object":"error","message":`+quoted(message)+`,"type":"invalid_request_error"}`)
		}
		if body.Get("stream_options").Exists() {
			return forbid("stream_options")
		}
		if tokensOf(body) > window {
			return refuse(fmt.Sprintf("Prompt contains %d tokens, too large for model with %d maximum context length",
				tokensOf(body), window))
		}
		previous := ""
		for _, message := range body.Get("messages").Array() {
			role, id := message.Get("role").Str, message.Get("tool_call_id")
			switch {
			case message.Get("reasoning").Exists(), message.Get("reasoning_content").Exists():
				return forbid("reasoning_content")
			case role == "user" && previous == "tool":
				return refuse("Unexpected role 'user' after role 'tool'")
			case id.Exists() && !validID.MatchString(id.Str):
				return refuse("Tool call id was " + id.Str + " but must be a-z, A-Z, 0-9, with a length of 9.")
			}
			previous = role
		}
		return p.chatReply(body, `"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":""}]`,
			"abcde%04d")
	})
	return p
}

// DeepSeek thinks nothing, and wants reasoning_content back on every reply all the same.
func DeepSeek(t *testing.T, steps int) *Provider {
	p := newProvider(t, steps)
	p.post("/v1/chat/completions", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		for _, message := range body.Get(`messages.#(role=="assistant")#`).Array() {
			if message.Get("reasoning_content").Type != gjson.String {
				return p.refuse(http.StatusBadRequest, Said("The `reasoning_content` in the thinking mode must be passed back to the API."))
			}
		}
		return p.chatReply(body, `"role":"assistant","content":null,"reasoning_content":""`, "call_%d")
	})
	return p
}

// Azure has a reasoning model, which takes tools by the Responses protocol alone. Its URL ends in /openai/v1.
func Azure(t *testing.T, steps int) *Provider {
	p := newProvider(t, steps)
	p.post("/openai/v1/chat/completions", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		if body.Get("tools").Exists() {
			return p.refuse(http.StatusBadRequest,
				Said("Function tools with reasoning_effort are not supported for m in /v1/chat/completions. "+
					"Please use /v1/responses instead."))
		}
		return p.chatReply(body, `"role":"assistant"`, "call_%d")
	})
	p.post("/openai/v1/responses", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		item := `{"type":"message","content":[{"text":"done"}]}`
		if name, arguments, number := p.next(body); name != "" {
			item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%q,"arguments":%s}`, number, name, quoted(arguments))
		}
		return Events(`{"type":"response.completed","response":{"status":"completed","output":[` + item + `]}}`)
	})
	return p
}

// Capped is OpenAI's Chat Completions for an account with a cap on its tokens a minute.
func Capped(t *testing.T, steps, tokensPerMinute int) *Provider {
	p := newProvider(t, steps)
	p.post("/v1/chat/completions", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		if tokensOf(body) > tokensPerMinute {
			return p.refuse(http.StatusTooManyRequests, fmt.Sprintf(`{"error":{"code":"rate_limit_exceeded",`+
				`"message":"Request too large for m `+
				`in organization org-1 on tokens per min (TPM): Limit %d, Requested %d."}}`, tokensPerMinute, tokensOf(body)))
		}
		return p.chatReply(body, `"role":"assistant"`, "call_%d")
	})
	return p
}

// Anthropic is Claude behind a gateway that wants x-api-key. It shows its thinking only if asked to,
// and binds each thinking block to all that came before it.
func Anthropic(t *testing.T, steps int) *Provider {
	p := newProvider(t, steps)
	p.post("/v1/messages", func(r *http.Request, body gjson.Result) http.HandlerFunc {
		if r.Header.Get("X-Api-Key") == "" || r.Header.Get("Anthropic-Version") == "" {
			return p.refuse(http.StatusUnauthorized, Said("x-api-key header is required"))
		}
		prefix := sha256.New()
		fmt.Fprint(prefix, body.Get("system.#.text").Raw, body.Get("tools.#.name").Raw)
		for _, block := range body.Get("messages.#.content|@flatten").Array() {
			if block.Get("type").Str == "thinking" && block.Get("signature").Str != fmt.Sprintf("%x", prefix.Sum(nil)) {
				return p.refuse(http.StatusBadRequest,
					Said("messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation."))
			}
			fmt.Fprint(prefix, block.Get("[type,text,signature,id,input,content]").Raw)
		}
		thinking := ""
		if body.Get("thinking.display").Str == "summarized" {
			thinking = "hm"
		}
		block, reason := `{"type":"text","text":"done"}`, "end_turn"
		if name, arguments, number := p.next(body); name != "" {
			block, reason = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":%s}`, number, name, arguments), "tool_use"
		}
		return Events(
			fmt.Sprintf(`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":%q,"signature":"%x"}}`,
				thinking, prefix.Sum(nil)),
			`{"type":"content_block_start","index":1,"content_block":`+block+`}`,
			fmt.Sprintf(`{"type":"message_delta","delta":{"stop_reason":%q},"usage":{"input_tokens":%d,"output_tokens":9}}`,
				reason, tokensOf(body)),
			`{"type":"message_stop"}`)
	})
	return p
}
