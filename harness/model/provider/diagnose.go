package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/model"
)

// statusOverloaded is Anthropic's own.
const statusOverloaded = 529

func (e *endpoint) explainRefusal(r *refusal) *model.Error {
	failure := e.diagnose(r)
	if said := e.quote(r.message); said != "" {
		failure.Message += " " + fmt.Sprintf(`The server said: "%s"`, said)
	}
	if failure.Transient {
		failure.RetryAfter = r.limit.wait
	}
	return failure
}

func (e *endpoint) diagnose(r *refusal) *model.Error {
	words := strings.ToLower(r.code + " " + r.message)
	says := func(phrases ...string) bool { return containsAny(words, phrases) }
	host, name := e.base.Host, e.config.Name
	limited := r.status == http.StatusTooManyRequests || says("rate_limit", "too_many_requests")
	unavailable := r.status == http.StatusBadGateway || r.status == http.StatusServiceUnavailable || r.status == statusOverloaded
	switch {
	case r.status/100 == 3:
		return final("The server at %s redirects to %s, which is not followed, so that the key goes nowhere else. "+
			"If you trust that address, put it in the URL.", host, cmp.Or(e.quote(r.location), "another address"))
	case r.unfinished, says("error parsing tool call", "failed to parse input at pos"):
		// Ollama and llama.cpp go on to quote the model, whose words must not be taken for the server's.
		failure := transient("The server at %s could not finish the model's reply.", host)
		failure.Begun = true
		return failure
	case r.status == http.StatusPaymentRequired, says(spendCapPhrases...):
		return final("The account at %s has no credit left, or has reached its spending limit. Add credit or raise the limit.", host)
	case r.limit.usedUp:
		return final("The account at %s has no quota left for this model today. Raise the quota, or choose another model.", host)
	case r.status == http.StatusUnauthorized && e.config.Key == "":
		return final("The server at %s needs an API key. Enter one.", host)
	case r.status == http.StatusUnauthorized, says("invalid_api_key", "authentication_error", "api key not valid", "valid api key"):
		return final("The server at %s does not accept the API key. Check that it is whole, current and from this provider.", host)
	case says("request too large") && says("tokens per min") && r.limit.tokensPerMinute > 0:
		failure := final("The request is larger than the %d tokens a minute that the account at %s may use.", r.limit.tokensPerMinute, host)
		failure.Overflow, failure.TokensPerMinute = true, r.limit.tokensPerMinute
		return failure
	case says("context size has been exceeded"): // llama.cpp and LM Studio, whose slots can share one window
		failure := overflow(0)
		failure.Contended = true
		return failure
	case !limited && (r.status == http.StatusRequestEntityTooLarge || says(overflowPhrases...)):
		return overflow(cmp.Or(max(r.window, 0), namedWindow(words)))
	case says("does not support tools", "support tool use", "tool calling is not supported", "--enable-auto-tool-choice", "--jinja"):
		return final("The model %q cannot call tools on this server. Choose one that can, or switch tool calls on in the server.", name)
	case says("model_not_found", "deploymentnotfound"), r.status/100 == 4 && unknownModel().MatchString(strings.ToLower(r.message)):
		return final("The server at %s has no model %q for you. Choose one from its list, or install it there.", host, name)
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed,
		says("unexpected endpoint"): // LM Studio says so with a 200
		failure := final("The server at %s has no model API at this URL. %s", host, e.urlAdvice())
		failure.NoAPI = true
		return failure
	case r.status == http.StatusForbidden:
		return final("The server at %s denies access (HTTP 403). Check what the API key is allowed to use.", host)
	case limited:
		failure := busy("The server at %s is limiting the rate of requests.", host)
		failure.TokensPerMinute = r.limit.tokensPerMinute
		return failure
	case says("jinja exception", "rendering prompt with jinja", "image input is not supported"): // llama.cpp says so with a 500
		return final("The model %q cannot take this request.", name)
	case r.status == 0 && says("overloaded", "slow_down"):
		return busy("The server at %s is overloaded.", host)
	case r.status == 0 && says("invalid_", "_policy"):
		return final("The server at %s refused the request.", host)
	case r.status == 0:
		return transient("The server at %s failed while it was answering.", host)
	case unavailable:
		return busy("The server at %s is busy or failing (HTTP %d).", host, r.status)
	case r.status >= 500 && r.status != http.StatusNotImplemented, r.status == http.StatusRequestTimeout, r.status == http.StatusConflict:
		// One request may be the cause of these, so they hold up no other.
		return transient("The server at %s is busy or failing (HTTP %d).", host, r.status)
	case r.page:
		return final("The server at %s answered with a web page (HTTP %d), not as a model API. %s", host, r.status, e.urlAdvice())
	}
	return final("The server at %s refused the request (HTTP %d).", host, r.status)
}

// Most of these come with a 429, but no wait helps.
var spendCapPhrases = []string{
	"insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded", "billing_hard_limit", // OpenAI
	"credit balance", "billing_error", "api usage limits", // Anthropic, which has a spend_limit too
	"spending cap", "spend cap", "spending limit", "credits are depleted", // Gemini, xAI
}

var overflowPhrases = []string{
	"context_length_exceeded", "maximum context length", "exceeds the context", // OpenAI, vLLM, OpenRouter, Mistral, DeepSeek
	"maximum model length", "context length is only", // vLLM
	"exceed_context_size_error", "exceeds the available context size", // llama.cpp
	"greater than the context length", ">= n_ctx", "context length of only", // LM Studio
	"longer than the context length",             // Ollama
	"prompt is too long", "exceed context limit", // Anthropic
	"input is too long",                    // Bedrock
	"exceeds the maximum number of tokens", // Gemini
	"maximum prompt length is",             // xAI
	"reduce the length of the messages",    // Groq
}

// The patterns are compiled on first use, because every child process starts this binary anew.
var (
	unknownModel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^model: |\bmodels?[ /]\S* ?(is |was )?(not found|does not exist)|` +
			`(unknown|invalid|no such|not a valid) model`)
	})
	windowPattern = sync.OnceValue(func() *regexp.Regexp {
		before := []string{
			`(?:context|prompt) length (?:is|of)(?: only)?`, `model length of`, `configured limit of`, `context size`, `tokens allowed`,
			`tokens >`, `\+ \d+ >`, `n_ctx:?`, `too large for model with`,
		}
		return regexp.MustCompile(`(?:` + strings.Join(before, "|") + `) \(?(\d+(?:,\d{3})*)`)
	})
)

func namedWindow(words string) int {
	if match := windowPattern().FindStringSubmatch(words); match != nil {
		return parseCount(match[1])
	}
	return 0
}

func overflow(window int) *model.Error {
	size := ""
	if window > 0 {
		size = fmt.Sprintf(" of %d tokens", window)
	}
	failure := final("The conversation is larger than the model's context window%s. Start a new one, or use a larger window.", size)
	failure.Overflow, failure.Window = true, window
	return failure
}
