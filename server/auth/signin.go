// Package auth owns who may come in: tokens, passwords, OpenID Connect, the browser's cookie, the throttle on guessing,
// and the Host and Origin checks that keep other sites from borrowing any of them.
package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/session/state"
)

// Config is what a SignIn checks against.
type Config struct {
	Token string // the owner's
	// Instance tells this server from others on its host, as cookies ignore ports.
	Instance string
	Site     Site
	Proxies  Proxies
	People   *people.Directory
}

// SignIn checks credentials. It is safe for concurrent use.
type SignIn struct {
	Config
	tokenSum          [sha256.Size]byte // so that comparing tells nothing of its length
	cookieName        string
	byAddress, byName *throttle
	leases            sync.Map // of *lease
}

// NewSignIn returns a SignIn that hears of what People revokes.
func NewSignIn(config Config) *SignIn {
	name := sha256.Sum256([]byte(config.Instance))
	s := &SignIn{
		Config: config, tokenSum: sha256.Sum256([]byte(config.Token)),
		cookieName: "werkbank_" + hex.EncodeToString(name[:5]),
		byAddress:  newThrottle(30, 10*time.Second), byName: newThrottle(10, time.Minute),
	}
	config.People.OnRevoked(s.Recheck)
	return s
}

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// Identify returns r with whoever has sent it. With no credentials that hold, it is nil.
func (s *SignIn) Identify(r *http.Request) (*http.Request, error) {
	token := bearer(r)
	ids, guess := []string{}, token != ""
	if id := people.IDOf(people.Token, token); guess && id != "" {
		ids, guess = append(ids, id), false
	}
	var refusal error
	if guess {
		refusal = s.tryToken(r, token)
		if refusal == nil {
			return s.admit(r, people.Person{Name: people.Owner, Role: people.Administrator}, ""), nil
		}
	}
	// A proxy in front may use Authorization for its own ends, so a mismatch still leaves the cookie to try.
	for _, cookie := range r.CookiesNamed(s.cookieName) {
		ids = append(ids, people.IDOf(people.Session, cookie.Value))
	}
	for _, id := range ids {
		if person, err := s.People.Holder(id); err != nil {
			return nil, err
		} else if person != nil {
			return s.admit(r, *person, id), nil
		}
	}
	if errors.Is(refusal, ErrWrong) {
		return nil, nil
	}
	return nil, refusal
}

// ErrWrong is the refusal of a token, or of a name and a password.
var ErrWrong = fault.New(fault.Invalid, "These credentials are wrong.")

// tryToken throttles guesses at the owner's token, which a person may have chosen. The others are too long to guess.
func (s *SignIn) tryToken(r *http.Request, token string) error {
	address, sum := s.Proxies.Client(r), sha256.Sum256([]byte(strings.TrimSpace(token)))
	if s.byAddress.exhausted(network(address)) {
		return errThrottled
	}
	if hmac.Equal(sum[:], s.tokenSum[:]) {
		return nil
	}
	s.byAddress.miss(network(address), sum)
	return ErrWrong
}

// WithToken signs a browser in as the owner.
func (s *SignIn) WithToken(w http.ResponseWriter, r *http.Request, token string) error {
	if err := s.tryToken(r, token); err != nil {
		s.audit(r, people.Owner, "token", err)
		return err
	}
	return s.Begin(w, r, people.Owner, "token")
}

// CheckPassword is throttled by the address that tries, and by the name that is tried.
func (s *SignIn) CheckPassword(r *http.Request, name, password string) error {
	name = people.Normal(name[:min(len(name), 600)])
	giveBack, allowed := s.byAddress.take(network(s.Proxies.Client(r)))
	if !allowed {
		return errThrottled
	}
	giveBackToName, allowed := s.byName.take(name)
	if !allowed {
		giveBack()
		return errThrottled
	}
	right, err := s.People.CheckPassword(name, password)
	if err == nil && !right {
		return ErrWrong
	}
	giveBack()
	giveBackToName()
	return err
}

// WithPassword signs a browser in.
func (s *SignIn) WithPassword(w http.ResponseWriter, r *http.Request, name, password string) error {
	err := s.CheckPassword(r, name, password)
	person, _ := s.People.Get(name) // a name that nobody has may be a password in the wrong box, and is not recorded
	if err != nil {
		s.audit(r, person.Name, "password", err)
		return err
	}
	return s.Begin(w, r, person.Name, "password")
}

// Begin gives a browser a session of a person who has proved who they are, in some way.
func (s *SignIn) Begin(w http.ResponseWriter, r *http.Request, name, way string) error {
	secret, _, err := s.People.Issue(people.Credential{Kind: people.Session, Person: name}, people.SessionLife)
	s.audit(r, name, way, err)
	if err == nil {
		s.setCookie(w, r, s.cookieName, secret, people.SessionLife)
	}
	return err
}

// End signs a browser out.
func (s *SignIn) End(w http.ResponseWriter, r *http.Request) error {
	s.setCookie(w, r, s.cookieName, "", -time.Second)
	w.Header().Set("Clear-Site-Data", `"storage"`) // the drafts
	for _, cookie := range r.CookiesNamed(s.cookieName) {
		if who := Who(r); who.Credential != "" && who.Credential == people.IDOf(people.Session, cookie.Value) {
			return s.People.Revoke(who.Name, who.Credential)
		}
	}
	return nil
}

// audit leaves out what the throttle has refused, so that a stranger cannot fill the log.
func (s *SignIn) audit(r *http.Request, name, way string, refusal error) {
	entry := people.Entry{Actor: name, Action: "sign-in", Detail: way, Address: s.Proxies.Client(r).String()}
	if refusal != nil {
		entry.Action = "sign-in.failed"
	}
	if refusal == nil || !errors.Is(refusal, errThrottled) && s.byAddress.mayRecord(network(s.Proxies.Client(r))) {
		s.People.Record(entry)
	}
}

func (s *SignIn) setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: s.Site.Base() + "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(s.Origin(r), "https:"),
		SameSite: http.SameSiteLaxMode, // Strict would sign out whoever follows a link to a conversation
	})
}

// Origin is the scheme and host under which people reach the server.
func (s *SignIn) Origin(r *http.Request) string {
	if s.Site.origin != "" {
		return s.Site.origin
	} else if s.Proxies.saysHTTPS(r) {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// ReadToken returns the token that is kept, or "" if there is none.
func ReadToken(from state.Files) (string, error) {
	kept, err := from.Read(state.TokenFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the owner's token: %w", err)
	}
	return strings.TrimSpace(string(kept)), nil
}

// KeptToken is ReadToken, but makes a token if there is none. Of nodes that start together, one makes it. refresh shows the others which.
func KeptToken(on state.Files, refresh func() error) (string, error) {
	old, err := on.Read(state.TokenFile)
	if err == nil && strings.TrimSpace(string(old)) == "" {
		if err = on.Swap(state.TokenFile, old, []byte(rand.Text()+"\n")); errors.Is(err, state.ErrChanged) {
			err = refresh()
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep the owner's token: %w", err)
	}
	return ReadToken(on)
}
