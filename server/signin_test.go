package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func stranger(more ...string) []string { return append([]string{"Authorization", ""}, more...) }

func TestOnlyTheRightTokenSignsIn(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	id := p.NewConversation()
	p.play(t, id, []scenario{
		{"no such route", "GET /api/v1/nothing", "", stranger(), 401, "Bearer"},
		{"no such method", "POST /", "", stranger(), 401, "Bearer"},
		{"wrong token", "GET {c}", "", []string{"Authorization", "Bearer wrong"}, 401, ""},
		{"empty token", "GET {c}", "", []string{"Authorization", "Bearer "}, 401, ""},
		{"token and more", "GET {c}", "", []string{"Authorization", "Bearer " + ownerToken + "x"}, 401, ""},
		{"other scheme", "GET {c}", "", []string{"Authorization", "Basic " + ownerToken}, 401, ""},
		{"token in another route's query", "GET {c}?token=" + ownerToken, "", stranger(), 401, ""},
		{"socket", "GET {c}/ws", "", handshake(stranger()...), 401, ""},
		{"scheme in lower case", "GET {c}", "", []string{"Authorization", "bearer " + ownerToken}, 200, `"owner":"owner"`},
		{"health", "GET /healthz", "", stranger(), 200, "ok"},
	})

	for _, path := range []string{"/", "/c/" + id, "/?token=wrong", "/?token="} {
		page := p.Do("GET", path, "", stranger()...)
		if page.Status != 401 || !strings.Contains(page.Body, `name="token"`) || page.Header.Get("Set-Cookie") != "" || page.Header.Get("WWW-Authenticate") == "" {
			t.Errorf("%s should show the sign-in form: %d %v", path, page.Status, page.Header)
		}
	}
}

// signInCookie follows the sign-in link.
func (p *program) signInCookie(token string) *http.Cookie {
	p.t.Helper()
	answer := p.Do("GET", "/?token="+token, "", stranger()...)
	if answer.Status != 303 || answer.Header.Get("Location") != p.Base+"/" {
		p.t.Fatalf("the link answered %d %v", answer.Status, answer.Header)
	}
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	must(p.t, err)
	return cookie
}

func TestSignInLinkSetsACookie(t *testing.T) {
	t.Parallel()
	p, other := startServer(t, servertest.NewModel(t)), startServer(t, nil)
	cookie, foreign := p.signInCookie(ownerToken), other.signInCookie(ownerToken)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || strings.Contains(cookie.Raw, ownerToken) || cookie.Name == foreign.Name {
		t.Errorf("the cookie is %s, and another server's is %s", cookie.Raw, foreign.Raw)
	}
	p.Kill()
	p.Start()
	id := p.NewConversation()
	p.play(t, id, []scenario{
		{"API", "GET {c}", "", stranger("Cookie", cookie.Name+"="+cookie.Value), 200, ""},
		{"page", "GET /c/" + id, "", stranger("Cookie", cookie.Name+"="+cookie.Value), 200, "<html"},
		{"page by Bearer", "GET /c/" + id, "", nil, 200, "<html"},
		{"behind a proxy's own sign-in", "GET {c}", "", []string{"Authorization", "Basic eDp5", "Cookie", cookie.Name + "=" + cookie.Value}, 200, ""},
		{"another server's value", "GET {c}", "", stranger("Cookie", cookie.Name+"="+foreign.Value), 401, ""},
		{"the cookie is no token", "GET {c}", "", []string{"Authorization", "Bearer " + cookie.Value}, 401, ""},
	})
	if strings.Contains(p.Output(), ownerToken) {
		t.Errorf("a token that the user gave was printed:\n%s", p.Output())
	}
}

func TestMadeTokenIsKeptAndPrinted(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	p.Env = []string{"WERKBANK_TOKEN="}
	p.Start()
	token := p.Await(`sign in at ` + p.URL + `/\?token=(\w{26})\n`)
	cookie := p.signInCookie(token)
	path := filepath.Join(p.Data, "token")
	info, err := os.Stat(path)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file has mode %v", info.Mode())
	}
	p.Kill()
	p.Start()
	p.Await("token=" + token)

	p.Kill()
	must(t, os.Remove(path))
	p.Start()
	p.Do("GET", "/api/v1/conversations", "", "Authorization", "Bearer "+token, "Cookie", cookie.Name+"="+cookie.Value).expect(t, 401, "")
}

