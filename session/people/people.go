// Package people owns the accounts, what they sign in with, and the audit log. docs/people.md describes them.
package people

import (
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

// Owner is the person whom the server's own token signs in. They have no stored account, so nobody can shut them out.
const Owner = "owner"

// The roles.
const (
	Administrator = "administrator"
	Member        = "member"
)

// Person is an account. Its name never changes and is never given to another, since logs refer to it.
type Person struct {
	Name     string `json:"name"`
	Role     string `json:"role"`
	Disabled bool   `json:"disabled"`
	Quota    Quota  `json:"quota"`
	// Password and OIDC say how they sign in. Until they have joined, neither is set.
	Password bool      `json:"password"`
	OIDC     bool      `json:"oidc"`
	Created  time.Time `json:"created,omitzero"`
}

// Quota bounds what one person uses. A zero field means no bound.
type Quota struct {
	// Units, Tokens and Cost are for a calendar month of UTC.
	Units  float64 `json:"units,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
	// Bytes are those of all the person's workspaces, with their versions.
	Bytes int64 `json:"bytes,omitempty"`
}

// Allowance is what the owner of conversations may do. The zero value is anything.
type Allowance struct {
	Quota
	Disabled bool // nothing of theirs runs or waits, and nobody else reads their conversations
	NoDrafts bool // they use published agents alone
}

type account struct {
	Person
	Hash    *passwordHash `json:"hash,omitempty"`
	Subject string        `json:"subject,omitempty"` // with its issuer
}

// Directory is safe for concurrent use.
type Directory struct {
	accounts    state.Records[account]
	subjects    state.Records[string] // to names
	credentials state.Records[Credential]
	audit       state.Records[Entry]
	seals       state.Records[seal]
	revoked     func()
	stopWork    func(name string) error
}

// New returns the Directory that file holds. stopWork cancels all runs and jobs of a disabled person.
func New(file *state.RecordFile, stopWork func(name string) error) *Directory {
	return &Directory{
		accounts:    state.Records[account]{File: file, Name: "accounts"},
		subjects:    state.Records[string]{File: file, Name: "subjects"},
		credentials: state.Records[Credential]{File: file, Name: "credentials"},
		audit:       state.Records[Entry]{File: file, Name: "audit"},
		seals:       state.Records[seal]{File: file, Name: "seals"},
		revoked:     func() {}, stopWork: stopWork,
	}
}

// OnRevoked has recheck called once somebody may have lost access, on any node.
func (d *Directory) OnRevoked(recheck func()) {
	d.revoked = recheck
	d.credentials.Watch(recheck)
	d.accounts.Watch(recheck)
}

// Normal is a name as it is stored, however it was typed.
func Normal(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(name))) }

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+'-]*$`)

func isName(name string) bool {
	return utf8.RuneCountInString(name) <= 128 && namePattern.MatchString(name)
}

func noSuchPerson(name string) error {
	return fault.New(fault.NotFound, "There is no person named %.130q.", name)
}

// Get returns a person, the Owner too.
func (d *Directory) Get(name string) (Person, error) {
	name = Normal(name)
	if name == Owner {
		return Person{Name: Owner, Role: Administrator}, nil
	}
	found, err := d.accounts.Get(name)
	if err != nil {
		return Person{}, err
	} else if found == nil {
		return Person{}, noSuchPerson(name)
	}
	return found.Person, nil
}

// List returns the Owner, and then the others by name.
func (d *Directory) List() ([]Person, error) {
	all := []Person{{Name: Owner, Role: Administrator}}
	err := d.accounts.Scan("", func(_ string, a account) bool { all = append(all, a.Person); return true })
	return all, err
}

// Colleagues are the names of all others who are not disabled.
func (d *Directory) Colleagues(of string) ([]string, error) {
	all, err := d.List()
	names := []string{}
	for _, person := range all {
		if person.Name != of && !person.Disabled {
			names = append(names, person.Name)
		}
	}
	return names, err
}

// Add makes an account that nobody can sign in to yet.
func (d *Directory) Add(name, role string) (Person, error) {
	person := Person{Name: Normal(name), Role: role, Created: state.Now()}
	if !isName(person.Name) {
		return person, fault.New(fault.Invalid,
			"%.130q cannot name a person. Use an email address, or letters, digits and . _ - without spaces.", name)
	}
	return person, d.accounts.Change(person.Name, func(old *account) (*account, error) {
		if old != nil || person.Name == Owner {
			return nil, fault.New(fault.Conflict, "There is a person named %s already.", person.Name)
		}
		return &account{Person: person}, person.check()
	})
}

func (p Person) check() error {
	switch q := p.Quota; {
	case p.Role != Administrator && p.Role != Member:
		return fault.New(fault.Invalid, "The role is %.40q. Give administrator or member.", p.Role)
	case q.Units < 0 || q.Tokens < 0 || q.Cost < 0 || q.Bytes < 0:
		return fault.New(fault.Invalid, "A quota cannot be negative. For none, give 0.")
	}
	return nil
}

// Change edits a person's role, quota or state. Disabling them ends their sessions, tokens, invitation and runs for good.
// The invitations that they have made end once they could make none.
func (d *Directory) Change(name string, change func(*Person)) (changed Person, err error) {
	err = d.change(Normal(name), func(a *account) error {
		change(&a.Person)
		changed = a.Person
		return a.check()
	})
	if err == nil && changed.Disabled {
		err = d.revoke(changed.Name, func(Credential) bool { return true })
	}
	if err == nil && (changed.Disabled || changed.Role != Administrator) {
		err = d.remove(func(c Credential) bool { return c.By == changed.Name })
	}
	if err == nil && changed.Disabled {
		err = d.stopWork(changed.Name)
	}
	return changed, err
}

// StopDisabled stops what a crash, a node that was out of reach or an earlier release has left of disabled people's work.
func (d *Directory) StopDisabled() error {
	all, err := d.List()
	for _, person := range all {
		if person.Disabled {
			err = errors.Join(err, d.stopWork(person.Name))
		}
	}
	return err
}

func (d *Directory) change(name string, change func(*account) error) error {
	if name == Owner {
		return fault.New(fault.Conflict,
			"The owner has no account to change: they sign in with the server's token, and are always an administrator.")
	}
	return d.accounts.Change(name, func(a *account) (*account, error) {
		if a == nil {
			return nil, noSuchPerson(name)
		}
		return a, change(a)
	})
}

// Allowance implements session.Config.Allowance.
func (d *Directory) Allowance(name string) (Allowance, error) {
	person, err := d.Get(name)
	return Allowance{Quota: person.Quota, Disabled: person.Disabled, NoDrafts: person.Role != Administrator}, err
}

// Claims are what an identity provider says of a person.
type Claims struct {
	Subject string // with its issuer
	// Name is their email address or user name. Verified says that it is an address which the provider has checked.
	Name     string
	Verified bool
	MayJoin  bool // without an invitation
}

// Identify finds the account of a person whom a provider has signed in. At their first time, a verified address
// claims the account of that name, unless another identity has; and one who may join gets a new account.
func (d *Directory) Identify(claims Claims) (Person, error) {
	if name, err := d.subjects.Get(claims.Subject); err != nil {
		return Person{}, err
	} else if name != nil {
		return d.Get(*name)
	}
	name := Normal(claims.Name)
	if !isName(name) || name == Owner {
		return Person{}, fault.New(fault.Forbidden, "Your provider has given no email address or user name that can name an account here.")
	}
	err := d.accounts.Change(name, func(a *account) (*account, error) {
		switch {
		case a == nil && claims.MayJoin:
			a = &account{Person: Person{Name: name, Role: Member, Created: state.Now()}}
		case a == nil:
			return nil, fault.New(fault.Forbidden, "%s has no account here. Ask an administrator to invite that name.", name)
		case a.Subject != claims.Subject && (a.Subject != "" || !claims.Verified):
			return nil, fault.New(fault.Forbidden,
				"The account %s is not yours to claim: another identity has it, or your provider has not verified the address.", name)
		}
		a.Subject, a.OIDC = claims.Subject, true
		return a, nil
	})
	if err == nil {
		err = d.subjects.Put(claims.Subject, &name)
	}
	if err == nil {
		err = d.revoke(name, func(c Credential) bool { return c.Kind == Invitation })
	}
	if err != nil {
		return Person{}, err
	}
	return d.Get(name)
}
