package outside

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	token = `s3cr/et "ü"+<key>?~~`
	png   = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
)

var signed = map[string]string{"X-Key": "{{secret.erp}}"}

type bench struct {
	*testing.T
	client *Client
	files  *harnesstest.Store
}

func newBench(t *testing.T, programs map[string]Program) *bench {
	secrets := map[string]Secret{"erp": {Value: token, Hosts: []string{"127.0.0.1"}},
		"port": {Value: "for-one-port", Hosts: []string{"127.0.0.1:443"}}}
	b := &bench{t, New(secrets, programs), harnesstest.NewStore()}
	t.Cleanup(b.client.Close)
	b.put("/uploads/a.txt", "Grüße")
	b.put("/uploads/p.png", png)
	return b
}

func (b *bench) record(data event.Data) {
	if err := b.files.Append(uint64(len(b.files.Events())), event.Event{Seq: uint64(len(b.files.Events()) + 1), Data: data}); err != nil {
		b.Fatal(err)
	}
	if err := b.files.Sync(); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) put(name, content string) {
	file, _ := workspace.Stage(b.files, name, strings.NewReader(content))
	b.record(&event.FileChanged{File: file})
}

func (b *bench) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

func (b *bench) operation(t spec.Tool, name string) tool.Outside {
	b.Helper()
	operations, err := b.client.Operations(b.Context(), t)
	for _, o := range operations {
		if o.Name == name {
			return o
		}
	}
	b.Fatalf("no %s among %d operations: %v", name, len(operations), err)
	return tool.Outside{}
}

// call checks the arguments and records the effects, as the gate does.
func (b *bench) call(o tool.Outside, arguments string) (tool.Result, error) {
	b.Helper()
	compiled, err := schema.Compile(o.Schema)
	if err != nil {
		b.Fatalf("%v in %s", err, o.Schema)
	}
	value, _ := schema.Parse([]byte(arguments))
	if err := compiled.Validate(value); err != nil {
		return tool.Result{}, err
	}
	result, err := o.Run(b.Context(), &tool.Env{Files: b.files}, json.RawMessage(arguments))
	for _, effect := range result.Effects {
		b.record(effect)
	}
	return result, err
}

func (b *bench) http(t spec.Tool) tool.Outside {
	b.Helper()
	t.Name, t.Type = "t", spec.HTTP
	return b.operation(t, "t")
}

// says wants each piece in the call's text, or in "failed: " and its error.
func (b *bench) says(o tool.Outside, arguments string, pieces ...string) tool.Result {
	b.Helper()
	result, err := b.call(o, arguments)
	got := result.Text
	if err != nil {
		got = "failed: " + err.Error()
	}
	for _, piece := range pieces {
		if !strings.Contains(got, piece) {
			b.Errorf("%s(%.200s) gave %.600q, without %q", o.Name, arguments, got, piece)
		}
	}
	return result
}

func saved(result tool.Result) string {
	if len(result.Effects) != 1 {
		return fmt.Sprintf("(%d files)", len(result.Effects))
	}
	return result.Effects[0].(*event.FileChanged).Path
}

func mirror(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprintf(w, "%s %s [%s] key=%t trace=%s\n%s", r.Method, r.RequestURI, mediaType(r.Header.Get("Content-Type")),
		r.Header.Get("X-Key") == token, r.Header.Get("X-Trace"), body)
}

