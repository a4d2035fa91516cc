package auth

import (
	"context"
	"net/http"
	"sync"

	"github.com/werkbank/werkbank/session/people"
)

// Identity is who has sent a request.
type Identity struct {
	Name  string
	Admin bool
	// Credential is the id of their session or token. It is empty for the server's own token, which cannot be revoked.
	Credential string
	signIn     *SignIn
}

type identityKey struct{}

func (s *SignIn) admit(r *http.Request, person people.Person, credential string) *http.Request {
	who := Identity{person.Name, person.Role == people.Administrator, credential, s}
	return r.WithContext(context.WithValue(r.Context(), identityKey{}, who))
}

// Who is the zero Identity for a request that Identify has not returned.
func Who(r *http.Request) Identity {
	who, _ := r.Context().Value(identityKey{}).(Identity)
	return who
}

// HasPersonalToken reports whether that is what has let a request in.
func HasPersonalToken(r *http.Request) bool {
	return Who(r).Credential != "" && Who(r).Credential == people.IDOf(people.Token, bearer(r))
}

// Actor is the name of who is signed in.
func Actor(r *http.Request) string { return Who(r).Name }

type lease struct {
	credential string
	end        func()
	changed    func()
}

// Watch is for a connection that outlasts its request's check. Until release, it calls end once the identity's credential
// no longer holds, and changed whenever somebody else may have lost access. Neither may block.
func (who Identity) Watch(end, changed func()) (release func()) {
	if who.signIn == nil {
		return func() {}
	}
	l := &lease{who.Credential, sync.OnceFunc(end), changed}
	who.signIn.leases.Store(l, nil)
	who.signIn.recheck(l) // it may have been revoked since the request was let in
	return func() { who.signIn.leases.Delete(l) }
}

// Recheck ends the leases whose credentials are revoked or have expired.
func (s *SignIn) Recheck() {
	var open []*lease
	for l := range s.leases.Range {
		open = append(open, l.(*lease))
	}
	s.recheck(open...)
}

func (s *SignIn) recheck(open ...*lease) {
	lost := map[string]bool{"": false} // the server's own token
	for _, l := range open {
		if _, known := lost[l.credential]; !known {
			person, err := s.People.Holder(l.credential)
			lost[l.credential] = person == nil && err == nil
		}
		if lost[l.credential] {
			l.end()
		} else {
			l.changed()
		}
	}
}
