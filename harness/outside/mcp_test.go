package outside

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

func TestMain(m *testing.M) {
	switch os.Getenv("OUTSIDE_TEST_ROLE") {
	case "server":
		_ = newServer(func() { os.Exit(1) }).Run(context.Background(), &mcp.StdioTransport{})
	case "exits", "silent", "modern":
		serveOneHandshake(os.Getenv("OUTSIDE_TEST_ROLE"))
	case "broken":
		fmt.Fprintln(os.Stderr, "no database with", os.Getenv("DB_PASSWORD"))
	default:
		m.Run()
	}
}

func newServer(crash func()) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 2})
	add := func(name string, run func(ctx context.Context, text string) *mcp.CallToolResult) {
		offer := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}}}`)}
		server.AddTool(offer, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var in struct{ Text string }
			err := json.Unmarshal(r.Params.Arguments, &in)
			return run(ctx, in.Text), err
		})
	}
	say := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	add("echo", func(_ context.Context, text string) *mcp.CallToolResult { return say(text) })
	add("env", func(_ context.Context, name string) *mcp.CallToolResult { return say("<" + os.Getenv(name) + ">") })
	add("pid", func(context.Context, string) *mcp.CallToolResult { return say(strconv.Itoa(os.Getpid())) })
	add("crash", func(context.Context, string) *mcp.CallToolResult { crash(); return say("") })
	add("wait", func(ctx context.Context, _ string) *mcp.CallToolResult { <-ctx.Done(); return say("") })
	add("fail", func(_ context.Context, text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{IsError: true, Content: say(text).Content}
	})
	add("structured", func(_ context.Context, text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: say("See below.").Content, StructuredContent: object{"text": text}}
	})
	add("with.files", func(context.Context, string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{
			&mcp.ImageContent{MIMEType: "image/png", Data: []byte(png)},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///../r.csv", Blob: []byte("a,b")}},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "note://1", Text: "a note"}},
		}}
	})
	return server
}

func streamable(server *mcp.Server, stateless bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless})
}

func self(t *testing.T, role string) map[string]Program {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return map[string]Program{"self": {Command: []string{program},
		Env: map[string]string{"OUTSIDE_TEST_ROLE": role, "DB_PASSWORD": "open sesame", "GORACE": "atexit_sleep_ms=0"}}}
}

var program = spec.Tool{Name: "m", Type: spec.MCP, Server: "self"}

func TestMCPResults(t *testing.T) {
	for _, transport := range []string{"stdio", "sessions", "stateless"} {
		t.Run(transport, func(t *testing.T) {
			b, group := newBench(t, self(t, "server")), program
			if transport != "stdio" {
				handler := streamable(newServer(nil), transport == "stateless")
				group.Server, group.Headers, group.URL = "", signed, b.serve(func(w http.ResponseWriter, r *http.Request) {
					if r.Header.Get("X-Key") != token {
						t.Errorf("%s came without the key", r.Method)
					}
					handler.ServeHTTP(w, r)
				})
			}
			defer b.client.Close()
			echo := b.operation(group, "m_echo")
			b.says(echo, `{"text":"@text:/uploads/a.txt"}`, "Grüße")
			b.says(echo, `{"text":"@base64:/uploads/a.txt"}`, "R3LDvMOfZQ==")
			b.says(echo, `{"text":"@text:/uploads/p.png"}`, "failed", "is not text")
			b.says(b.operation(group, "m_fail"), `{"text":"no stock"}`, "failed: The tool reported an error: no stock")
			result := b.says(b.operation(group, "m_structured"), string(text.JSON(object{"text": token})),
				"See below.\n"+`{"text":"[secret]"}`)
			if value, _ := result.Value.(json.RawMessage); string(value) != `{"text":"[secret]"}` ||
				!strings.Contains(echo.Description, fileHint) {
				t.Errorf("the value is %s, and the description %q", value, echo.Description)
			}
			b.says(b.operation(group, "m_with_files"), `{}`, "note://1:\na note", "Saved /downloads/with_files-", ".png",
				"Saved /downloads/r-", ".csv")
			if files, _ := b.files.List("/downloads/"); len(files) != 2 || b.files.Content(files[0].Path) != "a,b" ||
				b.files.Content(files[1].Path) != png {
				t.Errorf("the files are %v", files)
			}
		})
	}
}

func TestAProgramIsSharedRestartedAndEnded(t *testing.T) {
	t.Setenv("PROVIDER_KEY", "not for children")
	b := newBench(t, self(t, "server"))
	env, pid := b.operation(program, "m_env"), b.operation(program, "m_pid")
	b.says(env, `{"text":"PROVIDER_KEY"}`, "<>")
	b.says(env, `{"text":"DB_PASSWORD"}`, "<[secret]>")
	first := b.says(pid, `{}`).Text
	hasty := program
	hasty.Timeout = 1
	b.says(b.operation(hasty, "m_wait"), `{}`, "failed", "time-out of 1 s")
	b.says(pid, `{}`, first)
	b.says(b.operation(program, "m_crash"), `{}`, "failed", "whether it took effect")
	var calls sync.WaitGroup
	var after [4]string
	for i := range after {
		calls.Go(func() { after[i] = b.says(pid, `{}`).Text })
	}
	calls.Wait()
	second, err := strconv.Atoi(after[0])
	if err != nil || after[0] == first || after != [4]string{after[0], after[0], after[0], after[0]} {
		t.Fatalf("the process was %s, and then %v", first, after)
	}
	b.client.Close()
	if process, err := os.FindProcess(second); err == nil && process.Signal(syscall.Signal(0)) == nil {
		t.Error("the program outlived Close")
	}
	b.says(pid, `{}`, "failed", "shutting down")
}

func TestAProgramThatCannotStartSaysWhy(t *testing.T) {
	_, err := newBench(t, self(t, "broken")).client.Operations(t.Context(), program)
	if !strings.Contains(fmt.Sprint(err), "no database with [secret]") {
		t.Errorf("got %v", err)
	}
}

func TestMCPReconnectsAndSendsNoCallTwice(t *testing.T) {
	b := newBench(t, nil)
	var handler atomic.Value
	var calls atomic.Int32
	restart := func() { handler.Store(streamable(newServer(nil), false)) }
	restart()
	group := spec.Tool{Name: "m", Type: spec.MCP, URL: b.serve(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte("tools/call")) {
			calls.Add(1)
		}
		switch {
		case bytes.Contains(body, []byte("cut off")):
			panic(http.ErrAbortHandler)
		case bytes.Contains(body, []byte("flood")):
			w.Header().Set("Content-Type", jsonType)
			_, _ = w.Write(make([]byte, maxMessage+1))
		default:
			handler.Load().(http.Handler).ServeHTTP(w, r)
		}
	})}
	defer b.client.Close()
	echo := b.operation(group, "m_echo")
	b.says(echo, `{"text":"one"}`, "one")
	restart()
	b.says(echo, `{"text":"two"}`, "two")
	b.says(echo, `{"text":"cut off"}`, "failed", "whether it took effect")
	b.says(echo, `{"text":"flood"}`, "failed", "limit of 32 MB")
	b.says(echo, `{"text":"five"}`, "five")
	if calls.Load() != 5 {
		t.Errorf("the server got %d calls", calls.Load())
	}
}

// onLoopback makes the reference server, which would listen on every interface, take a free port of loopback and print it.
const onLoopback = `const {Server} = require("net"), listen = Server.prototype.listen;
Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => console.log("port", this.address().port)); };`

func TestTheReferenceServer(t *testing.T) {
	everything, err := exec.LookPath("mcp-server-everything")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("mcp-server-everything, of npm's @modelcontextprotocol/server-everything, is not on PATH")
	}
	try := func(b *bench, group spec.Tool) {
		defer b.client.Close()
		b.says(b.operation(group, "m_echo"), `{"message":"@text:/uploads/a.txt"}`, "Echo: Grüße")
		b.says(b.operation(group, "m_get-sum"), `{"a":40,"b":2}`, "is 42")
		b.says(b.operation(group, "m_get-sum"), `{"a":"forty","b":2}`, "failed: a: ")
		b.says(b.operation(group, "m_get-tiny-image"), `{}`, "Saved /downloads/get-tiny-image-", "image/png")
	}
	t.Run("stdio", func(t *testing.T) {
		t.Parallel()
		try(newBench(t, map[string]Program{"self": {Command: []string{everything, "stdio"}}}), program)
	})
	t.Run("http", func(t *testing.T) {
		t.Parallel()
		preload := filepath.Join(t.TempDir(), "loopback.cjs")
		if err := os.WriteFile(preload, []byte(onLoopback), 0o600); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), everything, "streamableHttp")
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "NODE_OPTIONS=--require " + strconv.Quote(preload)}
		stdout, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = command.Wait() })
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if port, ok := strings.CutPrefix(lines.Text(), "port "); ok {
				try(newBench(t, nil), spec.Tool{Name: "m", Type: spec.MCP, URL: "http://127.0.0.1:" + port + "/mcp"})
				return
			}
		}
		t.Error("the server ended without listening")
	})
}