func TestHostAndOrigin(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	p.play(t, p.NewConversation(), []scenario{
		{"localhost", "GET {c}", "", []string{"Host", "LocalHost:8080"}, 200, ""},
		{"under localhost", "GET {c}", "", []string{"Host", "chat.localhost"}, 200, ""},
		{"IPv4", "GET {c}", "", []string{"Host", "192.0.2.7:8080"}, 200, ""},
		{"IPv6", "GET {c}", "", []string{"Host", "[::1]:8080"}, 200, ""},
		{"a name", "GET {c}", "", []string{"Host", "rebound.example:8080"}, 403, "--public-url"},
		{"a name that begins like ours", "GET {c}", "", []string{"Host", "localhost.rebound.example"}, 403, "--public-url"},
		{"a name that begins like an address", "GET {c}", "", []string{"Host", "127.0.0.1.rebound.example"}, 403, "--public-url"},
		{"the sign-in link under a name", "GET /?token=" + ownerToken, "", []string{"Host", "rebound.example"}, 403, "--public-url"},
		{"health under a name", "GET /healthz", "", []string{"Host", "werkbank"}, 200, "ok"},

		{"own origin", "PUT {c}/files/a", "x", []string{"Origin", p.URL}, 201, ""},
		{"own origin's socket", "GET {c}/ws", "", handshake("Origin", p.URL), 101, ""},
		{"POST from elsewhere", "POST /api/v1/conversations", "", []string{"Origin", "https://other.example"}, 403, "Origin"},
		{"PUT from another port", "PUT {c}/files/a", "x", []string{"Origin", "http://127.0.0.1:1"}, 403, "Origin"},
		{"PATCH from a sandbox", "PATCH {c}", `{"title":"x"}`, []string{"Origin", "null"}, 403, "Origin"},
		{"DELETE from a sibling site", "DELETE {c}", "", []string{"Sec-Fetch-Site", "same-site"}, 403, "Origin"},
		{"a page's form from elsewhere", "POST /", "", []string{"Origin", "https://other.example"}, 403, "Origin"},
		{"socket from elsewhere", "GET {c}/ws", "", handshake("Origin", "https://other.example"), 403, "Origin"},
		{"socket from another port", "GET {c}/ws", "", handshake("Origin", "http://127.0.0.1:1"), 403, "Origin"},
	})
}

func TestPublicURL(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t), "--public-url", "https://Team.example:443/chat/")
	for path, want := range map[string]string{"/": "/chat/", "/chat": "/chat/"} {
		if got := p.Do("GET", path, "").Header.Get("Location"); got != want {
			t.Errorf("%s leads to %q", path, got)
		}
	}
	p.Do("GET", "/api/v1/conversations", "").expect(t, 404, "")
	p.Do("GET", "/healthz", "").expect(t, 200, "ok")

	p.Base = "/chat"
	if cookie := p.signInCookie(ownerToken); !cookie.Secure || cookie.Path != "/chat/" {
		t.Errorf("the cookie is %s", cookie.Raw)
	}
	id := p.NewConversation()
	p.ask(id, "Hello.", "completed")
	p.play(t, id, []scenario{
		{"its host", "GET {c}", "", []string{"Host", "team.example"}, 200, ""},
		{"another host", "GET {c}", "", []string{"Host", "other.example"}, 403, ""},
		{"its origin, when the proxy rewrites Host", "PUT {c}/files/a", "x", []string{"Origin", "https://team.example"}, 201, ""},
		{"its origin's socket", "GET {c}/ws", "", handshake("Origin", "https://team.example"), 101, ""},
		{"another origin's socket", "GET {c}/ws", "", handshake("Origin", "https://other.example"), 403, ""},
		{"page", "GET /c/" + id, "", nil, 200, `"/chat/static/`},
		{"health", "GET /healthz", "", stranger(), 200, "ok"},
	})
}

func TestPagesCarrySafeHeaders(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	for name, header := range map[string][]string{"signed in": nil, "signed out": stranger()} {
		got := p.Do("GET", "/c/"+p.NewConversation(), "", header...).Header
		policy := got.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") ||
			got.Get("X-Content-Type-Options") != "nosniff" || got.Get("Referrer-Policy") != "same-origin" {
			t.Errorf("%s: %v", name, got)
		}
	}
}
