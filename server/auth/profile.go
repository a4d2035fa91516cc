package auth

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/people"
)

// address is an email address with what one source, the ID token or UserInfo, says of it.
// The two are never mixed, or the verdict on one address could pass for that on another.
type address struct {
	Email    string `json:"email"`
	Verified any    `json:"email_verified"`
	// DomainVerified is Entra ID's stand-in for Verified. Without it, Entra's email proves nothing.
	DomainVerified any `json:"xms_edov"`
}

// verdict is nil if the source does not say whether the address is verified.
func (a address) verdict() any {
	if a.Verified != nil {
		return a.Verified
	}
	return a.DomainVerified
}

func (a address) verified() bool {
	verdict := a.verdict()
	return a.Email != "" && (verdict == true || verdict == "true" || verdict == "1") // some providers send a string
}

// profile is what a provider says of whom it has signed in.
type profile struct {
	address
	Username string `json:"preferred_username"`
	Tenant   any    `json:"tid"` // only Entra ID sends it
	Home     any    `json:"idp"` // there, a guest's own directory

	subject        string // with its issuer
	userInfoFailed bool
}

// personalAccounts is the tenant of Microsoft's consumer accounts, which anybody can join.
const personalAccounts = "9188040d-6c67-4c5b-b112-36a304b66dad"

// isEntraMember reports whether the person belongs to the one Entra ID tenant that issuer names. A member's user name
// is given by that tenant's administrators, in a domain that it has proven to own. A guest's comes from elsewhere.
func (p profile) isEntraMember(issuer string) bool {
	tenant, _ := p.Tenant.(string)
	ownTenant := tenant != "" && tenant != personalAccounts && strings.HasSuffix(issuer, "/"+tenant+"/v2.0")
	return ownTenant && (p.Home == nil || p.Home == issuer)
}

// profile verifies the ID token. What that leaves open is asked of UserInfo, where alone Okta has email_verified.
func (o *OIDC) profile(ctx context.Context, token *oauth2.Token, nonce string) (profile, error) {
	provider := o.provider.Load()
	raw, _ := token.Extra("id_token").(string)
	id, err := provider.Verifier(&oidc.Config{ClientID: o.ClientID}).Verify(ctx, raw)
	if err != nil {
		return profile{}, err
	} else if id.Nonce != nonce {
		return profile{}, ErrWrong
	}
	said := profile{subject: id.Issuer + " " + id.Subject}
	if err := id.Claims(&said); err != nil {
		return profile{}, err
	}
	namedByAddress := strings.Contains(said.Username, "@") && (said.Email == "" || strings.EqualFold(said.Email, said.Username))
	if said.verdict() == nil && namedByAddress && said.isEntraMember(id.Issuer) {
		said.address = address{Email: said.Username, Verified: true}
	}
	if said.Email != "" && said.verdict() != nil || provider.UserInfoEndpoint() == "" {
		return said, nil
	}
	more, err := userInfo(ctx, provider, token, id.Subject)
	if err != nil { // whoever has an account already needs no address
		slog.Warn("the identity provider's UserInfo cannot be used", "error", err)
		said.userInfoFailed = true
	}
	if said.Email == "" || more.verified() {
		said.address = more.address
	}
	said.Username = cmp.Or(said.Username, more.Username)
	return said, nil
}

func userInfo(ctx context.Context, provider *oidc.Provider, token *oauth2.Token, subject string) (profile, error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		return profile{}, err
	} else if info.Subject != subject {
		return profile{}, errors.New("it describes another subject than the ID token does")
	}
	var said profile
	if err := info.Claims(&said); err != nil {
		return profile{}, err
	}
	return said, nil
}

// claims takes the domains whose verified addresses need no invitation.
func (p profile) claims(join []string) people.Claims {
	domain := p.Email[strings.LastIndex(p.Email, "@")+1:]
	admits := func(allowed string) bool { return allowed == "*" || p.verified() && strings.EqualFold(allowed, domain) }
	return people.Claims{
		Subject: p.subject, Name: cmp.Or(p.Email, p.Username), Verified: p.verified(), MayJoin: slices.ContainsFunc(join, admits),
	}
}

// explain adds what to do to a refusal, if the provider has not said whether the address is verified.
func (p profile) explain(err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok || refusal.Code != fault.Forbidden || p.verdict() != nil:
		return err
	case p.Tenant != nil:
		return fault.New(fault.Forbidden, "%v Entra ID vouches for this address only once an administrator has added "+
			"the optional claims email and xms_edov to this application's ID token. Until then, use an invitation's link.", err)
	case p.userInfoFailed:
		return fault.New(fault.Forbidden, "%v The provider could not be asked about your address. Try again.", err)
	}
	return err
}
