package provider_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func geminiLimit(id, value string) string {
	return `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","details":[
		{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"` + id + `","quotaValue":"` + value + `"}]},
		{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"26s"}]}}]`
}

func TestLimitsInABody(t *testing.T) {
	for body, want := range map[string]model.Error{
		geminiLimit("GenerateContentInputTokensPerModelPerMinute-FreeTier", "250000"): {RetryAfter: 26 * time.Second,
			TokensPerMinute: 250_000},
		providertest.Said("Rate limit reached. Please try again in 1m30.5s. Visit"):                  {RetryAfter: 90500 * time.Millisecond},
		providertest.Said("Rate limit reached. Please try again in 20ms."):                           {RetryAfter: 20 * time.Millisecond},
		providertest.Said("Requests have exceeded token rate limit. Please retry after 60 seconds."): {RetryAfter: time.Minute},

		providertest.Said("This would exceed your organization's limit of 30,000 input tokens per minute"): {TokensPerMinute: 30_000},

		"Too many requests, wait 2 minutes":               {RetryAfter: 2 * time.Minute},
		providertest.Said("Please try again in a while."): {},
	} {
		got := *providertest.Fail(t, provider.NewChat(providertest.Serve(t, providertest.Answer(429, body)).Config))
		want.Message, want.Transient, want.Busy = got.Message, true, true
		providertest.Equal(t, got, want)
	}
}

