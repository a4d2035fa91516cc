package provider

import (
	"cmp"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// rateLimit is what a refusal says of the account's limits. Providers put that into headers, into fields, or into words alone.
type rateLimit struct {
	wait            time.Duration
	tokensPerMinute int
	usedUp          bool // the quota is a day's, or zero
}

// The patterns are compiled on first use, because every child process starts this binary anew. They are for lower case.
var (
	waitPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:try again|retry|wait)(?: in| after)? (?:((?:[\d.]+(?:ms|s|m|h))+)\b|([\d.]+) ?(second|minute))`)
	})
	tokenCapPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\(i?tpm\): limit (\d+)|of ([\d,]+) input tokens per minute`) // OpenAI and Groq; Anthropic
	})
)

// rateLimitIn reads an error's message, and its details if they are in Google's form.
func rateLimitIn(details gjson.Result, message string) (limit rateLimit) {
	words := strings.ToLower(message)
	if match := tokenCapPattern().FindStringSubmatch(words); match != nil {
		limit.tokensPerMinute = parseCount(match[1] + match[2])
	}
	limit.wait = waitIn(words)
	for _, detail := range details.Array() {
		if delay, err := time.ParseDuration(detail.Get("retryDelay").Str); err == nil {
			limit.wait = max(limit.wait, delay) // the field is rounded down, and the words are not
		}
		for _, violation := range detail.Get("violations").Array() {
			id, value := violation.Get("quotaId").Str, violation.Get("quotaValue")
			limit.usedUp = limit.usedUp || strings.Contains(id, "PerDay") || value.Exists() && value.Int() == 0
			if strings.Contains(id, "InputToken") && strings.Contains(id, "PerMinute") {
				limit.tokensPerMinute = int(value.Int())
			}
		}
	}
	return limit
}

func waitIn(words string) time.Duration {
	match := waitPattern().FindStringSubmatch(words)
	switch {
	case match == nil:
		return 0
	case match[3] == "second":
		return parseWait(match[2], time.Second)
	case match[3] == "minute":
		return parseWait(match[2], time.Minute)
	}
	wait, _ := time.ParseDuration(match[1]) // 0 leaves the wait to us
	return wait
}

func (l *rateLimit) readHeader(header http.Header) {
	l.wait = cmp.Or(retryAfter(header), l.wait)
	l.tokensPerMinute = cmp.Or(l.tokensPerMinute, parseCount(header.Get("X-Ratelimit-Limit-Tokens")))
}

func retryAfter(header http.Header) time.Duration {
	if wait := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); wait > 0 {
		return wait
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return parseWait(header.Get("Retry-After"), time.Second)
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock, which may differ from ours
	if err != nil {
		now = time.Now()
	}
	return max(date.Sub(now), 0)
}

func parseWait(text string, unit time.Duration) time.Duration {
	count, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(count) || count <= 0 {
		return 0
	}
	return time.Duration(min(count*float64(unit), float64(365*24*time.Hour)))
}

// parseCount reads a count such as 131,072. Anything else is 0.
func parseCount(text string) int {
	count, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	if err != nil {
		return 0
	}
	return max(count, 0)
}
