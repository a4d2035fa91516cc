package people

import (
	"crypto/rand"
	"crypto/subtle"
	"runtime"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/fault"
)

// passwordHash is Argon2id. It carries its costs, so that they can be raised.
type passwordHash struct {
	Passes uint32 `json:"passes"`
	KiB    uint32 `json:"kib"`
	Salt   string `json:"salt"`
	Sum    []byte `json:"sum"`
}

// hashing bounds the memory that sign-ins take.
var hashing = make(chan struct{}, runtime.GOMAXPROCS(0))

func newHash() *passwordHash { return &passwordHash{Passes: 2, KiB: 19 << 10, Salt: rand.Text()} }

func (h *passwordHash) of(password string) []byte {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return argon2.IDKey(norm.NFKC.Bytes([]byte(password)), []byte(h.Salt), h.Passes, h.KiB, 1, 32)
}

// MinPassword is in characters.
const MinPassword = 10

// CheckPassword reports whether it is the person's, disabled or not. It takes as long for a name that nobody has.
func (d *Directory) CheckPassword(name, password string) (bool, error) {
	found, err := d.accounts.Get(Normal(name))
	hash := newHash()
	if found != nil && found.Hash != nil {
		hash = found.Hash
	}
	return subtle.ConstantTimeCompare(hash.of(password), hash.Sum) == 1, err
}

// Reset ends a person's password, tokens and sessions, but for the credential with the id keep, and invites them again.
func (d *Directory) Reset(name, by, keep string) (secret string, issued Credential, err error) {
	secret, issued, err = d.Issue(Credential{Kind: Invitation, Person: name, By: by}, InvitationLife)
	if err != nil {
		return "", issued, err
	}
	err = d.change(issued.Person, func(a *account) error {
		a.Hash, a.Password = nil, false
		return nil
	})
	if err != nil {
		return "", issued, err
	}
	return secret, issued, d.revoke(issued.Person, func(c Credential) bool { return c.ID != issued.ID && c.ID != keep })
}

// SetPassword also ends the person's invitation, and all their sessions but the one with the id keep.
// With none to keep it is a reset, which ends their tokens too.
func (d *Directory) SetPassword(name, password, keep string) error {
	if n := utf8.RuneCountInString(password); n < MinPassword || n > 1000 {
		return fault.New(fault.Invalid, "A password has %d to 1,000 characters.", MinPassword)
	}
	hash := newHash()
	hash.Sum = hash.of(password)
	if err := d.change(name, func(a *account) error { a.Hash, a.Password = hash, true; return nil }); err != nil {
		return err
	}
	return d.revoke(name, func(c Credential) bool { return keep == "" || c.Kind != Token && c.ID != keep })
}