func TestArgumentsBecomeARequest(t *testing.T) {
	b := newBench(t, nil)
	base := b.serve(mirror)
	files := json.RawMessage(`{"type":"object","properties":{"docs":{"type":"array","items":{"$ref":"#/$defs/f"}}},` +
		`"$defs":{"f":{"type":"string","format":"file"}}}`)
	post := b.http(spec.Tool{URL: base + "/a%20b/{id}.json", Headers: signed, Parameters: files})
	b.says(post, `{"id":"x/y?z#","n":12345678901234567890}`, "POST /a%20b/x%2Fy%3Fz%23.json [application/json] key=true",
		`{"n":12345678901234567890}`)
	b.says(post, `{"id":"1","docs":["/uploads/a.txt"]}`, `{"docs":["R3LDvMOfZQ=="]}`)
	b.says(post, `{"id":"1","docs":["/uploads/b.txt"]}`, "failed: /uploads/b.txt does not exist")
	b.says(post, `{}`, "failed", "id")
	b.says(b.http(spec.Tool{URL: base, Parameters: files, Headers: map[string]string{"content-type": multipartType}}),
		`{"docs":["/uploads/a.txt"]}`, `name="docs"; filename="a.txt"`, "Grüße")
	get := b.http(spec.Tool{Method: "GET", URL: base + "/{id}?tenant=acme"})
	b.says(get, `{"id":"7","tenant":"acme","q":["a&b",2],"no":null}`, "GET /7?tenant=acme&q=a%26b&q=2 []")
	b.says(get, `{"id":"7","tenant":"other","q":["a&b",2],"no":null}`, "sets tenant itself, so nothing was sent")
	for _, id := range []string{"..", ".", "", "../admin", `a\\..`} {
		b.says(get, `{"id":"`+id+`"}`, "failed: id is a part of the address")
	}
	remove := b.http(spec.Tool{Method: "DELETE", URL: base})
	b.says(remove, `{"a":true}`, "DELETE /?a=true")
	if !get.Repeatable || post.Repeatable || remove.Repeatable || !strings.Contains(string(post.Schema), "workspace file") {
		t.Errorf("repeatable: GET %t, POST %t, DELETE %t; schema %s", get.Repeatable, post.Repeatable, remove.Repeatable, post.Schema)
	}
	b.put("/big", strings.Repeat("x", maxMessage+1))
	b.says(post, `{"id":"1","docs":["/big"]}`, "failed", "limit of 32 MB")
}

func TestAValueStaysInItsSegment(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune(`./\%2eE?#@;{}a `)), 0, 8, -1).Draw(t, "value")
		filled, err := fillPath("/items/{id}/x", object{"id": value})
		if err != nil {
			return
		}
		u, err := url.Parse("http://h" + filled)
		if err != nil || u.Path != "/items/"+value+"/x" || strings.Count(u.EscapedPath(), "/") != 3 ||
			!strings.HasPrefix(path.Clean(u.Path), "/items/") {
			t.Fatalf("%q: %v", filled, err)
		}
	})
}

func TestAnswers(t *testing.T) {
	b := newBench(t, nil)
	var elsewhere atomic.Int32
	other := b.serve(func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) })
	base := b.serve(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/json":
			_, _ = io.WriteString(w, `{"ok":true}`)
		case "/latin":
			w.Header().Set("Content-Type", "text/plain; charset=iso-8859-1")
			_, _ = io.WriteString(w, "Gr\xfc\xdfe")
		case "/error":
			http.Error(w, "no such supplier"+strings.Repeat("!", 9000), http.StatusNotFound)
		case "/near":
			http.Redirect(w, r, "/json", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/far":
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		case "/scheme":
			http.Redirect(w, r, "https://"+r.Host, http.StatusFound)
		case "/long":
			_, _ = io.WriteString(w, strings.Repeat("x", maxText+1))
		case "/endless":
			for chunk := make([]byte, 1<<20); r.Context().Err() == nil; {
				_, _ = w.Write(chunk)
			}
		case "/never":
			<-r.Context().Done()
		}
	})
	get := b.http(spec.Tool{Method: "GET", URL: base + "/{p}", Headers: signed})
	for p, want := range map[string]string{
		"latin": "Grüße", "error": "failed: The service answered HTTP 404 Not Found: no such supplier", "near": `{"ok":true}`,
		"empty": "HTTP 200 OK, with no body",
		"loop":  "more than 5 times", "far": "not followed", "scheme": "not followed",
		"long": "limit of 1.0 MB for text, so it is a file.\nSaved /downloads/answer-", "endless": "limit of 32 MB",
	} {
		b.says(get, `{"p":"`+p+`"}`, want)
	}
	if value, _ := b.says(get, `{"p":"json"}`).Value.(json.RawMessage); string(value) != `{"ok":true}` ||
		b.says(get, `{"p":"latin"}`).Value != nil {
		t.Errorf("the value is %s, or text has one", value)
	}
	b.says(b.http(spec.Tool{URL: base + "/near"}), `{}`, "failed", "302")
	b.says(b.http(spec.Tool{URL: base + "/far"}), `{}`, "failed", "not followed")
	b.says(b.http(spec.Tool{Method: "GET", URL: base + "/never", Timeout: 0.2}), `{}`, "failed", "time-out of 0.2 s")
	if elsewhere.Load() != 0 {
		t.Error("a redirect reached another host")
	}
}

func TestABrokenCallIsNotSentAgain(t *testing.T) {
	b := newBench(t, nil)
	var calls atomic.Int32
	base := b.serve(func(http.ResponseWriter, *http.Request) {
		if calls.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	})
	o := b.http(spec.Tool{URL: base, Headers: map[string]string{"Idempotency-Key": "1"}}) // which net/http takes as leave to retry
	b.says(o, `{}`, "200")
	b.says(o, `{}`, "failed", "whether it took effect")
	if calls.Load() != 2 {
		t.Errorf("the service got %d calls", calls.Load())
	}
}

