package provider

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/model"
)

// Anthropic's Messages protocol, with cache breakpoints and signed thinking.

const (
	outputLimit  = 32_000 // the protocol demands one
	maxListPages = 20
)

type messagesClient struct {
	*endpoint
	maxTokens atomic.Int64 // lowered if the model turns out to allow less
}

// NewMessages returns a client for the model that config names. The URL may end in /v1 or leave it out.
func NewMessages(config Config) model.Client {
	if base, err := url.Parse(config.URL); err == nil {
		base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/v1") + "/v1"
		config.URL = base.String()
	}
	header := http.Header{"Anthropic-Version": {"2026-10-21"}}
	if config.Key != "" { // beside the bearer token, since gateways know one or the other
		header.Set("X-Api-Key", config.Key)
	}
	c := &messagesClient{endpoint: newEndpoint("messages", config, header)}
	c.maxTokens.Store(outputLimit)
	return c
}

// noAdaptiveThinking is the quirk of models before Claude 4.6, which are then left to their default.
const noAdaptiveThinking quirk = "no adaptive thinking"

func (c *messagesClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known quirkSet) (*model.Reply, error) {
		return withValidReasoning(request, staleThinking, func(history sentHistory) (*model.Reply, error) {
			decoder := &messagesDecoder{partialReply: partialReply{emit: emit}}
			return c.complete(ctx, "messages", request.Purpose, c.body(request, history, known), decoder, serverSentEvents)
		})
	}
	diagnose := func(err error) quirk {
		if limit := allowedOutput(err); limit > 0 {
			c.maxTokens.Store(limit)
			return "lower output limit"
		}
		switch {
		case mentions(err, "effort", "output_config"):
			return noEffort(request.Effort)
		case mentions(err, "thinking") && !staleThinking(err):
			return noAdaptiveThinking
		}
		return ""
	}
	return c.quirks.try(attempt, diagnose)
}

func staleThinking(err error) bool {
	return mentions(err, "`thinking` block", "`redacted_thinking` block")
}

// allowedOutput reads the model's own limit from a refusal of ours, or returns 0.
func allowedOutput(err error) (limit int64) {
	if err != nil {
		_, rest, _ := strings.Cut(err.Error(), fmt.Sprintf("max_tokens: %d > ", outputLimit))
		_, _ = fmt.Sscanf(rest, "%d", &limit) // any other error leaves it at 0
	}
	return limit
}

func (c *messagesClient) List(ctx context.Context) ([]model.Info, error) {
	var infos []model.Info
	query := url.Values{"limit": {"1000"}}
	for range maxListPages {
		var page struct {
			Data []struct {
				ID     string `json:"id"`
				Window int    `json:"max_input_tokens"`
			} `json:"data"`
			HasMore bool   `json:"has_more"`
			LastID  string `json:"last_id"`
		}
		if err := c.get(ctx, "models?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		for _, entry := range page.Data {
			infos = append(infos, model.Info{Name: entry.ID, ContextWindow: max(entry.Window, 0)})
		}
		if !page.HasMore || page.LastID == "" {
			break
		}
		query.Set("after_id", page.LastID)
	}
	return infos, nil
}
