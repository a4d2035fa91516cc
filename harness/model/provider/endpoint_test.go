package provider_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

const key = "sk-very-secret"

// protocols holds, for each, a stream's opening, a piece of text and its ending.
var protocols = map[string]struct {
	client                func(provider.Config) model.Client
	opening, text, ending string
}{
	"chat": {provider.NewChat, `{"choices":[{"delta":{"role":"assistant"}}]}`,
		`{"id":"c1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":"word "},"finish_reason":null}]}`,
		"[DONE]"},
	"responses": {provider.NewResponses, `{"type":"response.created"}`,
		`{"type":"response.output_text.delta","item_id":"msg_1","output_index":0,"delta":"word "}`,
		`{"type":"response.completed"}`},
	"messages": {provider.NewMessages, `{"type":"content_block_start","content_block":{"type":"text"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"word "}}`,
		`{"type":"message_stop"}`},
}

func eachProtocol(t *testing.T, test func(t *testing.T, newClient func(provider.Config) model.Client, answer http.HandlerFunc)) {
	for name, p := range protocols {
		t.Run(name, func(t *testing.T) { test(t, p.client, providertest.Events(p.opening, p.text, p.ending)) })
	}
}

func TestOnlyTheConfigurationIsSent(t *testing.T) {
	elsewhere := providertest.Serve(t, providertest.Answer(500, ""))
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY",
		"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"} {
		t.Setenv(name, "ambient")
	}
	for _, vendor := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(vendor+"_CUSTOM_HEADERS", "X-Extra: ambient")
		t.Setenv(vendor+"_BASE_URL", elsewhere.Config.URL)
	}
	for name, p := range protocols {
		t.Run(name, func(t *testing.T) {
			server := providertest.Serve(t, providertest.Events(p.opening, p.ending))
			providertest.Complete(t, p.client(server.Config), providertest.Ask())
			if header := server.Last().Header; header["Authorization"] != nil || strings.Contains(fmt.Sprint(header), "ambient") {
				t.Errorf("without a key it sent %v", header)
			}
			server.Config.Key = key
			server.Config.URL += "/?api-version=1"
			providertest.Complete(t, p.client(server.Config), providertest.Ask())
			last := server.Last()
			providertest.Equal(t, last.Header.Get("Authorization"), "Bearer "+key)
			providertest.Equal(t, last.Header.Get("X-Werkbank-Purpose"), "step")
			providertest.Equal(t, last.URL, server.Requests()[0].URL+"?api-version=1")
		})
	}
}

func TestRedirects(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, answer http.HandlerFunc) {
		other := providertest.Serve(t, answer)
		server := providertest.Serve(t, providertest.Answer(307, "", "Location", "/moved"), answer,
			providertest.Answer(307, "", "Location", other.Config.URL))
		server.Config.Key = key
		client := newClient(server.Config)

		long := strings.Repeat("long ", 20_000)
		providertest.Complete(t, client, providertest.Ask(&model.Message{Role: model.User, Text: long}))
		if last := server.Last(); last.URL != "/moved" || !strings.Contains(last.Body, long) {
			t.Errorf("a redirect on the same server led to %s with %d bytes", last.URL, len(last.Body))
		}
		if failure := providertest.Fail(t, client); !strings.Contains(failure.Message, "redirects to") || len(other.Requests()) > 0 {
			t.Errorf("got %q, and the other server had %d requests", failure.Message, len(other.Requests()))
		}
	})
}

func TestAClientDoesNotRetryByItself(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, _ http.HandlerFunc) {
		server := providertest.Serve(t, providertest.Answer(503, ""))
		providertest.Equal(t, providertest.Fail(t, newClient(server.Config)).Transient, true)
		providertest.Equal(t, len(server.Requests()), 1)
	})
}

func TestConnectionIsReused(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, answer http.HandlerFunc) {
		peers := make(chan string, 2)
		client := newClient(providertest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			peers <- r.RemoteAddr
			answer(w, r)
			_, _ = io.WriteString(w, strings.Repeat("\n", 1<<20)) // unread, this would cost the connection
		}).Config)
		providertest.Complete(t, client, providertest.Ask())
		providertest.Complete(t, client, providertest.Ask())
		providertest.Equal(t, <-peers, <-peers)
	})
}

func TestConnectionClosedBetweenStepsGoesUnnoticed(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, answer http.HandlerFunc) {
		hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		client := newClient(providertest.Serve(t, answer, hangUp, answer).Config)
		providertest.Complete(t, client, providertest.Ask())
		providertest.Equal(t, providertest.Complete(t, client, providertest.Ask()).Text, "word ")
	})
}

func TestAKeptConnectionThatFailsLateIsReported(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) {
		time.Sleep(1100 * time.Millisecond)
		panic(http.ErrAbortHandler)
	}
	p := protocols["chat"]
	answer := providertest.Events(p.text, p.ending)
	client := p.client(providertest.Serve(t, answer, hangUp, answer).Config)
	providertest.Complete(t, client, providertest.Ask())
	providertest.Equal(t, providertest.Fail(t, client).Transient, true)
	providertest.Equal(t, providertest.Complete(t, client, providertest.Ask()).Text, "word ")
}

func TestCancelInAStream(t *testing.T) {
	p := protocols["chat"]
	server := providertest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		providertest.Events(p.text)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := p.client(server.Config).Complete(ctx, providertest.Ask(), func(model.Piece) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIdleTimeoutBeforeTheHeaders(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(provider.Config) model.Client, _ http.HandlerFunc) {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}))
		defer server.Close()
		failure := providertest.Fail(t, newClient(provider.Config{URL: server.URL, Name: "m", IdleTimeout: 10 * time.Millisecond}))
		if !failure.Transient || !strings.Contains(failure.Message, "nothing for 10ms") {
			t.Errorf("got %#v", failure)
		}
	})
}

// BenchmarkStep is one step over loopback, the server's share included: a context of prepared
// messages of about 250 bytes, one new message, and a reply in 20 pieces.
func BenchmarkStep(b *testing.B) {
	for _, name := range []string{"chat", "responses", "messages"} {
		for _, size := range []int{10, 1000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				p := protocols[name]
				answer := providertest.Events(p.opening, strings.Repeat(p.text+"\n\ndata: ", 19)+p.text, p.ending)
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					_, _ = io.Copy(io.Discard, r.Body)
					answer(w, r)
				}))
				defer server.Close()
				client := p.client(provider.Config{URL: server.URL, Name: "m"})
				request := providertest.Ask()
				request.System = strings.Repeat("Be brief. ", 300)
				for len(request.Messages) < size {
					call := model.Call{ID: fmt.Sprint("call_", len(request.Messages)), Name: "ls", Arguments: `{"path":"/uploads"}`}
					request.Messages = append(request.Messages,
						providertest.Turn(&model.Reply{Text: strings.Repeat("word ", 60), Calls: []model.Call{call}})...)
				}
				request.Messages = append(request.Messages, nil)
				b.ReportAllocs()
				for b.Loop() {
					request.Messages[len(request.Messages)-1] = &model.Message{Role: model.User, Text: "Go on."}
					if _, err := client.Complete(b.Context(), request, func(model.Piece) {}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