func TestASharedWindowIsNoPlainOverflow(t *testing.T) {
	const body = `{"error":{"code":500,"message":"Context size has been exceeded.","type":"server_error"}}`
	for _, answer := range []http.HandlerFunc{providertest.Answer(500, body), providertest.Events(body)} {
		if failure := providertest.Fail(t, provider.NewChat(providertest.Serve(t, answer).Config)); !failure.Overflow ||
			!failure.Contended || failure.Window != 0 {
			t.Errorf("got %#v", failure)
		}
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, _ http.HandlerFunc) {
		for _, c := range []struct {
			status     int
			body, says string
			transient  bool
		}{
			{401, providertest.Said("Incorrect API key provided: " + key), "does not accept the API key", false},
			{400, "[" + providertest.Said("API key not valid.") + "]", "does not accept the API key", false},
			{403, strings.Repeat("x", 490) + key, "denies access", false},
			{402, "", "no credit", false},
			{429, `{"error":{"code":"insufficient_quota"}}`, "no credit", false},
			{400, providertest.Said("Your credit balance is too low"), "no credit", false},
			{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, "spending limit", false},
			{429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`, "spending limit", false},
			{400, providertest.Said("You have reached your specified workspace API usage limits."), "spending limit", false},
			{429, geminiLimit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "50"), "no quota left", false},
			{429, geminiLimit("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", "0"), "no quota left", false},
			{429, geminiLimit("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", "10"), "limiting the rate", true},
			{404, `{"error":{"code":"DeploymentNotFound"}}`, `no model "m"`, false},
			{404, providertest.Said("The model `m` does not exist or you do not have access to it."), `no model "m"`, false},
			{404, providertest.Said(`model "m" not found, try pulling it first`), `no model "m"`, false},
			{404, providertest.Said("model: m"), `no model "m"`, false},
			{404, providertest.Said("models/m is not found for API version v1main"), `no model "m"`, false},
			{400, providertest.Said("m is not a valid model ID"), `no model "m"`, false},
			{404, "404 page not found", "Check the URL", false},
			{400, providertest.Said("library/m does not support tools"), "cannot call tools", false},
			{500, providertest.Said("tools param requires --jinja flag"), "cannot call tools", false},
			{200, "\n<!doctype html><p>Sign in", "web page", false},
			{200, `{"hello":"` + key + `"}`, "did not answer as a model API", false},
			{200, `{"error":"Unexpected endpoint or method."}`, "Unexpected endpoint", false},
			{200, "", "broke off", true},
			{400, `{"object":"error","message":"bad role"}`, "bad role", false},
			{429, providertest.Said("Rate limit: prompt is too long for this minute"), "limiting the rate", true},
			{502, "<html>Bad Gateway</html>", "HTTP 502", true},
			{529, providertest.Said("Overloaded"), "Overloaded", true},
		} {
			server := providertest.Serve(t, providertest.Answer(c.status, c.body))
			server.Config.Key = key
			failure := providertest.Fail(t, newClient(server.Config))
			if !strings.Contains(failure.Message, c.says) || failure.Transient != c.transient || failure.Overflow ||
				strings.Contains(failure.Message, key[:6]) {
				t.Errorf("%d %s: got %#v", c.status, c.body, failure)
			}
		}
	})
}

func TestWrongURLs(t *testing.T) {
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	closed := httptest.NewServer(nil)
	closed.Close()

	for address, says := range map[string]string{
		plain.URL: "ends in /v1",
		strings.Replace(plain.URL, "http:", "https:", 1): "does not speak HTTPS",
		secure.URL: "not trusted",
		strings.Replace(closed.URL, "//", "//me:"+key+"@", 1) + "/" + key + "?key=" + key: "Nothing is listening",
	} {
		client := provider.NewChat(provider.Config{URL: address, Name: "m"})
		_, listing := client.List(t.Context())
		for _, err := range []error{listing, providertest.Fail(t, client)} {
			if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), key) {
				t.Errorf("%s: got %v", address, err)
			}
		}
	}
}

func TestOverflow(t *testing.T) {
	for body, window := range map[string]int{
		`{"error":{"message":"This model's maximum context length is 8192 tokens.","code":"context_length_exceeded"}}`:     8192,
		`{"error":{"code":400,"message":"try increasing it","type":"exceed_context_size_error","n_ctx":4096}}`:             4096,
		`{"error":{"message":"Too much.","code":"context_length_exceeded"}}`:                                               0,
		`{"object":"error","message":"The prompt (length 9000) is longer than the maximum model length of 2048."}`:         2048,
		providertest.Said("This endpoint's maximum context length is 131,072 tokens. However, you requested about 140000"): 131072,
		providertest.Said("prompt is too long: 210000 tokens > 200000 maximum"):                                            200000,
		providertest.Said("input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"):                   200000,
		providertest.Said("The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."):       1048576,
		`{"error":"The number of tokens to keep from the initial prompt is greater than the context length."}`:             0,
		`{"error":"Cannot truncate prompt with n_keep (5228) >= n_ctx (4096)"}`:                                            4096,
		`{"error":"the prompt is longer than the context length currently available to the model"}`:                        0,
		`{"code":"Client specified an invalid argument",` +
			`"error":"This model's maximum prompt length is 131072 but the request contains 537812 tokens."}`: 131072,
		`{"message":"Input is too long for requested model."}`:                                                   0,
		providertest.Said("Prompt contains 40000 tokens, too large for model with 32768 maximum context length"): 32768,
	} {
		failure := providertest.Fail(t, provider.NewChat(providertest.Serve(t, providertest.Answer(400, body)).Config))
		if !failure.Overflow || failure.Window != window || failure.Transient {
			t.Errorf("%s: got %#v", body, failure)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for _, c := range []struct {
		headers []string
		want    time.Duration
	}{
		{[]string{"Retry-After", "7"}, 7 * time.Second},
		{[]string{"Retry-After", "1", "Retry-After-Ms", "250.5"}, 250500 * time.Microsecond},
		{[]string{"Retry-After", "Mon, 02 Jan 2006 15:05:05 GMT", "Date", "Mon, 02 Jan 2006 15:04:05 GMT"}, time.Minute},
		{[]string{"Retry-After", "Mon, 02 Jan 2006 15:05:05 GMT"}, 0},
		{[]string{"Retry-After", "1e30"}, 365 * 24 * time.Hour},
		{[]string{"Retry-After", "NaN"}, 0},
		{[]string{"Retry-After", "-1"}, 0},
	} {
		if got := providertest.Fail(t,
			provider.NewChat(providertest.Serve(t, providertest.Answer(429, "", c.headers...)).Config)).RetryAfter; got != c.want {
			t.Errorf("%v: got %s, want %s", c.headers, got, c.want)
		}
	}
}
