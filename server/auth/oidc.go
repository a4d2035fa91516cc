package auth

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/people"
)

// CallbackPath is where a provider sends the browser back to, below the server's prefix.
const CallbackPath = "/sign-in/oidc/callback"

// OIDC signs people in at an OpenID Connect provider, by the code flow with PKCE.
type OIDC struct {
	SignIn                         *SignIn
	Issuer, ClientID, ClientSecret string
	// Join are the domains whose verified addresses need no invitation. "*" is all whom the provider signs in.
	Join []string

	provider atomic.Pointer[oidc.Provider] // found at first use, so that the server starts while the provider is down
}

var providerClient = &http.Client{Timeout: 20 * time.Second}

func (o *OIDC) config(r *http.Request) (context.Context, *oauth2.Config, error) {
	ctx := oidc.ClientContext(r.Context(), providerClient)
	if o.Issuer == "" {
		return nil, nil, fault.New(fault.NotFound, "This server has no identity provider.")
	} else if o.provider.Load() == nil {
		provider, err := oidc.NewProvider(context.WithoutCancel(ctx), o.Issuer)
		if err != nil {
			return nil, nil, providerFailed("cannot be reached", err)
		}
		o.provider.Store(provider)
	}
	return ctx, &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: o.provider.Load().Endpoint(),
		RedirectURL: o.SignIn.Origin(r) + o.SignIn.Site.Base() + CallbackPath, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

func providerFailed(what string, cause error) error {
	slog.Warn("the identity provider "+what, "error", cause)
	return fault.New(fault.Unavailable, "The identity provider %s. Try again; the server's log has the cause.", what)
}

func (o *OIDC) cookieName() string { return o.SignIn.cookieName + "_oidc" }

// Start sends the browser to the provider. then is given back by Finish.
func (o *OIDC) Start(w http.ResponseWriter, r *http.Request, then string) error {
	_, config, err := o.config(r)
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	begun := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "then": {then}}
	o.SignIn.setCookie(w, r, o.cookieName(), begun.Encode(), 10*time.Minute)
	http.Redirect(w, r, config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
	return nil
}

// Finish takes the provider's answer, and signs the browser in.
func (o *OIDC) Finish(w http.ResponseWriter, r *http.Request) (then string, err error) {
	ctx, config, err := o.config(r)
	if err != nil {
		return "", err
	}
	var begun url.Values
	if cookie, err := r.Cookie(o.cookieName()); err == nil {
		begun, _ = url.ParseQuery(cookie.Value) // what cannot be read has no state
	}
	o.SignIn.setCookie(w, r, o.cookieName(), "", -time.Second)
	answer := r.URL.Query()
	if begun.Get("state") == "" || answer.Get("state") != begun.Get("state") {
		return "", fault.New(fault.Invalid, "This sign-in was not begun in this browser, or more than ten minutes ago. Begin it again.")
	} else if answer.Has("error") {
		return "", fault.New(fault.Forbidden, "The identity provider has not signed you in (%.60s).", answer.Get("error"))
	}
	token, err := config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(begun.Get("verifier")))
	if err != nil {
		return "", providerFailed("has not accepted the sign-in", err)
	}
	said, err := o.profile(ctx, token, begun.Get("nonce"))
	if err != nil {
		return "", providerFailed("has sent an answer that does not verify", err)
	}
	claims := said.claims(o.Join)
	person, err := o.SignIn.People.Identify(claims)
	if err != nil {
		o.SignIn.audit(r, people.Normal(claims.Name), "oidc", err)
		return "", said.explain(err)
	}
	return begun.Get("then"), o.SignIn.Begin(w, r, person.Name, "oidc")
}
