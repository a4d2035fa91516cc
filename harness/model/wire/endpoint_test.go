package wire_test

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
	"github.com/werkbank/werkbank/harness/model/chat"
	"github.com/werkbank/werkbank/harness/model/messages"
	"github.com/werkbank/werkbank/harness/model/responses"
	"github.com/werkbank/werkbank/harness/model/wire"
	wt "github.com/werkbank/werkbank/harness/model/wiretest"
)

const key = "sk-very-secret"

// protocols holds, for each, a stream's opening, a piece of text and its ending.
var protocols = map[string]struct {
	client                func(wire.Config) model.Client
	opening, text, ending string
}{
	"chat": {chat.New, `{"choices":[{"delta":{"role":"assistant"}}]}`, `{"id":"c1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":"word "},"finish_reason":null}]}`,
		"[DONE]"},
	"responses": {responses.New, `{"type":"response.created"}`, `{"type":"response.output_text.delta","item_id":"msg_1","output_index":0,"delta":"word "}`,
		`{"type":"response.completed"}`},
	"messages": {messages.New, `{"type":"content_block_start","content_block":{"type":"text"}}`, `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"word "}}`,
		`{"type":"message_stop"}`},
}

func eachProtocol(t *testing.T, test func(t *testing.T, newClient func(wire.Config) model.Client, answer http.HandlerFunc)) {
	for name, p := range protocols {
		t.Run(name, func(t *testing.T) { test(t, p.client, wt.Events(p.opening, p.text, p.ending)) })
	}
}

func TestOnlyTheConfigurationIsSent(t *testing.T) {
	elsewhere := wt.Serve(t, wt.Answer(500, ""))
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"} {
		t.Setenv(name, "ambient")
	}
	for _, vendor := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(vendor+"_CUSTOM_HEADERS", "X-Extra: ambient")
		t.Setenv(vendor+"_BASE_URL", elsewhere.Config.URL)
	}
	for name, p := range protocols {
		t.Run(name, func(t *testing.T) {
			server := wt.Serve(t, wt.Events(p.opening, p.ending))
			wt.Complete(t, p.client(server.Config), wt.Ask())
			if header := server.Last().Header; header["Authorization"] != nil || strings.Contains(fmt.Sprint(header), "ambient") {
				t.Errorf("without a key it sent %v", header)
			}
			server.Config.Key = key
			server.Config.URL += "/?api-version=1"
			wt.Complete(t, p.client(server.Config), wt.Ask())
			last := server.Last()
			wt.Equal(t, last.Header.Get("Authorization"), "Bearer "+key)
			wt.Equal(t, last.Header.Get("X-Werkbank-Purpose"), "step")
			wt.Equal(t, last.URL, server.Requests()[0].URL+"?api-version=1")
		})
	}
}

func TestRedirects(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(wire.Config) model.Client, answer http.HandlerFunc) {
		other := wt.Serve(t, answer)
		server := wt.Serve(t, wt.Answer(307, "", "Location", "/moved"), answer, wt.Answer(307, "", "Location", other.Config.URL))
		server.Config.Key = key
		client := newClient(server.Config)

		long := strings.Repeat("long ", 20_000)
		wt.Complete(t, client, wt.Ask(&model.Message{Role: model.User, Text: long}))
		if last := server.Last(); last.URL != "/moved" || !strings.Contains(last.Body, long) {
			t.Errorf("a redirect on the same server led to %s with %d bytes", last.URL, len(last.Body))
		}
		if failure := wt.Fail(t, client); !strings.Contains(failure.Message, "redirects to") || len(other.Requests()) > 0 {
			t.Errorf("got %q, and the other server had %d requests", failure.Message, len(other.Requests()))
		}
	})
}

func TestAClientDoesNotRetryByItself(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(wire.Config) model.Client, _ http.HandlerFunc) {
		server := wt.Serve(t, wt.Answer(503, ""))
		wt.Equal(t, wt.Fail(t, newClient(server.Config)).Transient, true)
		wt.Equal(t, len(server.Requests()), 1)
	})
}

func TestConnectionIsReused(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(wire.Config) model.Client, answer http.HandlerFunc) {
		peers := make(chan string, 2)
		client := newClient(wt.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			peers <- r.RemoteAddr
			answer(w, r)
			_, _ = io.WriteString(w, strings.Repeat("\n", 1<<20)) // unread, this would cost the connection
		}).Config)
		wt.Complete(t, client, wt.Ask())
		wt.Complete(t, client, wt.Ask())
		wt.Equal(t, <-peers, <-peers)
	})
}

func TestConnectionClosedBetweenStepsGoesUnnoticed(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(wire.Config) model.Client, answer http.HandlerFunc) {
		hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		client := newClient(wt.Serve(t, answer, hangUp, answer).Config)
		wt.Complete(t, client, wt.Ask())
		wt.Equal(t, wt.Complete(t, client, wt.Ask()).Text, "word ")
	})
}

func TestAKeptConnectionThatFailsLateIsReported(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) {
		time.Sleep(1100 * time.Millisecond)
		panic(http.ErrAbortHandler)
	}
	p := protocols["chat"]
	answer := wt.Events(p.text, p.ending)
	client := p.client(wt.Serve(t, answer, hangUp, answer).Config)
	wt.Complete(t, client, wt.Ask())
	wt.Equal(t, wt.Fail(t, client).Transient, true)
	wt.Equal(t, wt.Complete(t, client, wt.Ask()).Text, "word ")
}

func TestCancelInAStream(t *testing.T) {
	p := protocols["chat"]
	server := wt.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		wt.Events(p.text)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := p.client(server.Config).Complete(ctx, wt.Ask(), func(model.Piece) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIdleTimeoutBeforeTheHeaders(t *testing.T) {
	eachProtocol(t, func(t *testing.T, newClient func(wire.Config) model.Client, _ http.HandlerFunc) {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}))
		defer server.Close()
		failure := wt.Fail(t, newClient(wire.Config{URL: server.URL, Name: "m", IdleTimeout: 10 * time.Millisecond}))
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
				answer := wt.Events(p.opening, strings.Repeat(p.text+"\n\ndata: ", 19)+p.text, p.ending)
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					_, _ = io.Copy(io.Discard, r.Body)
					answer(w, r)
				}))
				defer server.Close()
				client := p.client(wire.Config{URL: server.URL, Name: "m"})
				request := wt.Ask()
				request.System = strings.Repeat("Be brief. ", 300)
				for len(request.Messages) < size {
					call := model.Call{ID: fmt.Sprint("call_", len(request.Messages)), Name: "ls", Arguments: `{"path":"/uploads"}`}
					request.Messages = append(request.Messages, wt.Turn(&model.Reply{Text: strings.Repeat("word ", 60), Calls: []model.Call{call}})...)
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
