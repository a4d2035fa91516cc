package people

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

// The kinds of Credential. Each is also the start of its secrets, after "wb".
const (
	Session    = "session"
	Token      = "token"
	Invitation = "invitation"
)

// How long a session and an invitation last.
const (
	SessionLife    = 30 * 24 * time.Hour
	InvitationLife = 7 * 24 * time.Hour
	maxTokens      = 100
)

// ErrDisabled is the refusal of any credential for a disabled person.
var ErrDisabled = fault.New(fault.Forbidden, "This account is disabled. An administrator can enable it again.")

// Credential is a secret that stands for a person. Only its hash, which is its ID, is stored.
type Credential struct {
	ID      string    `json:"id"`
	Kind    string    `json:"kind"`
	Person  string    `json:"person"`
	Label   string    `json:"label,omitempty"`
	By      string    `json:"by,omitempty"` // who has made an invitation
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero"`
}

func (c Credential) expired() bool { return !c.Expires.IsZero() && time.Now().After(c.Expires) }

// IDOf is the ID of a secret of some kind. It is empty if the secret has not that form.
func IDOf(kind, secret string) string {
	if !strings.HasPrefix(secret, "wb"+kind+"_") {
		return ""
	}
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:20])
}

// Issue makes a credential of the given Kind, Person, Label and By, and returns its secret. With a life of 0 it lasts until it is revoked.
// An invitation replaces any earlier one.
func (d *Directory) Issue(c Credential, life time.Duration) (secret string, _ Credential, err error) {
	kind, label := c.Kind, c.Label
	person, err := d.Get(c.Person)
	if err != nil {
		return "", c, err
	}
	var tokens []Credential
	if kind == Token { // this reads everybody's credentials, which a sign-in can do without
		if tokens, err = d.Credentials(person.Name, Token); err != nil {
			return "", c, err
		}
	}
	switch {
	case person.Disabled:
		return "", c, ErrDisabled
	case len(tokens) >= maxTokens:
		return "", c, fault.New(fault.TooLarge, "A person may have %d tokens. Revoke one first.", maxTokens)
	case kind == Token && (label == "" || utf8.RuneCountInString(label) > 100):
		return "", c, fault.New(fault.Invalid, "Give the token a label of up to 100 characters, to tell it from the others.")
	case kind == Invitation && person.Name == Owner:
		return "", c, fault.New(fault.Conflict, "The owner signs in with the server's token, and takes no invitation.")
	case kind == Invitation:
		if err := d.revoke(person.Name, func(old Credential) bool { return old.Kind == Invitation }); err != nil {
			return "", c, err
		}
	}
	secret = "wb" + kind + "_" + rand.Text()
	c.ID, c.Person, c.Created = IDOf(kind, secret), person.Name, state.Now()
	if life > 0 {
		c.Expires = c.Created.Add(life)
	}
	return secret, c, d.credentials.Put(c.ID, &c)
}

// Holder returns the person whom a credential stands for, or nil if it is unknown, revoked or expired, or they are disabled.
func (d *Directory) Holder(id string) (*Person, error) {
	if id == "" {
		return nil, nil
	}
	c, err := d.credentials.Get(id)
	if c == nil || c.expired() {
		return nil, err
	}
	person, err := d.Get(c.Person)
	if err != nil || person.Disabled {
		return nil, err
	}
	return &person, nil
}

// Credentials lists a person's of one kind, the oldest first.
func (d *Directory) Credentials(name, kind string) ([]Credential, error) {
	all, err := d.find(func(c Credential) bool { return c.Person == name && c.Kind == kind && !c.expired() })
	slices.SortFunc(all, func(a, b Credential) int { return a.Created.Compare(b.Created) })
	return all, err
}

func (d *Directory) find(which func(Credential) bool) ([]Credential, error) {
	found := []Credential{}
	err := d.credentials.Scan("", func(_ string, c Credential) bool {
		if which(c) {
			found = append(found, c)
		}
		return true
	})
	return found, err
}

// Revoke ends one of a person's credentials.
func (d *Directory) Revoke(name, id string) error {
	defer d.revoked()
	return d.credentials.Change(id, func(c *Credential) (*Credential, error) {
		if c == nil || c.Person != name {
			return nil, fault.New(fault.NotFound, "You have no such token. It may have been revoked.")
		}
		return nil, nil
	})
}

func (d *Directory) revoke(name string, which func(Credential) bool) error {
	defer d.revoked()
	return d.remove(func(c Credential) bool { return c.Person == name && which(c) })
}

// SetOwnerToken ends the owner's sessions and personal tokens if they date from another token of the server's.
func (d *Directory) SetOwnerToken(token string) error {
	sealWith := func(salt string) seal { return seal{salt, sha256.Sum256([]byte(salt + token))} }
	old, err := d.seals.Get(Owner)
	if err != nil || old != nil && *old == sealWith(old.Salt) {
		return err
	}
	if old != nil {
		if err := d.revoke(Owner, func(Credential) bool { return true }); err != nil {
			return err
		}
	}
	return d.seals.Put(Owner, new(sealWith(rand.Text())))
}

// seal tells a token from another.
type seal struct {
	Salt string            `json:"salt"`
	Sum  [sha256.Size]byte `json:"sum"`
}

// Sweep removes the credentials that have expired.
func (d *Directory) Sweep() error { return d.remove(Credential.expired) }

func (d *Directory) remove(which func(Credential) bool) error {
	found, err := d.find(which)
	for _, c := range found {
		err = errors.Join(err, d.credentials.Put(c.ID, nil))
	}
	return err
}