func TestFilesLandWithoutReplacingAny(t *testing.T) {
	b := newBench(t, nil)
	get := b.http(spec.Tool{Method: "GET", URL: b.serve(func(w http.ResponseWriter, r *http.Request) {
		if name := r.FormValue("name"); name != "" {
			w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		}
		_, _ = io.WriteString(w, cmp.Or(r.FormValue("text"), png))
	}) + "/chart"})
	if name := saved(b.says(get, `{}`, "Saved /downloads/chart-", ".png (image/png")); b.files.Content(name) != png {
		t.Errorf("%s holds %q", name, b.files.Content(name))
	}
	first := saved(b.says(get, `{"name":"../../memory/a b.md","text":"one"}`, "Saved /downloads/a_b-"))
	second := saved(b.says(get, `{"name":"a b.md","text":"two"}`))
	b.put(first, "edited")
	third := saved(b.says(get, `{"name":"a b.md","text":"one"}`))
	if got := b.files.Content(first) + b.files.Content(second) + b.files.Content(third); got != "editedtwoone" {
		t.Errorf("%s, %s and %s hold %q", first, second, third, got)
	}
	if name := saved(b.says(get,
		string(text.JSON(object{"name": "k.txt", "text": "is " + token})))); b.files.Content(name) != "is [secret]" {
		t.Errorf("%s holds %q", name, b.files.Content(name))
	}
	b.says(get, string(text.JSON(object{"text": png + token})), "failed", "holds a secret")
}

func TestSecretsNeverComeBack(t *testing.T) {
	b := newBench(t, nil)
	base := b.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/error" {
			http.Error(w, strings.Repeat("x", 1990)+r.Header.Get("X-Key"), http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, r.FormValue("say"))
	})
	echo := b.http(spec.Tool{Method: "GET", URL: base, Description: "Uses " + token})
	marshalled, _ := json.Marshal(token)
	twice, _ := json.Marshal(string(marshalled))
	for _, spelling := range []string{
		token, url.QueryEscape(token), url.PathEscape(token), string(marshalled), string(twice),
		`5" of {"k":"\u00733cr\/et \"\u00FC\"+<key>?~~"}`,
		base64.StdEncoding.EncodeToString([]byte(token)), base64.RawURLEncoding.EncodeToString([]byte(token)),
		base64.StdEncoding.EncodeToString([]byte("a" + token + "!")), base64.StdEncoding.EncodeToString([]byte("user:" + token)),
	} {
		result := b.says(echo, string(text.JSON(object{"say": spelling})), redacted)
		if value, _ := result.Value.(json.RawMessage); json.Valid([]byte(spelling)) && !strings.Contains(string(value), redacted) {
			t.Errorf("%s gave the value %s", spelling, value)
		}
	}
	b.says(b.http(spec.Tool{URL: base + "/error", Headers: signed}), `{}`, "failed", "x[secret]")
	if echo.Description != "Uses [secret]" {
		t.Errorf("the description is %q", echo.Description)
	}
}

func TestCheckNamesTheField(t *testing.T) {
	b := newBench(t, nil)
	port := map[string]string{"X-Key": "{{ secret.port }}"}
	for want, definition := range map[string]spec.Tool{
		`headers.A: there is no secret "x"`: {URL: "http://127.0.0.1",
			Headers: map[string]string{"A": "{{secret.x}}"}},
		`headers.X-Key: the secret "erp" is not bound to localhost`:   {URL: "http://localhost", Headers: signed},
		`headers.X-Key: the secret "port" is not bound to 127.0.0.1;`: {URL: "http://127.0.0.1", Headers: port},
		`headers.X-Key: the secret "erp" is not bound to localhost:1`: {Type: spec.OpenAPI, Headers: signed,
			Document: json.RawMessage(`{"servers":[{"url":"http://localhost:1"}]}`)},
		"url: the document names no server": {Type: spec.OpenAPI, Document: json.RawMessage(`{}`)},
		"url: give an address":              {URL: "http://{host}/x"},
		"url: an address holds no":          {URL: "http://127.0.0.1/?k={{secret.erp}}"},
		"server: ":                          {Type: spec.MCP, Server: "none"},
	} {
		if err := b.client.Check(definition); !fault.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := b.client.Check(spec.Tool{URL: "https://127.0.0.1", Headers: port}); err != nil {
		t.Error(err)
	}
}
