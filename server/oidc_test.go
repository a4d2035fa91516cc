package server_test

import (
	"crypto/rand"
	"crypto/rsa"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/werkbank/werkbank/server/route"
)

// tenantPath ends the issuer, as it does that of the Entra ID tenant "t".
const tenantPath = "/t/v2.0"

type oidcClaims map[string]any

// identityProvider signs in whoever comes, with the claims that a test has set.
type identityProvider struct {
	*httptest.Server
	mu              sync.Mutex
	token, userInfo oidcClaims // without userInfo, that endpoint is down
}

func newIdentityProvider(t *testing.T) *identityProvider {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	mux := http.NewServeMux()
	p := &identityProvider{Server: httptest.NewServer(mux)}
	t.Cleanup(p.Close)
	answer := func(path string, with func(*http.Request) oidcClaims) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			p.mu.Lock()
			defer p.mu.Unlock()
			if claims := with(r); claims == nil {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else {
				_ = route.WriteJSON(w, http.StatusOK, claims)
			}
		})
	}
	mux.Handle("/keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		back := url.Values{"state": {r.FormValue("state")}, "code": {r.FormValue("nonce")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	})
	answer(tenantPath+"/.well-known/openid-configuration", func(*http.Request) oidcClaims {
		return oidcClaims{"issuer": p.URL + tenantPath, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
			"userinfo_endpoint": p.URL + "/userinfo", "jwks_uri": p.URL + "/keys"}
	})
	answer("/token", func(r *http.Request) oidcClaims {
		claims := oidcClaims{"iss": p.URL + tenantPath, "aud": "werkbank", "exp": time.Now().Add(time.Hour).Unix(), "nonce": r.FormValue("code")}
		maps.Copy(claims, p.token)
		return oidcClaims{"access_token": "a", "token_type": "Bearer", "id_token": oidctest.SignIDToken(key, "k", oidc.RS256, jsonText(claims))}
	})
	answer("/userinfo", func(*http.Request) oidcClaims { return p.userInfo })
	return p
}

func (p *identityProvider) signIn(t *testing.T, to *program, token, userInfo oidcClaims) response {
	p.mu.Lock()
	p.token, p.userInfo = token, userInfo
	p.mu.Unlock()
	jar, _ := cookiejar.New(nil)
	answer, err := (&http.Client{Jar: jar, Timeout: patience}).Get(to.URL + "/sign-in/oidc?then=/api/v1/me")
	must(t, err)
	defer answer.Body.Close()
	return response{Status: answer.StatusCode, Header: answer.Header, Body: bodyOf(t, answer)}
}

func TestOnlyAnAddressThatTheProviderVouchesForClaimsAnInvitation(t *testing.T) {
	t.Parallel()
	const okta, entra, other = "okta@team.example", "entra@team.example", "other@elsewhere.example"
	provider := newIdentityProvider(t)
	p := startServer(t, nil, "--oidc-issuer", provider.URL+tenantPath, "--oidc-client-id", "werkbank", "--oidc-client-secret", "s", "--oidc-join", "team.example")
	const member = "member@team.example"
	p.invite(member)
	p.invite(okta)
	p.invite(entra)
	for _, c := range []struct {
		name            string
		token, userInfo oidcClaims
		status          int
		part            string
	}{
		{"Okta, unverified", oidcClaims{"sub": "x", "email": okta}, oidcClaims{"sub": "x", "email": okta, "email_verified": false}, 403, "not yours"},
		{"UserInfo of another subject", oidcClaims{"sub": "x", "email": okta}, oidcClaims{"sub": "1", "email": okta, "email_verified": true}, 403, "not yours"},
		{"UserInfo vouches for another address", oidcClaims{"sub": "x", "email": okta}, oidcClaims{"sub": "x", "email": other, "email_verified": true}, 403, "no account"},
		{"UserInfo vouches for no address", oidcClaims{"sub": "x", "email": okta}, oidcClaims{"sub": "x", "email_verified": true}, 403, "not yours"},
		{"the token vouches for no address", oidcClaims{"sub": "x", "email_verified": true}, oidcClaims{"sub": "x", "email": okta}, 403, "not yours"},
		{"the token denies it", oidcClaims{"sub": "x", "email": okta, "email_verified": false}, oidcClaims{"sub": "x", "email": okta, "email_verified": true}, 403, "not yours"},
		{"Okta, UserInfo down", oidcClaims{"sub": "1", "email": okta}, nil, 403, "Try again"},
		{"Okta", oidcClaims{"sub": "1", "email": okta}, oidcClaims{"sub": "1", "email": okta, "email_verified": true}, 200, okta},
		{"Okta again, UserInfo down", oidcClaims{"sub": "1", "email": okta}, nil, 200, okta},

		{"Entra, a guest", oidcClaims{"sub": "x", "tid": "t", "idp": "live.com", "email": entra, "preferred_username": entra}, oidcClaims{"sub": "x"}, 403, "xms_edov"},
		{"Entra, another tenant", oidcClaims{"sub": "x", "tid": "u", "email": entra, "preferred_username": entra}, oidcClaims{"sub": "x"}, 403, "xms_edov"},
		{"Entra, a member with another's address", oidcClaims{"sub": "x", "tid": "t", "email": entra, "preferred_username": member}, oidcClaims{"sub": "x"}, 403, "xms_edov"},
		{"Entra, a member", oidcClaims{"sub": "5", "tid": "t", "email": member, "preferred_username": member}, nil, 200, member},
		{"Entra, a guest's own choice", oidcClaims{"sub": "x", "tid": "t", "email": entra, "xms_edov": false}, oidcClaims{"sub": "x", "email": entra}, 403, "not yours"},
		{"Entra, a user name alone", oidcClaims{"sub": "x", "tid": "t", "preferred_username": entra, "xms_edov": true}, oidcClaims{"sub": "x"}, 403, "not yours"},
		{"Entra, joining unverified", oidcClaims{"sub": "x", "tid": "t", "email": "new@team.example"}, oidcClaims{"sub": "x"}, 403, "no account"},
		{"Entra", oidcClaims{"sub": "2", "tid": "t", "email": entra, "xms_edov": true}, nil, 200, entra},
		{"Entra, joining", oidcClaims{"sub": "3", "tid": "t", "email": "new@team.example", "xms_edov": "1"}, nil, 200, "new@team.example"},
		{"Entra, the address has moved", oidcClaims{"sub": "4", "tid": "t", "email": entra, "xms_edov": true}, nil, 403, "not yours"},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := provider.signIn(t, p, c.token, c.userInfo)
			same(t, answer.Status, c.status)
			holds(t, answer.Body, c.part)
		})
	}
}
